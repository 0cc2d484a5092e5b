#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"

#include <atomic>
#include <stdexcept>

namespace test {
namespace {

void fail() { throw std::logic_error("the cause"); }

// Peer bug: a host task's exception was lost.
HC_TEST(failure, reaches_get_and_skips_continuations) {
  std::atomic<int> runs = 0;
  const hc::accelerator_view queue = new_queue();
  const hc::completion_future last = nothing(grid_on(queue)).then(fail).then([&] { ++runs; });
  EXPECT_NO_THROW(last.wait());
  EXPECT_ERROR(std::logic_error, last.get(), "the cause");
  EXPECT_ERROR(std::logic_error, last.get(), "the cause");
  EXPECT_EQ(runs, 0);
  EXPECT_EQ(last.duration().count(), 0);
}

HC_TEST(failure, that_nobody_can_see_is_thrown_once_by_the_queue) {
  const hc::accelerator_view queue = new_queue();
  for (int round = 0; round < 200; ++round) {
    nothing(grid_on(queue)).then(fail).then([] {});
    EXPECT_ERROR(std::logic_error, queue.wait(), "the cause");
    EXPECT_NO_THROW(queue.wait());
  }
}

HC_TEST(failure, is_left_to_a_live_future) {
  const hc::accelerator_view queue = new_queue();
  hc::completion_future dependent = queue.create_marker().then(fail).then([] {});
  EXPECT_NO_THROW(queue.wait());
  dependent = {};
  EXPECT_ERROR(std::logic_error, queue.wait(), "the cause");
}

HC_TEST(failure, is_left_to_a_dependent_that_is_still_pending) {
  const hc::accelerator_view queue = new_queue();
  host_gate shut;
  const hc::completion_future dependent = hc::when_all(shut.future(), queue.create_marker().then(fail));
  EXPECT_NO_THROW(queue.wait());
  shut.open();
  EXPECT_ERROR(std::logic_error, dependent.get(), "the cause");
}

HC_TEST(failure, that_was_delivered_is_not_thrown_again) {
  const hc::accelerator_view queue = new_queue();
  EXPECT_THROW(queue.create_marker().then(fail).get(), std::logic_error);
  EXPECT_NO_THROW(queue.wait());
}

HC_TEST(failure, that_reaches_two_queues_is_thrown_by_one) {
  const hc::accelerator_view first = new_queue();
  const hc::accelerator_view second = new_queue();
  first.create_marker().then(fail).then_marker(second);
  EXPECT_ERROR(std::logic_error, second.wait(), "the cause");
  EXPECT_NO_THROW(first.wait());
}

HC_TEST(failure, each_of_several_is_thrown) {
  const hc::accelerator_view queue = new_queue();
  const auto failing = [&](const char* message) {
    return queue.create_marker().then([message] { throw std::logic_error(message); });
  };
  const hc::completion_future first = failing("first");
  EXPECT_ERROR(std::logic_error, hc::when_all(first, failing("second")).get(), "first");
  EXPECT_ERROR(std::logic_error, queue.wait(), "second");
  EXPECT_NO_THROW(queue.wait());
}

HC_TEST(failure, then_always_sees_it_and_can_recover) {
  const hc::accelerator_view queue = new_queue();
  const auto recovered =
      queue.create_marker().then(fail).then_always([](const hc::completion_future& finished) {
        return static_cast<bool>(throws<std::logic_error>([&] { finished.get(); }, {"the cause"}));
      });
  EXPECT_TRUE(recovered.get());
  EXPECT_NO_THROW(queue.wait());
}

HC_TEST(failure, skips_held_back_commands_and_gives_them_no_length) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> order;
  host_gate shut;
  const hc::completion_future first = shut.future().then(append_digit, grid_on(queue), order.get(), 1);
  const hc::completion_future second = first.then(append_digit, grid_on(new_queue()), order.get(), 2);
  shut.fail("the cause");
  EXPECT_ERROR(std::logic_error, second.get(), "the cause");
  EXPECT_ERROR(std::logic_error, second.then(append_digit, grid_on(queue), order.get(), 3).get(),
               "the cause");
  EXPECT_EQ(order[0], 0);
  EXPECT_EQ(first.duration().count(), 0);
  EXPECT_GE(first.get_begin_tick(), shut.future().get_end_tick());
}

HC_TEST(failure, is_not_passed_on_by_queue_order) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> order;
  host_gate shut;
  const hc::completion_future marker = queue.create_blocking_marker(shut.future());
  const hc::completion_future later = append_digit(grid_on(queue), order.get(), 1);
  shut.fail("the cause");
  EXPECT_NO_THROW(later.get());
  EXPECT_EQ(order[0], 1);
  EXPECT_ERROR(std::logic_error, marker.get(), "the cause");
}

HC_TEST(failure, of_the_first_to_end_fails_when_any) {
  const gate never;
  const hc::completion_future blocked = never.block(new_queue());
  EXPECT_ERROR(std::logic_error, hc::when_any(blocked, new_queue().create_marker().then(fail)).get(),
               "the cause");
}

HC_TEST(failure, of_a_loser_of_when_any_goes_to_its_queue) {
  const hc::accelerator_view queue = new_queue();
  host_gate shut;
  const auto first = hc::when_any(shut.future().then_marker(queue).then(fail), queue.create_marker());
  EXPECT_EQ(first.get(), 1U);
  shut.open();
  EXPECT_ERROR(std::logic_error, queue.wait(), "the cause");
}

HC_TEST(failure, is_not_hidden_by_a_dropped_join) {
  const hc::accelerator_view queue = new_queue();
  const host_gate never;
  hc::when_all(hc::when_all(queue.create_marker().then(fail), never.future()));
  EXPECT_ERROR(std::logic_error, queue.wait(), "the cause");
  for (int round = 0; round < 300; ++round) {
    const auto joined = [&] { return hc::when_all(queue.create_marker().then(fail), queue.create_marker()); };
    hc::when_any(joined(), never.future());
    EXPECT_ERROR(std::logic_error, queue.wait(), "the cause");
  }
}

}  // namespace
}  // namespace test
