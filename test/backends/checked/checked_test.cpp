#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"

#include <array>
#include <cmath>
#include <cstdio>
#include <stdexcept>

namespace test {
namespace {

// These kernels do what only a host can, so the file is compiled for the CPU alone.

TEST(checked, poisons_new_memory) {
  const hc::accelerator device("checked");
  for (const hc::memory kind : {hc::memory::shared, hc::memory::device, hc::memory::pinned}) {
    auto* const fresh = hc::allocate<double>(1, kind, device);
    double seen = 0;
    device.get_default_view().copy(fresh, &seen, sizeof seen);
    EXPECT_TRUE(std::isnan(seen));
    hc::deallocate(fresh);
  }
}

TEST(checked, has_a_memory_of_a_set_size_on_each_device) {
  in_new_process({{"HC_DEVICE", "checked"}, {"HC_CHECK_MEMORY", "1M"}}, [] {
    const auto take = [](std::size_t bytes) { return hc::allocate<char>(bytes, hc::memory::device); };
    char* const all = take(1 << 20);
    EXPECT_ERROR(hc::out_of_memory, take(1), "allocate on checked", "1 bytes of device memory", "1048576");
    hc::deallocate(hc::allocate<char>(1 << 20, hc::memory::device, hc::accelerator("checked:1")));
    hc::deallocate(all);

    // Memory whose free is deferred is waited for.
    for (int round = 0; round < 20; ++round) {
      char* const block = take(1 << 20);
      new_queue().fill_async(block, 0, 1 << 20);
      hc::deallocate(block);
    }
  });
}

TEST(checked, starts_late_unless_awaited) {
  in_new_process({{"HC_DEVICE", "checked"}, {"HC_CHECK_DELAY", "10000000"}}, [] {
    const buffer<int> forgotten;
    const buffer<int> awaited;
    const hc::completion_future late = count_items(grid_on(new_queue()), forgotten.get());
    count_items(grid_on(new_queue()), awaited.get())
        .then(count_items, grid_on(queue_on("checked:1")), awaited.get())
        .wait();
    EXPECT_EQ(awaited[0], 2);
    EXPECT_EQ(forgotten[0], 0);
    late.wait();
    EXPECT_EQ(forgotten[0], 1);
  });
}

std::string order_with_seed(const char* seed) {
  return in_new_process({{"HC_DEVICE", "checked"}, {"HC_CHECK_SEED", seed}, {"HC_CHECK_DELAY", "0"}}, [] {
    std::vector<int> order(2000);
    int turn = 0;
    hc::parallel_for_each(hc::extent<1>(2000), [&](hc::index<1> i) {
      order[hc::atomic_fetch_inc(&turn)] = i[0];
    }).get();
    const auto by_group = [](int a, int b) { return a / 256 < b / 256; };
    EXPECT_FALSE(std::ranges::is_sorted(order, by_group));
    EXPECT_FALSE(std::is_sorted(order.begin(), order.begin() + 100));
    for (const int item : order) std::fprintf(stderr, "%d ", item);
  });
}

TEST(checked, shuffles_groups_and_items_by_the_seed) {
  const std::string first = order_with_seed("7");
  const std::string again = order_with_seed("7");
  const std::string other = order_with_seed("8");
  EXPECT_TRUE(first == again);
  EXPECT_TRUE(first != other);
}

TEST(checked, has_the_limits_of_a_gpu) {
  const hc::accelerator_view queue = queue_on("checked");
  EXPECT_ERROR(hc::invalid_compute_domain, nothing({.groupDim = {1, 1, 128}, .view = queue}),
               "groupDim[2] of 128", "limit of 64");
  EXPECT_ERROR(hc::invalid_compute_domain, nothing({.groupMemBytes = 50000, .view = queue}),
               "limit of 49152");
  const auto large = [table = std::array<char, 4000>{}](hc::index<1>) { static_cast<void>(table); };
  EXPECT_ERROR(hc::unsupported_feature, hc::parallel_for_each(queue, hc::extent<1>(1), large), "4004 bytes",
               "limit of 3968");
}

HC_GRID_LAUNCH(touch, const hc::grid_launch_parm& /*lp*/, int* ran, double /*number*/,
               const void* /*pointer*/) {
  *ran += 1;
}

TEST(checked, fails_a_launch_with_a_pointer_that_a_gpu_could_not_reach) {
  const hc::accelerator device("checked");
  const hc::grid_launch_parm lp = grid_on(device.create_view());
  const buffer<int> ran;
  const std::vector<int> on_heap(4);
  int* const own = hc::allocate<int>(4, hc::memory::device, device);
  int* const foreign = hc::allocate<int>(4, hc::memory::device, hc::accelerator("checked:1"));
  int* const freed = hc::allocate<int>(4, hc::memory::shared, device);
  hc::deallocate(freed);

  const hc::completion_future failed = touch(lp, ran.get(), 0, on_heap.data());
  EXPECT_ERROR(hc::runtime_exception, failed.get(), "launch of touch on checked", "argument 3",
               "not from hc::allocate");
  EXPECT_ERROR(hc::runtime_exception, touch(lp, ran.get(), 0, &lp).get(), "argument 3");
  EXPECT_ERROR(hc::runtime_exception, touch(lp, ran.get(), 0, freed).get(), "was freed");
  EXPECT_ERROR(hc::runtime_exception, touch(lp, ran.get(), 0, foreign).get(), "device memory of checked:1");
  EXPECT_EQ(ran[0], 0);

  for (const int* const reachable : {own, own + 2, own + 4, static_cast<int*>(nullptr)})
    touch(lp, ran.get(), 0, reachable).get();
  EXPECT_EQ(ran[0], 4);
  hc::deallocate(own);
  hc::deallocate(foreign);
}

TEST(checked, keeps_its_memory_from_other_back_ends_but_copies_to_its_peer) {
  const hc::accelerator_view first = queue_on("checked");
  const hc::accelerator_view second = queue_on("checked:1");
  int* const here = hc::allocate<int>(1, hc::memory::device, first.get_accelerator());
  int* const there = hc::allocate<int>(1, hc::memory::device, second.get_accelerator());
  int result = 0;
  EXPECT_ERROR(hc::runtime_exception, queue_on("cpu").copy(here, &result, 4), "copy on cpu",
               "device memory of checked");
  EXPECT_ERROR(hc::runtime_exception, first.fill_async(&result, 1, 1), "fill on checked",
               "out of a GPU's reach");

  const gate shut;
  shut.block(first);
  first.fill_async(here, 4, 1).then_copy(second, here, there, 4);
  append_digit(grid_on(second), there, 2);
  const hc::completion_future last = second.copy_async(there, &result, 4);
  shut.open();
  last.get();
  EXPECT_EQ(result, 42);
  hc::deallocate(here);
  hc::deallocate(there);
}

TEST(checked, runs_a_queued_command_whose_input_fails) {
  const hc::accelerator_view queue = queue_on("checked");
  const buffer<int> counter;
  const gate shut;
  shut.block(queue);
  const hc::completion_future dependent = hc::parallel_for_each(queue, hc::extent<1>(1), [](hc::index<1>) {
                                            throw std::domain_error("bad item");
                                          }).then(count_items, grid_on(queue_on("checked:1")), counter.get());
  shut.open();
  EXPECT_THROW(dependent.get(), std::domain_error);
  EXPECT_EQ(counter[0], 1);
}

TEST(checked, a_continuation_reuses_what_it_frees_and_a_stuck_one_causes_no_hang) {
  in_new_process({{"HC_DEVICE", "checked"}, {"HC_CHECK_MEMORY", "1M"}}, [] {
    const auto take_all = [] { return hc::allocate<char>(1 << 20, hc::memory::device); };
    const auto fill_and_free = [&] {
      for (int round = 0; round < 5; ++round) {
        char* const block = take_all();
        new_queue().fill_async(block, 0, 1 << 20);
        hc::deallocate(block);
      }
    };
    EXPECT_NO_THROW(hc::completion_future().then(fill_and_free).get());

    char* const block = take_all();
    const host_gate stuck;
    hc::deallocate(block);
    EXPECT_THROW(take_all(), hc::out_of_memory);
  });
}

}  // namespace
}  // namespace test
