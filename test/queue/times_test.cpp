#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"

#include <chrono>

namespace test {
namespace {

std::uint64_t host_tick() {
  return static_cast<std::uint64_t>(
      std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count());
}

HC_TEST(times, lie_on_the_steady_clock_in_the_order_of_the_work) {
  const buffer<int> counter;
  const hc::accelerator_view queue = new_queue();
  std::vector<hc::completion_future> steps;
  const std::uint64_t before = host_tick();
  steps.push_back(count_items(grid_on(queue, 5000), counter.get()));
  steps.push_back(queue.fill_async(counter.get(), 0, 1));
  steps.push_back(steps.back().then(count_items, grid_on(new_queue(), 5000), counter.get()));
  steps.push_back(steps.back().then([] {}));
  steps.push_back(steps.back().then_marker(queue));

  std::uint64_t previous_end = before;
  for (const hc::completion_future& step : steps) {
    EXPECT_LE(previous_end, step.get_begin_tick());
    EXPECT_LE(step.get_begin_tick(), step.get_end_tick());
    EXPECT_EQ(static_cast<std::uint64_t>(step.duration().count()),
              step.get_end_tick() - step.get_begin_tick());
    EXPECT_EQ(step.get_tick_frequency(), 1'000'000'000U);
    previous_end = step.get_end_tick();
  }
  EXPECT_LE(previous_end, host_tick());
  EXPECT_GT(steps.front().duration().count(), 0);
  EXPECT_EQ(steps.back().duration().count(), 0);
}

HC_TEST(times, of_a_kernel_cover_its_run_and_not_its_wait) {
  // A GPU's clock is tied to the host's only to within the round trip of an event.
  const std::uint64_t slack = hc::accelerator().info().is_gpu ? 2'000'000 : 0;
  const hc::accelerator_view queue = new_queue();
  const gate shut;
  const hc::completion_future blocked = shut.block(queue);
  const hc::completion_future behind = nothing(grid_on(queue));
  shut.await_arrivals();
  const std::uint64_t during = host_tick();
  shut.open();
  EXPECT_LE(blocked.get_begin_tick(), during + slack);
  EXPECT_GE(blocked.get_end_tick() + slack, during);
  EXPECT_GE(behind.get_begin_tick(), blocked.get_end_tick());
}

HC_TEST(times, of_a_continuation_are_its_own) {
  const hc::future<std::uint64_t> inside = new_queue({.timestamps = false}).create_marker().then(host_tick);
  EXPECT_LE(inside.get_begin_tick(), inside.get());
  EXPECT_GE(inside.get_end_tick(), inside.get());
}

HC_TEST(times, of_when_all_span_its_inputs) {
  const hc::completion_future first = nothing(grid_on(new_queue()));
  const hc::completion_future second = first.then([] {});
  const hc::completion_future both = hc::when_all(second, first);
  EXPECT_EQ(both.get_begin_tick(), first.get_begin_tick());
  EXPECT_EQ(both.get_end_tick(), second.get_end_tick());
  EXPECT_EQ(hc::when_any(first).get_end_tick(), first.get_end_tick());
}

HC_TEST(times, throw_where_the_queue_keeps_none) {
  const hc::completion_future untimed = nothing(grid_on(new_queue({.timestamps = false})));
  EXPECT_ERROR(hc::runtime_exception, untimed.duration(), "timestamps = false");
  EXPECT_ERROR(hc::runtime_exception, untimed.get_begin_tick(), "timestamps = false");
  EXPECT_ERROR(hc::runtime_exception, hc::when_all(untimed).get_end_tick(), "timestamps = false");
  EXPECT_NO_THROW(untimed.get());
}

}  // namespace
}  // namespace test
