#include "future/access.hpp"
#include "future/work_owner.hpp"
#include "queue/command.hpp"
#include "support/gate.hpp"
#include "support/test.hpp"

#include <set>

namespace test {
namespace {

using hc::detail::command_event;
using hc::detail::command_transitions;
using state = hc::detail::command_state;

state state_of(const hc::completion_future& work) {
  return hc::detail::command::of(*hc::detail::access::node_of(work))->state();
}

TEST(command_state, an_event_has_one_effect_and_never_leads_back) {
  std::set<std::pair<state, command_event>> seen;
  for (const auto& [from, by, to] : command_transitions) {
    EXPECT_TRUE(seen.emplace(from, by).second);
    EXPECT_TRUE(to > from || from == state::finished);
  }
  EXPECT_FALSE(state_after(state::awaiting_input, command_event::ended));
  EXPECT_FALSE(state_after(state::in_stream, command_event::input_resolved));
}

TEST(command_state, every_state_is_reached_and_only_the_last_has_no_way_on) {
  std::set<state> entered = {state::created};
  std::set<state> left = {state::finished};
  for (const auto& [from, by, to] : command_transitions) {
    entered.insert(to);
    left.insert(from);
  }
  EXPECT_EQ(entered.size(), static_cast<std::size_t>(state::finished) + 1);
  EXPECT_EQ(left, entered);
}

TEST(command_state, events_that_race_give_the_same_state_in_either_order) {
  const auto after = [](state first, command_event one, command_event other) {
    return state_after(state_after(first, one).value_or(state::created), other);
  };
  using enum command_event;
  EXPECT_EQ(after(state::entering_stream, accepted, ended), state::finished);
  EXPECT_EQ(after(state::entering_stream, ended, accepted), state::finished);
  EXPECT_EQ(after(state::awaiting_input_and_marker, input_resolved, left_backlog), state::entering_stream);
  EXPECT_EQ(after(state::awaiting_input_and_marker, left_backlog, input_resolved), state::entering_stream);
}

TEST(command_state, real_commands_pass_through_the_states) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> number;
  const gate busy;
  hc::promise<void> for_marker;
  hc::promise<void> for_fill;
  const hc::completion_future input = for_fill.get_future();
  const hc::completion_future running = busy.block(queue);
  const hc::completion_future overtaken = input.then_fill(queue, number.get(), 1, 1);
  const hc::completion_future marker = queue.create_blocking_marker(for_marker.get_future());
  const hc::completion_future behind_marker = queue.create_marker();
  const hc::completion_future behind_both = input.then_fill(queue, number.get(), 2, 1);
  EXPECT_EQ(state_of(running), state::in_stream);
  EXPECT_EQ(state_of(overtaken), state::awaiting_input);
  EXPECT_EQ(state_of(marker), state::awaiting_input_and_marker);
  EXPECT_EQ(state_of(behind_marker), state::awaiting_marker);
  EXPECT_EQ(state_of(behind_both), state::awaiting_input_and_marker);

  for_marker.set_value();
  EXPECT_EQ(state_of(marker), state::in_stream);
  EXPECT_EQ(state_of(behind_marker), state::in_stream);
  EXPECT_EQ(state_of(behind_both), state::awaiting_input);

  for_fill.set_value();
  EXPECT_EQ(state_of(behind_both), state::in_stream);
  busy.open();
  queue.wait();
  EXPECT_EQ(state_of(overtaken), state::finished);
  EXPECT_EQ(number[0], 2);
}

std::size_t dependencies_of(const hc::completion_future& work) {
  return hc::detail::command::of(*hc::detail::access::node_of(work))->dependencies().size();
}

// A free relies on this when a continuation submits a command to a queue that the free's scan has passed.
TEST(busy_owners, a_scan_learns_of_work_that_any_queue_gets_after_it_began) {
  in_new_process({{"HC_DEVICE", "cpu"}}, [] {
    const hc::accelerator_view busy = new_queue();
    const gate held;
    held.block(busy);
    for (const hc::accelerator_view& queue : {busy, new_queue()}) {
      const hc::detail::busy_owners scan;
      EXPECT_FALSE(scan.has_news());
      queue.create_marker();
      EXPECT_TRUE(scan.has_news());
    }
    const hc::detail::busy_owners first;
    busy.create_marker();
    const hc::detail::busy_owners second;
    EXPECT_TRUE(first.has_news());
  });
}

TEST(command_dependencies, a_join_counts_as_the_last_command_of_each_queue) {
  const hc::accelerator_view queues[] = {new_queue(), new_queue(), new_queue()};
  const gate busy;
  hc::completion_future all = busy.block(queues[0]);
  hc::completion_future last;
  for (int step = 0; step < 300; ++step) {
    last = queues[step % 3].create_blocking_marker(all);
    all = hc::when_all(all, last);
  }
  EXPECT_EQ(dependencies_of(last), 3U);
}

TEST(command_dependencies, commands_behind_a_join_with_a_promise_are_released_in_order_when_it_is_set) {
  const hc::accelerator_view queues[] = {new_queue(), new_queue()};
  const buffer<int> number;
  const gate busy;
  hc::promise<> start;
  const hc::completion_future all =
      hc::when_all(busy.block(queues[0]), start.get_future(), queues[0].create_marker());
  hc::completion_future last;
  for (int value = 1; value <= 50; ++value)
    last = (value % 2 == 0 ? all : hc::when_all(all)).then_fill(queues[1], number.get(), value, 1);
  EXPECT_EQ(state_of(last), state::awaiting_input);
  start.set_value();
  ASSERT_EQ(state_of(last), state::in_stream);
  EXPECT_EQ(dependencies_of(last), 1U);
  busy.open();
  queues[1].wait();
  EXPECT_EQ(number[0], 50);
}

TEST(command_dependencies, readers_of_many_sections_share_one_marker_and_its_failure) {
  const hc::accelerator_view queue = queue_on("cpu");
  const hc::array_view<int> cells(200);
  const hc::array_view<const int> input = cells;
  const gate busy{hc::accelerator("cpu")};
  busy.block(queue);
  for (int at = 0; at < 200; ++at) {
    queue.host_task(
        [at, cell = cells.section(at, 1)] { cell[0] = at != 77 ? at : throw std::domain_error("77"); });
  }
  const hc::future<int> first = queue.host_task([=] { return input[199]; });
  const hc::future<int> second = queue.host_task([=] { return input[198]; });
  EXPECT_EQ(dependencies_of(first), 200U);
  EXPECT_EQ(dependencies_of(second), 1U);
  queue.host_task([cell = cells.section(5, 1)] { cell[0] += 1; });
  EXPECT_EQ(dependencies_of(queue.host_task([=] { return input[5]; })), 2U);
  busy.open();
  EXPECT_THROW(second.get(), std::domain_error);
  queue.wait();
  EXPECT_EQ(queue.host_task([=] { return input[197]; }).get(), 197);
}

}  // namespace
}  // namespace test
