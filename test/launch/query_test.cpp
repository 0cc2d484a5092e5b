#include "control.hpp"
#include "device/work.hpp"
#include "support/test.hpp"

#include <hc/query.hpp>

namespace test {
namespace {

HC_GRID_LAUNCH(idle, const hc::grid_launch_parm& /*lp*/) {}

HC_GRID_LAUNCH(note_group, const hc::grid_launch_parm& lp, int* items) {
  if (lp.gridIdx[0] == 0) *items = lp.groupDim[0];
}

hc::accelerator named(const char* name) { return hc::accelerator(name); }

TEST(query, reports_what_the_driver_says) {
  in_new_process({}, [] {
    stand_in::limit_kernels(512, 4096, 128, 48);
    const hc::kernel_info info = hc::query(idle, named("hip:1"));
    EXPECT_EQ(info.name, "idle");
    EXPECT_EQ(info.registers, 128);
    EXPECT_EQ(info.group_memory_bytes, 4096U);
    EXPECT_EQ(info.private_memory_bytes, 48U);
    EXPECT_EQ(info.max_group_size, 512);
    EXPECT_EQ(info.max_dynamic_group_memory_bytes, 61440U);
    EXPECT_EQ(info.group_size, 256);
    EXPECT_EQ(info.groups_per_compute_unit, 2);
    EXPECT_EQ(info.occupancy, 0.25);
    EXPECT_EQ(info.uses_fibers, std::nullopt);
    EXPECT_EQ(stand_in::calls_of("hipLaunchKernel"), 0U);
    EXPECT_ERROR(hc::invalid_compute_domain, hc::query(idle, named("hip:1"), {.group_size = 513}),
                 "query of idle on hip:1", "513 items exceeds this kernel's limit of 512");
  });
}

TEST(query, occupancy_follows_the_group_and_its_memory) {
  EXPECT_EQ(hc::query(idle, named("hip:0")).occupancy, 1.0);
  const hc::query_options options = {.group_size = 65, .dynamic_group_memory_bytes = 16 << 10};
  EXPECT_EQ(hc::query(idle, named("hip:0"), options).groups_per_compute_unit, 4);
  EXPECT_EQ(hc::query(idle, named("hip:0"), options).occupancy, 4 * 128 / 2048.0);
  EXPECT_EQ(hc::query(idle, named("hip:1"), options).occupancy, 4 * 96 / 2048.0);
}

TEST(query, leaves_empty_what_a_cpu_does_not_know) {
  for (const char* const name : {"cpu", "checked"}) {
    const hc::kernel_info info = hc::query(idle, named(name));
    EXPECT_FALSE(info.registers || info.group_memory_bytes || info.private_memory_bytes || info.occupancy);
    EXPECT_EQ(info.max_group_size, 1024);
    EXPECT_EQ(info.max_dynamic_group_memory_bytes, named(name).info().max_group_memory_bytes);
    EXPECT_EQ(info.groups_per_compute_unit, 1);
  }
}

TEST(query, agrees_with_launches) {
  for (const char* const name : {"cpu", "checked", "hip:0"}) {
    const hc::kernel_info info = hc::query(note_group, named(name));
    const buffer<int> items(1, named(name));
    hc::grid_launch_parm lp = grid_on(queue_on(name), 1000);
    note_group(lp, items.get()).get();
    EXPECT_EQ(items[0], info.group_size) << name;
    lp.groupDim[0] = info.max_group_size;
    lp.groupMemBytes = info.max_dynamic_group_memory_bytes;
    note_group(lp, items.get()).get();
    EXPECT_EQ(items[0], info.max_group_size) << name;
  }
}

TEST(query, small_groups_get_the_variant_with_a_launch_bound) {
  const hc::detail::kernel_code& code = *hc::detail::kernel_access::identity_of(idle).code;
  const auto bound_for = [&](int x, int y) { return variant_for(code, {.group = {x, y, y}}).launch_bound; };
  EXPECT_EQ(bound_for(0, 0), 256);
  EXPECT_EQ(bound_for(64, 2), 256);
  EXPECT_EQ(bound_for(65, 2), hc::detail::no_launch_bound);
  EXPECT_NE(variant_for(code, {}).gpu_handle(), code.gpu_handle());
  EXPECT_EQ(hc::query([](hc::tiled_index<1>) {}, hc::extent<1>(64).tile<32>(), named("hip:0")).max_group_size,
            32);
}

TEST(query, takes_the_group_from_a_domain) {
  const hc::accelerator gpu("hip:0");
  const hc::extent<2> domain(64, 64);
  const auto plain = [](hc::index<2>) {};
  EXPECT_EQ(hc::query(plain, domain, gpu).group_size, 256);
  EXPECT_EQ(hc::query(plain, hc::extent<2>(3, 5), gpu).group_size, 32);
  EXPECT_TRUE(mentions(hc::query(plain, domain).name, {"query_test.cpp:"}));

  const hc::kernel_info tiled = hc::query(plain, hc::tiled_extent<2>(domain, 8, 16, 32 << 10), gpu, "tiled");
  EXPECT_EQ(tiled.name, "tiled");
  EXPECT_EQ(tiled.group_size, 128);
  EXPECT_EQ(tiled.groups_per_compute_unit, 2);
  EXPECT_EQ(hc::query([](hc::group<4, 8>) {}, domain.tile<4, 8>(), gpu).group_size, 32);
}

TEST(query, refuses_what_a_launch_would) {
  using error = hc::invalid_compute_domain;
  const hc::accelerator checked("checked");
  const auto plain = [](hc::index<2>) {};
  EXPECT_ERROR(hc::unsupported_feature, hc::query(idle, named("host")), "query of idle on host",
               "runs no kernel");
  EXPECT_ERROR(error, hc::query(idle, checked, {.group_size = -1}), "-1 items is negative");
  EXPECT_ERROR(error, hc::query(idle, checked, {.dynamic_group_memory_bytes = 49153}), "49153",
               "limit of 49152");
  EXPECT_ERROR(error, hc::query(plain, hc::extent<2>(-1, 1), checked), "negative");
  EXPECT_ERROR(error, hc::query(plain, hc::extent<2>(1, 1).tile(0, 1), checked), "not positive");
  EXPECT_ERROR(error, hc::query(plain, hc::extent<2>(1, 1).tile(64, 64), checked), "4096 items");
}

TEST(query, names_a_call_of_the_driver_that_fails) {
  in_new_process({}, [] {
    for (const char* const call : {"hipFuncGetAttributes", "hipOccupancyMaxActiveBlocksPerMultiprocessor"}) {
      stand_in::fail_call(call, hipErrorUnknown);
      EXPECT_ERROR(hc::runtime_exception, hc::query(idle, named("hip:0")), "query", "hip:0", call);
    }
    EXPECT_EQ(hc::query(idle, named("hip:0")).registers, 32);
  });
}

}  // namespace
}  // namespace test
