#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/size.hpp"
#include "support/test.hpp"

#include <array>
#include <list>
#include <random>

namespace test {
namespace {

HC_TEST(accelerator_continuation, orders_commands_across_queues) {
  const hc::accelerator_view first = new_queue();
  const hc::accelerator_view second = new_queue();
  const buffer<int> order;
  int* const number = order.get();
  const gate shut;
  const hc::completion_future last =
      shut.block(first)
          .then(append_digit, grid_on(second), number, 1)
          .then(first, hc::extent<1>(1), [=] HC_FN(hc::index<1>) { *number = *number * 10 + 2; })
          .then_marker(second)
          .then(append_digit, grid_on(first), number, 3);
  shut.await_arrivals();
  EXPECT_EQ(order[0], 0);
  shut.open();
  last.get();
  EXPECT_EQ(order[0], 123);
}

HC_TEST(accelerator_continuation, takes_its_place_in_the_queue_at_once) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> order;
  const gate shut;
  hc::when_all(shut.block(new_queue()), nothing(grid_on(new_queue())))
      .then(append_digit, grid_on(queue), order.get(), 1);
  const hc::completion_future later = append_digit(grid_on(queue), order.get(), 2);
  EXPECT_FALSE(later.is_ready());
  shut.open();
  later.get();
  EXPECT_EQ(order[0], 12);
}

// Peer bug: a prefetch failed on devices that cannot take the hint.
HC_TEST(accelerator_continuation, has_forms_for_fills_prefetches_and_copies) {
  const hc::accelerator_view first = new_queue();
  const hc::accelerator_view second = new_queue();
  int* const shared = hc::allocate<int>(1);
  int result = 0;
  const gate shut;
  const hc::completion_future last = shut.block(first)
                                         .then_fill(second, shared, 4, 1)
                                         .then_prefetch(first, shared, sizeof(int))
                                         .then(append_digit, grid_on(second), shared, 5)
                                         .then_prefetch_to_host(first, shared, sizeof(int))
                                         .then_copy(second, shared, &result, sizeof(int));
  shut.open();
  last.get();
  EXPECT_EQ(result, 45);
  hc::deallocate(shared);
}

HC_TEST(accelerator_continuation, crosses_between_all_accelerators) {
  const buffer<int> order;
  const gate shut;
  const hc::completion_future last = shut.block(new_queue())
                                         .then(append_digit, grid_on(queue_on("checked")), order.get(), 1)
                                         .then(append_digit, grid_on(queue_on("checked:1")), order.get(), 2)
                                         .then(append_digit, grid_on(queue_on("cpu")), order.get(), 3)
                                         .then(append_digit, grid_on(new_queue()), order.get(), 4);
  shut.open();
  last.get();
  EXPECT_EQ(order[0], 1234);
}

HC_TEST(held_back_command, is_overtaken_by_later_ones) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> order;
  host_gate shut;
  const hc::completion_future held = shut.future().then(append_digit, grid_on(queue), order.get(), 2);
  const hc::completion_future behind_held = held.then(append_digit, grid_on(queue), order.get(), 3);
  append_digit(grid_on(queue), order.get(), 1).get();
  EXPECT_FALSE(held.is_ready());
  shut.open();
  behind_held.get();
  EXPECT_EQ(order[0], 123);
}

HC_TEST(held_back_command, in_a_long_chain_is_released_in_constant_stack) {
  const int length = sized(20000, 1000);
  const std::array queues = {new_queue(), new_queue()};
  const buffer<int> counter;
  host_gate shut;
  hc::completion_future last = shut.future();
  for (int link = 0; link < length; ++link)
    last = last.then(count_items, grid_on(queues[link / 100 % 2]), counter.get());
  shut.open();
  last.get();
  EXPECT_EQ(counter[0], length);
}

HC_TEST(blocking_marker, holds_back_what_follows_in_order) {
  const hc::accelerator_view queue = new_queue();
  const hc::accelerator_view other = new_queue();
  const buffer<int> order;
  host_gate shut;
  queue.create_blocking_marker(shut.future());
  append_digit(grid_on(queue), order.get(), 1)
      .then(append_digit, grid_on(other), order.get(), 2)
      .then(append_digit, grid_on(queue), order.get(), 3);
  const hc::completion_future last = append_digit(grid_on(queue), order.get(), 4);
  EXPECT_EQ(last.wait_for(std::chrono::milliseconds(2)), std::future_status::timeout);
  EXPECT_EQ(order[0], 0);
  shut.open();
  last.get();
  EXPECT_EQ(order[0], 1234);
}

HC_TEST(blocking_marker, lets_an_earlier_held_back_command_through) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> order;
  host_gate shut;
  queue.create_blocking_marker(shut.future().then(append_digit, grid_on(queue), order.get(), 1).then([] {}));
  const hc::completion_future last = append_digit(grid_on(queue), order.get(), 2);
  shut.open();
  last.get();
  EXPECT_EQ(order[0], 12);
}

HC_TEST(blocking_marker, a_second_one_stops_the_line_again) {
  const hc::accelerator_view queue = new_queue();
  host_gate first;
  host_gate second;
  queue.create_blocking_marker(first.future());
  const hc::completion_future between = nothing(grid_on(queue));
  queue.create_blocking_marker(second.future());
  const hc::completion_future after = nothing(grid_on(queue));
  first.open();
  between.get();
  EXPECT_FALSE(after.is_ready());
  second.open();
  after.get();
}

HC_TEST(blocking_marker, takes_lists_and_ranges_of_any_futures) {
  const hc::accelerator_view queue = new_queue();
  const gate device_side;
  host_gate host_side;
  const std::list futures = {device_side.block(new_queue()), host_side.future()};
  const hc::completion_future from_list = queue.create_blocking_marker({futures.front(), futures.back()});
  const hc::completion_future from_range = new_queue().create_blocking_marker(futures.begin(), futures.end());
  host_side.open();
  futures.back().wait();
  EXPECT_FALSE(from_list.is_ready() || from_range.is_ready());
  device_side.open();
  from_list.get();
  from_range.get();
  EXPECT_TRUE(futures.front().is_ready());
}

HC_TEST(when_all, waits_for_every_input) {
  const gate shut;
  const hc::completion_future blocked = shut.block(new_queue());
  const hc::future<int> value = hc::completion_future().then([] { return 1; });
  const hc::completion_future several = hc::when_all(value, hc::completion_future(), blocked);
  const hc::completion_future range = hc::when_all(std::vector{blocked, blocked});
  value.wait();
  EXPECT_FALSE(several.is_ready() || range.is_ready());
  shut.open();
  several.get();
  range.get();
  EXPECT_TRUE(hc::when_all().valid() && hc::when_all().is_ready());
}

HC_TEST(when_any, gives_the_position_of_the_first_to_end) {
  const gate never;
  host_gate soon;
  const hc::completion_future blocked = never.block(new_queue());
  const hc::future<std::size_t> first = hc::when_any(blocked, soon.future());
  const hc::completion_future held = first.then(nothing, grid_on(new_queue()));
  EXPECT_FALSE(first.is_ready());
  soon.open();
  EXPECT_EQ(first.get(), 1U);
  held.get();
  EXPECT_EQ(hc::when_any(std::vector{blocked, blocked, soon.future()}).get(), 2U);
  EXPECT_ERROR(hc::runtime_exception, hc::when_any(std::vector<hc::completion_future>()), "when_any",
               "at least 1");
}

/// Marks a task as done, and as wrong if a predecessor is not.
HC_GRID_LAUNCH(visit, const hc::grid_launch_parm& /*lp*/, int* marks, int self, int first, int second) {
  marks[self] = marks[first] == 1 && marks[second] == 1 ? 1 : -1;
}

HC_TEST(task_graph, a_random_one_respects_every_edge) {
  constexpr int tasks = 600;
  for (const unsigned seed : {1U, 2U, 3U}) {
    std::mt19937 random(seed);
    const std::array queues = {new_queue(), new_queue(), new_queue({.timestamps = false}),
                               queue_on("checked:1")};
    const buffer<int> marks(tasks);
    int* const mark = marks.get();
    mark[0] = 1;
    std::vector<hc::completion_future> futures(1);
    for (int self = 1; self < tasks; ++self) {
      const auto recent = [&] { return self - 1 - static_cast<int>(random() % std::min(self, 12)); };
      const int first = recent();
      const int second = random() % 2 == 0 ? first : recent();
      const hc::completion_future input =
          first == second ? futures[first] : hc::when_all(futures[first], futures[second]);
      const hc::accelerator_view& queue = queues[random() % queues.size()];
      switch (random() % 6) {
        case 0:
          futures.push_back(input.then([=] { mark[self] = mark[first] == 1 && mark[second] == 1 ? 1 : -1; }));
          break;
        case 1:
          queue.create_blocking_marker(input);
          futures.push_back(visit(grid_on(queue), mark, self, first, second));
          break;
        default: futures.push_back(input.then(visit, grid_on(queue), mark, self, first, second));
      }
      if (random() % 100 == 0) futures[recent()].wait();
    }
    hc::when_all(futures).get();
    EXPECT_EQ(marks.count_of(1), std::size_t{tasks}) << "seed " << seed;
  }
}

}  // namespace
}  // namespace test
