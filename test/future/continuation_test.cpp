#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"

#include <atomic>
#include <coroutine>
#include <latch>
#include <memory>
#include <stdexcept>
#include <thread>

namespace test {
namespace {

HC_TEST(future, an_empty_one_is_work_that_succeeded) {
  const hc::completion_future empty;
  EXPECT_FALSE(empty.valid());
  EXPECT_TRUE(empty.is_ready());
  EXPECT_NO_THROW(empty.get());
  EXPECT_EQ(empty.get_end_tick(), 0U);
  EXPECT_EQ(empty.get_tick_frequency(), 0U);
  EXPECT_EQ(empty.then([] { return 4; }).get(), 4);
  EXPECT_ERROR(hc::runtime_exception, hc::future<int>().get(), "empty hc::future");
}

HC_TEST(future, timed_waits_time_out_and_take_any_deadline) {
  using namespace std::chrono_literals;
  const gate shut;
  const hc::completion_future blocked = shut.block(new_queue());
  EXPECT_EQ(blocked.wait_for(0s), std::future_status::timeout);
  EXPECT_EQ(blocked.wait_for(-1h), std::future_status::timeout);
  EXPECT_EQ(blocked.wait_until(std::chrono::system_clock::now() + 1ms), std::future_status::timeout);
  EXPECT_EQ(blocked.wait_until(std::chrono::steady_clock::time_point::min()), std::future_status::timeout);
  shut.open();
  EXPECT_EQ(blocked.wait_until(std::chrono::steady_clock::time_point::max()), std::future_status::ready);
  EXPECT_EQ(blocked.wait_for(std::chrono::hours::max()), std::future_status::ready);
}

HC_TEST(future, converts_to_shared_future) {
  host_gate shut;
  const hc::future<int> value = shut.future().then([] { return 5; });
  const std::shared_future<int> early = value;
  const std::shared_future<void> failing = value.then([] { throw std::logic_error("late"); });
  EXPECT_EQ(early.wait_for(std::chrono::seconds(0)), std::future_status::timeout);
  shut.open();
  EXPECT_EQ(early.get(), 5);
  const std::shared_future<int> late = value;
  EXPECT_EQ(late.get(), 5);
  EXPECT_ERROR(std::logic_error, failing.get(), "late");
}

struct detached_coroutine {
  struct promise_type {
    static detached_coroutine get_return_object() { return {}; }
    static std::suspend_never initial_suspend() noexcept { return {}; }
    static std::suspend_never final_suspend() noexcept { return {}; }
    static void return_void() {}
    static void unhandled_exception() { std::terminate(); }
  };
};

detached_coroutine await_steps(hc::completion_future start, hc::accelerator_view queue, int* order,
                               std::promise<std::string> result) {
  co_await start;
  const hc::completion_future launched = append_digit(grid_on(queue), order, 1);
  co_await launched;
  const hc::future<int> doubled = launched.then([order] { return *order * 2; });
  const int value = co_await doubled;
  try {
    co_await doubled.then([] { throw std::logic_error(" and caught"); });
  } catch (const std::logic_error& error) {
    result.set_value(std::to_string(value) + error.what());
  }
}

HC_TEST(future, can_be_awaited) {
  const buffer<int> order;
  host_gate shut;
  std::promise<std::string> result;
  std::future<std::string> finished = result.get_future();
  await_steps(shut.future(), new_queue(), order.get(), std::move(result));
  EXPECT_EQ(order[0], 0);
  shut.open();
  EXPECT_EQ(finished.get(), "2 and caught");
}

HC_TEST(continuation, takes_the_value_or_nothing) {
  const hc::future<int> two = nothing(grid_on(new_queue())).then([] { return 2; });
  EXPECT_EQ(two.then([](int value) { return value * 1.5; }).get(), 3.0);
  EXPECT_EQ(two.then([](const auto& value) { return std::to_string(value); }).get(), "2");
  EXPECT_EQ(two.then([] { return 9; }).get(), 9);
  EXPECT_EQ(two.then_always([](const hc::future<int>& done) { return done.get() + 1; }).get(), 3);
  EXPECT_EQ(hc::completion_future(two)
                .then_always([](const hc::completion_future& done) { return done.is_ready(); })
                .get(),
            true);
}

HC_TEST(continuation, holds_move_only_and_over_aligned_things) {
  struct alignas(512) wide {
    int value;
  };
  const auto boxed =
      hc::completion_future().then([box = std::make_unique<int>(6)]() mutable { return std::move(box); });
  const auto unwrapped = boxed.then([boxed] { return boxed; });
  EXPECT_EQ(*unwrapped.get(), 6);

  const hc::future<wide> aligned = boxed.then([own = wide{1}] {
    return wide{static_cast<int>(reinterpret_cast<std::uintptr_t>(&own) % alignof(wide))};
  });
  EXPECT_EQ(aligned.get().value, 0);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&aligned.get()) % alignof(wide), 0U);
}

HC_TEST(continuation, runs_on_a_runtime_thread_even_behind_a_ready_future) {
  const hc::completion_future ready = new_queue().create_marker();
  ready.wait();
  EXPECT_NE(ready.then([] { return std::this_thread::get_id(); }).get(), std::this_thread::get_id());
}

// Peer bug: a second then() was ignored, and the functor was held by reference.
HC_TEST(continuation, each_of_several_runs_once_from_its_own_copy) {
  std::atomic<int> sum = 0;
  const gate shut;
  const hc::accelerator_view queue = new_queue();
  const hc::completion_future blocked = shut.block(queue);
  const auto attach = [&](int amount) {
    blocked.then([&sum, box = std::make_shared<int>(amount)] { sum += *box; });
  };
  attach(1);
  attach(10);
  shut.open();
  blocked.wait();
  attach(100);
  queue.wait();
  EXPECT_EQ(sum, 111);
}

// Peer bug: dropping the future of a continuation stalled the caller.
HC_TEST(continuation, dropping_its_future_does_not_block) {
  std::atomic<int> runs = 0;
  const hc::accelerator_view queue = new_queue();
  const gate shut;
  shut.block(queue).then([&] { ++runs; });
  EXPECT_EQ(runs, 0);
  shut.open();
  queue.wait();
  EXPECT_EQ(runs, 1);
}

HC_TEST(continuation, captures_die_before_it_is_ready_even_if_skipped) {
  const auto witness = std::make_shared<int>();
  const hc::completion_future failed =
      hc::completion_future().then([witness] { throw std::logic_error("first"); });
  failed.wait();
  EXPECT_EQ(witness.use_count(), 1);
  const hc::completion_future skipped = failed.then([witness] {});
  EXPECT_THROW(skipped.get(), std::logic_error);
  EXPECT_EQ(witness.use_count(), 1);
}

// Peer bug: a copy started from inside a queue's callback hung.
HC_TEST(continuation, may_copy_and_wait_on_its_own_queue) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> count;
  const buffer<int> source(8);
  std::vector<int> destination(8, -1);
  count_items(grid_on(queue, 3), count.get())
      .then([&] { queue.copy_async(source.get(), destination.data(), count[0] * sizeof(int)).get(); })
      .get();
  EXPECT_EQ(destination, (std::vector{0, 0, 0, -1, -1, -1, -1, -1}));
}

HC_TEST(continuation, does_not_hold_its_queue) {
  const hc::accelerator_view queue = new_queue();
  std::latch later_command_ended(1);
  const hc::completion_future waiting = queue.create_marker().then([&] { later_command_ended.wait(); });
  EXPECT_TRUE(ends_unaided(nothing(grid_on(queue))));
  later_command_ended.count_down();
  waiting.get();
}

HC_TEST(continuation, a_returned_future_is_unwrapped) {
  const hc::accelerator_view queue = new_queue();
  const gate shut;
  const hc::future<int> outer =
      queue.create_marker().then([&] { return shut.block(queue).then([] { return 8; }); });
  shut.await_arrivals();
  EXPECT_FALSE(outer.is_ready());
  shut.open();
  EXPECT_EQ(outer.get(), 8);
  EXPECT_ERROR(std::logic_error,
               outer.then([&] { return outer.then([] { throw std::logic_error("inner"); }); }).get(),
               "inner");
  EXPECT_NO_THROW(outer.then([] { return hc::completion_future(); }).get());
  EXPECT_ERROR(hc::runtime_exception, outer.then([] { return hc::future<int>(); }).get(), "empty hc::future");
}

HC_TEST(continuation, more_can_block_than_there_are_threads) {
  const int count = hc::accelerator("cpu").info().compute_units + 6;
  std::latch all_running(count);
  std::vector<hc::completion_future> blocked;
  blocked.reserve(count);
  for (int each = 0; each < count; ++each) {
    blocked.push_back(hc::completion_future().then([&] { all_running.arrive_and_wait(); }));
  }
  EXPECT_TRUE(ends_unaided(hc::when_all(blocked)));
}

int wait_in_turn(int depth) {
  return depth == 0 ? 0 : hc::completion_future().then([depth] { return wait_in_turn(depth - 1) + 1; }).get();
}

HC_TEST(continuation, may_wait_for_one_another) { EXPECT_EQ(wait_in_turn(50), 50); }

HC_TEST(continuation, waiting_for_its_own_end_throws) {
  host_gate shut;
  hc::completion_future later;
  const hc::completion_future waiting = shut.future().then([&] { later.wait(); });
  later = waiting.then([] {});
  shut.open();
  EXPECT_ERROR(hc::runtime_exception, later.get(), "own end");
}

constexpr int long_chain = 100000;

HC_TEST(chain, of_continuations_runs_in_constant_stack) {
  host_gate shut;
  hc::future<int> last = shut.future().then([] { return 0; });
  for (int link = 0; link < long_chain; ++link) last = last.then([](int value) { return value + 1; });
  shut.open();
  EXPECT_EQ(last.get(), long_chain);
}

HC_TEST(chain, of_joins_passes_a_failure_in_constant_stack) {
  host_gate shut;
  hc::completion_future last = shut.future();
  for (int link = 0; link < long_chain; ++link)
    last = link % 2 == 0 ? hc::when_all(last, last) : hc::when_any(last);
  shut.fail("at the start");
  EXPECT_ERROR(std::logic_error, last.get(), "at the start");
}

hc::future<int> count_down(int left) {
  if (left == 0) return hc::completion_future().then([] { return 42; });
  return hc::completion_future().then([left] { return count_down(left - 1); });
}

HC_TEST(chain, of_unwrapped_futures_ends_in_constant_stack) { EXPECT_EQ(count_down(long_chain).get(), 42); }

HC_TEST(chain, of_values_that_hold_futures_dies_in_constant_stack) {
  struct link {
    hc::completion_future previous;
    std::shared_ptr<int> witness;
  };
  const auto witness = std::make_shared<int>();
  hc::completion_future last;
  for (int each = 0; each < long_chain; ++each)
    last = last.then([last, &witness] { return link{last, witness}; });
  last.wait();
  EXPECT_EQ(witness.use_count(), long_chain + 1);
  last = {};
  EXPECT_TRUE(eventually([&] { return witness.use_count() == 1; }));
}

HC_TEST(continuation, the_destructor_of_its_value_may_wait) {
  const hc::accelerator_view queue = new_queue();
  std::latch destroyed(2);
  const auto waits_when_dying = [&] {
    return std::shared_ptr<void>(nullptr, [&](void* /*nothing*/) {
      queue.wait();
      destroyed.count_down();
    });
  };
  host_gate shut;
  const hc::completion_future start = shut.future().then_marker(queue);
  start.then(waits_when_dying).then(nothing, grid_on(queue));
  hc::when_all(start.then(waits_when_dying)).then([] {});
  shut.open();
  EXPECT_TRUE(eventually([&] { return destroyed.try_wait(); }));
}

}  // namespace
}  // namespace test
