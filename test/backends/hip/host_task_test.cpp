// Host tasks on a GPU's queue.
#include "held_queue.hpp"
#include "support/kernels.hpp"

#include <atomic>
#include <cfenv>
#include <chrono>
#include <latch>
#include <stdexcept>

namespace test {
namespace {

TEST(hip, a_host_task_runs_between_its_neighbours_and_in_no_callback) {
  for (const bool has_handle : {false, true}) {
    const buffer<int> order;
    const private_queue queue("hip:0", {.timestamps = false});
    if (has_handle) static_cast<void>(queue.view.native_handle());
    const std::size_t callbacks = stand_in::calls_of("hipStreamAddCallback");
    append_digit(grid_on(queue.view), order.get(), 1);
    queue.view.host_task([number = order.get()] { *number = *number * 10 + 2; });
    const hc::completion_future last = append_digit(grid_on(queue.view), order.get(), 3);
    EXPECT_EQ(stand_in::queued(queue.stream), (calls{"hipLaunchKernel", "hipEventRecord"}));
    stand_in::resume(queue.stream);
    EXPECT_TRUE(ends_unaided(last));
    EXPECT_EQ(order[0], 123);
    EXPECT_EQ(stand_in::calls_of("hipStreamAddCallback"), callbacks);
  }
}

TEST(hip, a_host_task_waits_for_the_users_work_in_the_native_stream) {
  const buffer<int> number(1, hc::accelerator("hip:0"));
  const held_queue queue;
  ASSERT_EQ(hipMemsetAsync(number.get(), 7, 1, static_cast<hipStream_t>(queue.stream)), hipSuccess);
  const hc::future<int> seen = queue.view.host_task([from = number.get()] { return *from; });
  EXPECT_EQ(stand_in::queued(queue.stream), (calls{"hipMemsetAsync", "hipEventRecord"}));
  stand_in::resume(queue.stream);
  EXPECT_EQ(seen.get(), 7);
}

TEST(hip, host_tasks_that_block_hold_up_only_their_own_queues) {
  std::latch arrived(3);
  std::latch released(1);
  std::vector<hc::completion_future> tasks;
  for (const char* const gpu : {"hip:0", "hip:0", "hip:1"}) {
    tasks.push_back(queue_on(gpu).host_task([&] {
      arrived.count_down();
      released.wait();
    }));
  }
  arrived.wait();
  const std::vector<char> source(std::size_t{5} << 20);
  for (const char* const gpu : {"hip:0", "hip:1"}) {
    const auto target = hc::allocate_unique<char>(source.size(), hc::memory::device, hc::accelerator(gpu));
    EXPECT_TRUE(ends_unaided(queue_on(gpu).copy_async(source.data(), target.get(), source.size())));
  }
  released.count_down();
  for (const hc::completion_future& each : tasks) each.get();
}

TEST(hip, a_wait_for_a_kernel_does_not_wait_for_what_holds_up_a_later_one) {
  std::latch released(1);
  int number = 0;
  const hc::array_view<int> view(1, &number);
  queue_on("hip:1").host_task([&released, view] {
    released.wait();
    view[0] = 1;
  });
  const private_queue queue("hip:0");
  const hc::completion_future first = nothing(grid_on(queue.view));
  hc::parallel_for_each(queue.view, view.extent, [=](hc::index<1> i) { ++view[i]; });
  stand_in::resume(queue.stream);
  first.get();
  released.count_down();
  EXPECT_EQ(view[0], 2);
}

TEST(hip, a_host_task_has_its_own_times_and_the_mode_of_its_submitter) {
  const hc::accelerator_view queue = queue_on("hip:0");
  const hc::completion_future before = nothing(grid_on(queue));
  std::chrono::nanoseconds inside{};
  std::fesetround(FE_UPWARD);
  const hc::future<int> mode = queue.host_task([&] {
    inside = std::chrono::steady_clock::now().time_since_epoch();
    return std::fegetround();
  });
  std::fesetround(FE_TONEAREST);
  const hc::completion_future after = nothing(grid_on(queue));
  EXPECT_EQ(mode.get(), FE_UPWARD);
  const auto tick = static_cast<std::uint64_t>(inside.count());
  EXPECT_LE(before.get_end_tick(), mode.get_begin_tick());
  EXPECT_LE(mode.get_begin_tick(), tick);
  EXPECT_GE(mode.get_end_tick(), tick);
  EXPECT_GE(after.get_begin_tick(), mode.get_end_tick());
}

TEST(hip, a_host_task_that_throws_fails_alone) {
  const hc::accelerator_view queue = queue_on("hip:1");
  const hc::completion_future failed = queue.host_task([] { throw std::logic_error("no file"); });
  const hc::completion_future later = nothing(grid_on(queue));
  EXPECT_ERROR(std::logic_error, failed.get(), "no file");
  EXPECT_NO_THROW(later.get());
}

TEST(hip, a_host_task_does_not_run_on_lost_data_or_a_faulted_gpu) {
  in_new_process(on_gpu, [] {
    std::atomic<int> runs = 0;
    int number = 0;
    const hc::array_view<int> view(1, &number);
    const private_queue lost("hip:0");
    hc::parallel_for_each(lost.view, view.extent, [=](hc::index<1> i) { ++view[i]; });
    const hc::completion_future behind = lost.view.host_task([&] { ++runs; });
    const hc::completion_future reader = queue_on("hip:1").host_task([&runs, view] { runs += 1 + view[0]; });
    stand_in::fault(0);
    EXPECT_ERROR(hc::accelerator_view_removed, behind.get(), "device fault on hip:0");
    EXPECT_ERROR(hc::accelerator_view_removed, reader.get(), "device fault on hip:0");
    EXPECT_EQ(runs, 0);
  });
}

}  // namespace
}  // namespace test
