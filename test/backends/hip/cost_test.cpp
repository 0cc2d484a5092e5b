// How many stream operations a launch takes, and how many streams hc opens for itself.
#include "held_queue.hpp"
#include "support/kernels.hpp"

#include <chrono>
#include <deque>

namespace test {
namespace {

constexpr const char* record = "hipEventRecord";
constexpr const char* launch = "hipLaunchKernel";

hc::completion_future raise(const hc::accelerator_view& queue, const hc::array_view<int>& numbers) {
  return hc::parallel_for_each(queue, numbers.extent, [=](hc::index<1> i) { ++numbers[i]; });
}

/// Host data, which a kernel raises and a transfer queue brings back.
struct round_trip {
  explicit round_trip(const hc::accelerator_view& queue) {
    numbers.discard_data();
    hc::parallel_for_each(queue, numbers.extent, [view = numbers](hc::index<1> i) { view[i] = 1; });
  }

  std::vector<int> source = std::vector<int>(4);
  hc::array_view<int> numbers{4, source};
};

TEST(hip, an_untimed_launch_is_two_operations) {
  const held_queue amd;
  const held_queue nvidia("hip:1");
  nothing(grid_on(amd.view));
  nothing(grid_on(nvidia.view));
  EXPECT_EQ(stand_in::queued(amd.stream), (calls{launch, record}));
  EXPECT_EQ(stand_in::queued(nvidia.stream), (calls{launch, record}));
}

TEST(hip, timestamps_cost_an_operation_only_on_an_idle_stream) {
  const private_queue amd("hip:0");
  const private_queue nvidia("hip:1");
  for (int turn = 0; turn < 3; ++turn) {
    nothing(grid_on(amd.view));
    nothing(grid_on(nvidia.view));
  }
  EXPECT_EQ(stand_in::queued(amd.stream), (calls{record, launch, record, launch, record, launch, record}));
  EXPECT_EQ(stand_in::queued(nvidia.stream), (calls{record, launch, record, launch, record, launch, record}));
}

TEST(hip, a_launch_on_amd_has_one_system_fence) {
  in_new_process(on_gpu, [] {
    const private_queue queue("hip:0");
    nothing(grid_on(queue.view));
    EXPECT_EQ(stand_in::system_fences(), 1U);
  });
}

TEST(hip, the_parts_of_a_split_launch_share_one_event) {
  const held_queue queue;
  nothing({.gridDim = {1, 65536, 1}, .groupDim = {1, 1, 1}, .view = queue.view});
  EXPECT_EQ(stand_in::queued(queue.stream), (calls{launch, launch, record}));
}

TEST(hip, a_launch_behind_a_wait_or_foreign_work_takes_its_own_start_time) {
  const private_queue other("hip:0");
  const private_queue queue("hip:0");
  nothing(grid_on(queue.view));
  nothing(grid_on(other.view)).then(nothing, grid_on(queue.view));
  static_cast<void>(queue.view.native_handle());
  nothing(grid_on(queue.view));
  EXPECT_EQ(stand_in::queued(queue.stream), (calls{record, launch, record, "hipStreamWaitEvent", record,
                                                   launch, record, record, launch, record}));
}

TEST(hip, a_launch_that_shares_an_event_is_timed_from_the_end_of_the_one_before) {
  in_new_process(on_gpu, [] {
    const private_queue queue("hip:0");
    nothing(grid_on(queue.view));
    const hc::completion_future second = nothing(grid_on(queue.view));
    const hc::completion_future third = nothing(grid_on(queue.view));
    for (int operation = 0; operation < 5; ++operation) stand_in::step(queue.stream);
    second.wait();
    stand_in::age_clock(std::chrono::hours(1));
    // These reuse events, and must leave alone the one at which the third begins.
    for (int turn = 0; turn < 8; ++turn) nothing({}).wait();
    for (int operation = 0; operation < 2; ++operation) stand_in::step(queue.stream);
    EXPECT_GE(third.get_begin_tick(), second.get_end_tick());
    EXPECT_GE(std::ranges::max(stand_in::recent_intervals()), std::chrono::hours(1));
  });
}

TEST(hip, a_program_that_waits_for_each_step_needs_one_stream_besides_its_own) {
  in_new_process(on_gpu, [] {
    const hc::accelerator_view queue = new_queue();
    std::vector<int> source(4);
    const hc::array_view<int> numbers(4, source);
    for (int turn = 0; turn < 5; ++turn) {
      numbers[0] = turn;
      raise(queue, numbers).duration();
      numbers.synchronize();
    }
    EXPECT_EQ(stand_in::live_streams(), 1U + 1U);
  });
}

TEST(hip, downloads_behind_one_queues_kernels_share_a_stream) {
  in_new_process(on_gpu, [] {
    std::deque<round_trip> trips;
    const held_queue queue;
    for (int turn = 0; turn < 12; ++turn) trips.emplace_back(queue.view).numbers.synchronize_async();
    EXPECT_EQ(stand_in::live_streams(), 1U + 1U);
  });
}

TEST(hip, a_transfer_never_stands_behind_a_kernel_that_it_does_not_need) {
  in_new_process(on_gpu, [] {
    std::deque<round_trip> trips;
    const held_queue first;
    const held_queue second;
    const round_trip& earlier = trips.emplace_back(first.view);
    trips.emplace_back(first.view).numbers.synchronize_async();
    const hc::completion_future of_earlier_kernel = earlier.numbers.synchronize_async();
    const hc::completion_future of_other_queue = trips.emplace_back(second.view).numbers.synchronize_async();
    stand_in::resume(second.stream);
    EXPECT_TRUE(ends_unaided(of_other_queue));
    for (int operation = 0; operation < 2; ++operation) stand_in::step(first.stream);
    EXPECT_TRUE(ends_unaided(of_earlier_kernel));
  });
}

TEST(hip, a_transfer_that_can_start_does_so_however_many_others_wait) {
  in_new_process(on_gpu, [] {
    std::deque<round_trip> trips;
    const std::deque<held_queue> queues(12);
    for (const held_queue& each : queues) trips.emplace_back(each.view).numbers.synchronize_async();
    EXPECT_EQ(stand_in::live_streams(), queues.size() + 8);

    const hc::accelerator_view free = new_queue();
    const round_trip& prompt = trips.emplace_back(free);
    free.wait();
    EXPECT_TRUE(ends_unaided(prompt.numbers.synchronize_async()));
  });
}

}  // namespace
}  // namespace test
