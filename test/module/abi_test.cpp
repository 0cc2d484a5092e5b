// Holds hc to module ABI 1. A failure here means that stored modules would break: see "Compatibility" in
// docs/modules.md, and do not change the kept files or the numbers below.
#include "module/kept/version_1.hpp"
#include "module/module_files.hpp"

#include <hc/multi_device/launch.hpp>
#include <hc/profile.hpp>
#include <hc/query.hpp>

#include <dlfcn.h>

#include <fstream>
#include <numeric>

namespace hc::detail {

/// As the first headers of ABI 1 declared it.
class HC_API launch_division {
 public:
  launch_division(const queue_set& queues, int grid_dimension, std::int64_t items_per_row);
  launch_division(const launch_division&) = delete;
  launch_division& operator=(const launch_division&) = delete;
  ~launch_division();

  const queue_set& set;
  const int dimension;
  const std::int64_t row_items;
};

}  // namespace hc::detail

namespace test {
namespace {

constexpr bool can_run_kept_code =
    std::string_view(HC_DETAIL_PROCESSOR " " HC_DETAIL_STANDARD_LIBRARY) == "x86-64 libstdc++";

/// The same kernels, as they were stored and as they are built today.
class module_abi : public testing::TestWithParam<bool> {
 protected:
  void SetUp() override {
    if (GetParam() && (!can_run_kept_code || hc::accelerator().info().is_gpu)) GTEST_SKIP();
  }

  template <class... Parameters>
  static auto kernel(const std::string& name) {
    const hc::module loaded(GetParam() ? std::string(kept_folder) + "/version_1.hcm" : first_module);
    return loaded.kernel<Parameters...>("kept::" + name);
  }
};

INSTANTIATE_TEST_SUITE_P(, module_abi, testing::Bool(),
                         [](const auto& chosen) { return chosen.param ? "kept" : "fresh"; });

TEST_P(module_abi, plain_kernel) {
  const buffer<float> x(1000);
  const buffer<float> y(1000);
  std::fill_n(x.get(), 1000, 1.5F);
  const auto saxpy = kernel<float, const float*, float*, int>("saxpy");
  const hc::grid_launch_parm lp = grid_on(new_queue(), 1000);
  saxpy(lp, 2, x.get(), y.get(), 999).then(saxpy, lp, 4, x.get(), y.get(), 999).get();
  EXPECT_EQ(y.count_of(9), 999);
  EXPECT_EQ(y[999], 0);
  EXPECT_ERROR(hc::invalid_compute_domain, saxpy({.gridDim = {-1, 1, 1}}, 0, nullptr, nullptr, 0),
               "of saxpy");
}

/// Runs a launch that adds 3 to each of 1,000 values, and returns the number of commands that it became.
std::ptrdiff_t parts_of(const std::invocable<const float*, float*> auto& launch) {
  const buffer<float> x(1000);
  const buffer<float> y(1000);
  std::fill_n(x.get(), 1000, 1.5F);
  hc::profile_recorder recorder;
  launch(x.get(), y.get()).get();
  EXPECT_EQ(y.count_of(3), 1000);
  return std::ranges::count(recorder.take(), hc::profile_kind::kernel, &hc::profile_record::kind);
}

TEST_P(module_abi, divided_launch) {
  const auto saxpy = kernel<float, const float*, float*, int>("saxpy");
  const hc::queue_set queues = {new_queue(), new_queue(), new_queue()};
  const hc::grid_launch_parm lp = grid_on(queues.queues().front(), 1000);
  const auto whole = [&](const float* x, float* y) { return saxpy(lp, 2, x, y, 1000); };
  EXPECT_EQ(parts_of([&](const float* x, float* y) {
              return hc::launch_along(queues, 0, saxpy, lp, 2, x, y, 1000);
            }),
            3);
  {
    const hc::detail::launch_division next_launch_only(queues, 0, 1);
    EXPECT_EQ(parts_of(whole), 3);
    EXPECT_EQ(parts_of(whole), 1);
  }
  {
    const hc::detail::launch_division unused(queues, 0, 1);
  }
  EXPECT_EQ(parts_of(whole), 1);
}

TEST_P(module_abi, geometry) {
  const buffer<std::int64_t> facts(13);
  const hc::grid_launch_parm lp = {.gridDim = {39, 21, 12}, .groupDim = {4, 3, 2}, .groupMemBytes = 72};
  kernel<std::int64_t*>("last_item")(lp, facts.get()).get();
  EXPECT_EQ(facts.values(), (std::vector<std::int64_t>{40, 21, 12, 4, 3, 2, 9, 6, 5, 3, 2, 1, 72}));
}

TEST_P(module_abi, barrier_group_memory_and_wavefront) {
  const buffer<int> values(512);
  std::iota(values.get(), values.get() + 512, 0);
  const hc::grid_launch_parm lp = {
      .gridDim = {512, 1, 1}, .groupDim = {128}, .groupMemBytes = 128 * sizeof(int)};
  kernel<int*>("reverse_groups")(lp, values.get()).get();
  const int odd_lanes = hc::accelerator().info().wavefront_size / 2;
  for (int i = 0; i < 512; ++i) ASSERT_EQ(values.get()[i], i / 128 * 128 + 127 - i % 128 + odd_lanes) << i;
}

TEST_P(module_abi, views) {
  const std::vector<int> numbers = {1, 2, 3, 4, 5, 6};
  const hc::array_view<const int, 2> from(2, 3, numbers);
  const hc::array_view<int, 2> to(3, 2);
  const auto transpose = kernel<hc::array_view<const int, 2>, hc::array_view<int, 2>>("transpose");
  transpose({.gridDim = {3, 2, 1}}, from, to);
  EXPECT_EQ(std::vector<int>(to.data(), to.data() + 6), (std::vector<int>{1, 4, 2, 5, 3, 6}));
  const hc::grid_launch_parm too_wide = {.gridDim = {4, 1, 1}, .view = queue_on("checked")};
  EXPECT_ERROR(hc::runtime_exception, transpose(too_wide, from, to).get(), "transpose", "(0, 3)");
}

TEST_P(module_abi, structure_of_arrays) {
  hc::collection<kept::reading> readings(5);
  const hc::soa::view<kept::reading> all = readings.view();
  for (int i = 0; i < 5; ++i) all[i].value() = i;
  kernel<hc::soa::view<kept::reading>>("number_readings")({.gridDim = {5, 1, 1}}, all);
  EXPECT_EQ(all.count(), 5);
  EXPECT_EQ(all[3].id(), 3);
  EXPECT_EQ(all[4].value(), 4.5);
}

TEST(module_abi_1, symbols_are_still_exported) {
  if (!can_run_kept_code) GTEST_SKIP();
  std::ifstream names(std::string(kept_folder) + "/version_1_symbols.txt");
  int count = 0;
  for (std::string name; names >> name; ++count)
    EXPECT_NE(dlsym(RTLD_DEFAULT, name.c_str()), nullptr) << name;
  EXPECT_GT(count, 30);
}

using numbers = std::vector<std::size_t>;

/// The offsets of the members, and then the size.
template <class T, class... Members>
numbers layout_of(Members T::*... members) {
  alignas(T) const char bytes[sizeof(T)] = {};
  const auto* const object = reinterpret_cast<const T*>(bytes);
  return {static_cast<std::size_t>(reinterpret_cast<const char*>(&(object->*members)) - bytes)..., sizeof(T)};
}

TEST(module_abi_1, layouts_are_unchanged) {
  if (!can_run_kept_code) GTEST_SKIP();
  using namespace hc::detail;
  using lp = hc::grid_launch_parm;
  using code = kernel_code;
  EXPECT_STREQ(HC_DETAIL_MODULE_ABI, "1");
  EXPECT_EQ(layout_of(&lp::gridDim, &lp::groupDim, &lp::groupMemBytes, &lp::view, &lp::name),
            (numbers{0, 24, 40, 48, 56, 144}));
  EXPECT_EQ(
      layout_of(&code::body, &code::run_on_cpu, &code::run_on_fiber, &code::run_checked, &code::has_groups,
                &code::gpu_handle, &code::argument_count, &code::pointer_argument, &code::extents),
      (numbers{0, 40, 48, 56, 64, 72, 80, 88, 96, 104}));
  EXPECT_EQ(layout_of(&erased_type::size, &erased_type::alignment, &erased_type::move, &erased_type::destroy,
                      &erased_type::copy),
            (numbers{0, 8, 16, 24, 32, 40}));
  EXPECT_EQ(layout_of(&launch_shape::grid, &launch_shape::group, &launch_shape::group_memory_bytes),
            (numbers{0, 24, 40, 48}));
  EXPECT_EQ(layout_of(&grid_slice::shape, &grid_slice::first_group), (numbers{0, 48, 72}));
  EXPECT_EQ(layout_of(&work_item::global, &work_item::group, &work_item::local, &work_item::loop),
            (numbers{0, 24, 48, 64, 72}));
  EXPECT_EQ(layout_of(&item_box::first, &item_box::last), (numbers{0, 24, 48}));
  EXPECT_EQ(layout_of(&loop_link::is_taken_over, &loop_link::has_waited), (numbers{0, 1, 2}));
  EXPECT_EQ(layout_of(&source_line::file, &source_line::number), (numbers{0, 8, 16}));
  EXPECT_EQ(layout_of(&resumption::context, &resumption::home), (numbers{0, 8, 16}));
  EXPECT_EQ(layout_of(&lane_exchange::word, &lane_exchange::votes), (numbers{0, 8, 16}));
  EXPECT_EQ(layout_of(&view_link::record, &view_link::data, &view_link::offset), (numbers{0, 8, 16, 24}));
  EXPECT_EQ(layout_of(&view_record::epoch, &view_record::granted, &view_record::lent),
            (numbers{0, 8, 24, 32}));
  EXPECT_EQ(layout_of(&view_shape::element_bytes, &view_shape::rank, &view_shape::extents,
                      &view_shape::strides, &view_shape::span_size, &view_shape::writes),
            (numbers{0, 8, 16, 24, 32, 40, 48}));
  EXPECT_EQ(layout_of(&view_state::strips_copies, &view_state::in_kernel, &view_state::in_checked_kernel),
            (numbers{0, 1, 2, 3}));
  using info = hc::kernel_info;
  EXPECT_EQ(layout_of(&info::name, &info::registers, &info::group_memory_bytes, &info::private_memory_bytes,
                      &info::max_group_size, &info::max_dynamic_group_memory_bytes, &info::group_size,
                      &info::groups_per_compute_unit, &info::occupancy),
            (numbers{0, 32, 40, 56, 72, 80, 88, 92, 96, 112}));
  EXPECT_EQ(layout_of(&kernel_identity::name, &kernel_identity::code), (numbers{0, 8, 16}));
  EXPECT_EQ(layout_of(&kernel_listing::mangled_tag, &kernel_listing::file, &kernel_listing::line,
                      &kernel_listing::signature, &kernel_listing::kernel),
            (numbers{0, 8, 16, 24, 40, 48}));
  EXPECT_EQ((numbers{sizeof(hc::grid_kernel<void(const lp&)>), sizeof(hc::completion_future),
                     sizeof(hc::accelerator_view)}),
            (numbers{24, 8, 8}));
}

}  // namespace
}  // namespace test
