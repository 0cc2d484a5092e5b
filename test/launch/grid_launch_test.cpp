#include "launch/header_kernel.hpp"
#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"

#include <array>
#include <climits>
#include <numeric>

namespace test {
namespace {

HC_GRID_LAUNCH(saxpy, const hc::grid_launch_parm& lp, float a, const float* x, float* y, int n) {
  const auto i = static_cast<int>(lp.gridIdx[0]);
  if (i < n) y[i] += a * x[i];
}

HC_TEST(grid_launch, runs_the_chain_of_the_manual) {
  constexpr int n = 1000;
  auto* const x = hc::allocate<float>(n);
  auto* const y = hc::allocate<float>(n);
  std::iota(x, x + n, 1.F);
  std::fill_n(y, n, 1.F);
  hc::grid_launch_parm lp;
  lp.gridDim[0] = n;
  lp.groupDim[0] = 256;
  const hc::future<float> tail =
      saxpy(lp, 2.F, x, y, n).then(saxpy, lp, 3.F, x, y, n).then([=] { return y[n - 1]; });
  EXPECT_EQ(tail.get(), 5001.F);
  for (int i = 0; i < n; ++i) ASSERT_EQ(y[i], static_cast<float>(5 * i + 6));
  hc::deallocate(x);
  hc::deallocate(y);
}

/// Adds 1 to an item's own cell if all that it is told is consistent, and 1000 if not.
HC_GRID_LAUNCH(check_position, const hc::grid_launch_parm& lp, int* cells, std::size_t group_bytes) {
  bool consistent = !lp.view && lp.name == nullptr && lp.groupMemBytes == group_bytes;
  for (int d = 0; d < 3; ++d) {
    consistent = consistent && lp.groupIdx[d] >= 0 && lp.groupIdx[d] < lp.groupDim[d] &&
                 lp.gridIdx[d] < lp.gridDim[d] &&
                 lp.gridIdx[d] == lp.groupId[d] * lp.groupDim[d] + lp.groupIdx[d];
  }
  cells[(lp.gridIdx[2] * lp.gridDim[1] + lp.gridIdx[1]) * lp.gridDim[0] + lp.gridIdx[0]] +=
      consistent ? 1 : 1000;
}

HC_TEST(grid_launch, runs_each_item_once_with_its_position) {
  struct geometry {
    std::array<int, 3> grid, group;
    std::size_t items;
  };
  const geometry cases[] = {
      {{1, 1, 1}, {0, 0, 0}, 1},
      {{1001, 1, 1}, {0, 0, 0}, 1001},
      {{1001, 1, 1}, {256, 0, 0}, 1024},
      {{70001, 1, 1}, {0, 0, 0}, 70001},
      {{5000, 1, 1}, {7, 0, 0}, 5005},
      {{37, 11, 1}, {0, 0, 0}, 407},
      {{37, 11, 1}, {8, 4, 0}, 480},
      {{5, 9, 1}, {0, 2, 0}, 50},
      {{9, 70, 13}, {0, 0, 0}, 8190},
      {{9, 7, 5}, {4, 3, 2}, 648},
      {{3, 3, 1000}, {1, 1, 3}, 9 * 1002UL},
      {{1, 1, 1}, {32, 32, 0}, 1024},
  };
  for (const auto& [grid, group, items] : cases) {
    const buffer<int> cells(items + 1);
    const hc::grid_launch_parm lp = {.gridDim = {grid[0], grid[1], grid[2]},
                                     .groupDim = {group[0], group[1], group[2]},
                                     .groupMemBytes = 96,
                                     .view = new_queue(),
                                     .name = "named"};
    check_position(lp, cells.get(), 96).get();
    EXPECT_EQ(cells.count_of(1), items) << grid[0] << " x " << grid[1] << " x " << grid[2];
    EXPECT_EQ(cells[items], 0);
  }
}

template <class T>
struct pair_of {
  T first, second;
};

template <class T>
HC_FN void add_pair(const hc::grid_launch_parm& /*lp*/, const pair_of<T>& pair, T* sum) noexcept {
  *sum += pair.first + pair.second;
}

HC_TEST(grid_launch, takes_templates_and_copies_reference_arguments) {
  const hc::accelerator_view queue = new_queue();
  const buffer<double> sum;
  const gate shut;
  shut.block(queue);
  pair_of<double> pair = {1.5, 2};
  const hc::completion_future last =
      hc::grid_launch<add_pair<double>>(grid_on(queue), pair, sum.get())
          .then(hc::grid_launch<add_pair<double>>, grid_on(queue), {10, 20}, sum.get());
  pair = {0, 0};
  shut.open();
  last.get();
  EXPECT_EQ(sum[0], 33.5);
}

HC_TEST(grid_launch, converts_to_a_function_pointer_and_can_be_stored) {
  const buffer<int> order;
  hc::completion_future (*const pointer)(const hc::grid_launch_parm&, int*, int) = append_digit;
  const std::vector kernels = {set_to_one, hc::grid_launch<set_to_three>, count_items};
  pointer({}, order.get(), 7).get();
  EXPECT_EQ(order[0], 7);
  kernels[1]({}, order.get()).then(kernels[2], {}, order.get()).get();
  EXPECT_EQ(order[0], 4);
}

// Peer bug: an empty launch divided by zero, and the quick fix left no event.
HC_TEST(grid_launch, of_no_items_runs_nothing_but_keeps_its_place) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> counter;
  int* const count = counter.get();
  const gate shut;
  const hc::completion_future blocked = shut.block(queue);
  const hc::completion_future empties[] = {
      count_items(grid_on(queue, 0), count),
      count_items({.gridDim = {INT64_MAX, 0, INT64_MAX}, .view = queue}, count),
      count_items({.gridDim = {0, 4, 1}, .groupDim = {16, 2, 0}, .view = queue}, count),
      hc::parallel_for_each(queue, hc::extent<2>(5, 0), [=] HC_FN(hc::index<2>) { count_up(count); }),
  };
  for (const hc::completion_future& empty : empties) EXPECT_TRUE(empty.valid() && !empty.is_ready());
  const hc::future<bool> was_behind = empties[0].then([blocked] { return blocked.is_ready(); });
  shut.open();
  EXPECT_TRUE(was_behind.get());
  queue.wait();
  EXPECT_EQ(counter[0], 0);
}

HC_TEST(grid_launch, refuses_a_bad_domain_at_the_call) {
  const hc::accelerator device;
  const std::string start = "launch of nothing on " + device.name() + ": ";
  const std::size_t most_bytes = device.info().max_group_memory_bytes;
  using error = hc::invalid_compute_domain;
  EXPECT_ERROR(error, nothing({.gridDim = {1, -3, 1}}), start + "gridDim[1] of -3 is negative");
  EXPECT_ERROR(error, nothing({.groupDim = {-1, 0, 0}}), start + "groupDim[0] of -1 is negative");
  EXPECT_ERROR(error, nothing({.groupDim = {64, 32, 0}}),
               start + "group of 2048 items exceeds the limit of 1024");
  EXPECT_ERROR(error, nothing({.groupDim = {INT_MAX, INT_MAX, INT_MAX}}), "exceeds the limit of 1024");
  EXPECT_ERROR(error, nothing({.groupMemBytes = most_bytes + 1}), std::to_string(most_bytes + 1),
               std::to_string(most_bytes));
  EXPECT_ERROR(error, nothing({.gridDim = {INT64_MAX, 2, 1}}), "(9223372036854775807, 2, 1) exceeds");
  EXPECT_ERROR(error, nothing({.gridDim = {INT64_MAX, 1, 1}, .groupDim = {256, 0, 0}}), "exceeds the limit");
  EXPECT_ERROR(error, nothing({.gridDim = {-1, 1, 1}, .name = "my name"}), "launch of my name on");
  EXPECT_ERROR(error, hc::grid_launch<add_pair<int>>({.gridDim = {-1, 1, 1}}, {}, nullptr),
               "launch of add_pair");
  EXPECT_NO_THROW(nothing({.groupMemBytes = most_bytes}).get());
}

HC_TEST(grid_launch, instances_for_different_back_ends_stay_apart) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> results(4);
  set_to_one(grid_on(queue), &results[0]);
  hc::parallel_for_each(queue, hc::extent<1>(1), set_to_two{&results[1]});
  hc::grid_launch<set_to_three>(grid_on(queue), &results[2])
      .then(queue, hc::extent<1>(1), set_to_two{&results[3]});
  queue.wait();
  EXPECT_EQ(results.values(), (std::vector{1, 2, 3, 2}));

  for (int kernel = 1; kernel <= 4; ++kernel) {
    const buffer<int> number;
    launch_from_cpu_only_file(kernel, queue_on("cpu"), number.get()).get();
    EXPECT_EQ(number[0], results[kernel - 1]);
    if (!queue.get_accelerator().info().is_gpu) continue;
    EXPECT_ERROR(hc::unsupported_feature, launch_from_cpu_only_file(kernel, queue, number.get()), "CPU alone",
                 "hc_kernel_sources");
  }
}

}  // namespace
}  // namespace test
