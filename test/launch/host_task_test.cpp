#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/views.hpp"

#include <hc/profile.hpp>

#include <atomic>
#include <memory>
#include <stdexcept>

namespace test {
namespace {

using ints = std::vector<int>;

/// `cell = cell * factor + term` through a raw pointer, as a library would do it.
hc::completion_future update_on_host(const hc::accelerator_view& queue, const hc::array_view<int>& cells,
                                     int factor, int term) {
  return queue.host_task([=] {
    for (int& cell : std::span(cells.data(), cells.extent.size())) cell = cell * factor + term;
  });
}

hc::future<int> sum_on_host(const hc::accelerator_view& queue, const hc::array_view<const int>& cells) {
  return queue.host_task([=] { return std::accumulate(cells.data(), cells.data() + cells.extent[0], 0); });
}

TEST(host_task, runs_in_queue_order_without_blocking_the_caller) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> number;
  const gate closed;
  closed.block(queue);
  append_digit(grid_on(queue), number.get(), 1);
  const hc::completion_future task = queue.host_task([at = number.get()] { *at = *at * 10 + 2; });
  append_digit(grid_on(queue), number.get(), 3);
  queue.host_task([at = number.get()] { *at = *at * 10 + 4; });
  closed.await_arrivals();
  EXPECT_FALSE(task.is_ready());
  closed.open();
  queue.wait();
  EXPECT_EQ(number[0], 1234);
}

TEST(host_task, holds_up_its_own_queue_and_no_other) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> number;
  std::promise<void> started;
  std::promise<void> may_end;
  queue.host_task([&started, signal = may_end.get_future()] {
    started.set_value();
    signal.wait();
  });
  const hc::completion_future behind = append_digit(grid_on(queue), number.get(), 2);
  started.get_future().wait();
  append_digit(grid_on(new_queue()), number.get(), 1).get();
  EXPECT_EQ(new_queue().host_task([] { return 5; }).get(), 5);
  EXPECT_FALSE(behind.is_ready());
  may_end.set_value();
  queue.wait();
  EXPECT_EQ(number[0], 12);
}

TEST(host_task, runs_unaided_and_is_followed_like_any_command) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> number;
  host_gate closed;
  queue.create_blocking_marker(closed.future());
  const hc::completion_future task = queue.host_task([at = number.get()] { *at = 1; });
  const hc::completion_future next = task.then(append_digit, grid_on(new_queue()), number.get(), 2);
  EXPECT_FALSE(task.is_ready());
  closed.open();
  EXPECT_TRUE(ends_unaided(next));
  EXPECT_EQ(number[0], 12);
}

TEST(host_task, works_on_a_view_between_two_kernels) {
  const hc::accelerator_view queue = new_queue();
  ints numbers(8, 0);
  const hc::array_view<int> cells(8, numbers);
  for (int round = 0; round < 3; ++round) {
    update(queue, cells, 1, 1);
    update_on_host(queue, cells, 1, 1);
    update(queue, cells, 10, 0);
  }
  cells.synchronize();
  EXPECT_EQ(numbers, ints(8, 2220));
}

TEST(host_task, is_ordered_by_its_views_across_queues_and_accelerators) {
  for (const std::string& other :
       {hc::accelerator().name(), std::string("cpu"), std::string("checked"), std::string("host")}) {
    SCOPED_TRACE(other);
    ints numbers(4, 0);
    const hc::array_view<int> cells(4, numbers);
    const hc::accelerator_view first = new_queue();
    const gate closed;
    closed.block(first);
    update(first, cells, 10, 1);
    const hc::completion_future task = update_on_host(queue_on(other), cells, 10, 2);
    const hc::future<int> seen = sum_on_host(new_queue(), cells);
    update(queue_on("checked"), cells, 10, 3);
    update_on_host(new_queue(), cells, 10, 4);
    EXPECT_FALSE(task.is_ready());
    closed.open();
    EXPECT_EQ(cells[3], 1234);
    EXPECT_EQ(seen.get(), 4 * 12);
  }
}

TEST(host_task, fetches_what_is_stale_and_makes_the_device_stale_only_by_writing) {
  const hc::accelerator device = with_own_memory();
  const hc::accelerator_view queue = device.create_view();
  ints numbers(100, 1);
  const hc::array_view<int> cells(100, numbers);
  update(queue, cells, 2, 0).get();
  transfer_meter meter(device);
  EXPECT_EQ(sum_on_host(queue, cells).get(), 200);
  EXPECT_EQ(meter.take(), (moved{0, 400}));
  update(queue, cells, 2, 0).get();
  EXPECT_EQ(meter.take(), (moved{0, 0}));

  update_on_host(queue, cells, 1, 1).get();
  EXPECT_EQ(meter.take(), (moved{0, 400}));
  EXPECT_EQ(numbers, ints(100, 5));
  update(queue, cells, 2, 0).get();
  EXPECT_EQ(meter.take(), (moved{400, 0}));

  cells.discard_data();
  queue.host_task([=] { std::fill_n(cells.data(), 100, 7); }).get();
  EXPECT_EQ(meter.take(), (moved{0, 0}));
  EXPECT_EQ(sum_on(queue, cells), 700);
}

TEST(host_task, sees_a_view_at_the_address_of_its_source) {
  ints numbers(10);
  const hc::array_view<const int> cells(10, numbers);
  EXPECT_EQ(new_queue().host_task([part = cells.section(4, 2)] { return part.data(); }).get(), &numbers[4]);
}

TEST(host_task, a_reader_runs_beside_other_readers_and_a_writer_after_them) {
  ints numbers(4, 1);
  const hc::array_view<int> cells(4, numbers);
  const hc::accelerator_view busy = new_queue();
  const gate closed;
  closed.block(busy);
  const hc::future<int> late = sum_on_host(busy, cells);
  EXPECT_EQ(sum_on_host(new_queue(), cells).get(), 4);
  const hc::completion_future writer = update_on_host(new_queue(), cells, 0, 9);
  EXPECT_FALSE(writer.is_ready());
  closed.open();
  EXPECT_EQ(late.get(), 4);
  EXPECT_EQ(cells[0], 9);
}

TEST(host_task, moves_only_its_section) {
  const hc::accelerator device = with_own_memory();
  const hc::accelerator_view queue = device.create_view();
  ints numbers(64, 0);
  const hc::array_view<int, 2> cells(8, 8, numbers);
  update(queue, cells, 1, 1).get();
  transfer_meter meter(device);
  const auto column = cells.section(hc::index<2>(0, 3), hc::extent<2>(8, 1));
  queue.host_task([=] {
    for (int row = 0; row < 8; ++row) column(row, 0) += row;
  });
  update(queue, cells, 10, 0).get();
  EXPECT_EQ(meter.take(), (moved{32, 32}));
  cells.synchronize();
  for (int at = 0; at < 64; ++at) EXPECT_EQ(numbers[at], at % 8 == 3 ? 10 + at / 8 * 10 : 10) << at;
}

TEST(host_task, works_on_an_array_and_on_a_view_without_a_source) {
  const hc::accelerator_view queue = new_queue();
  hc::array<int> owned(hc::extent<1>(16), queue);
  const hc::array_view<int> of_array(owned);
  const hc::array_view<int> scratch(16);
  queue.host_task([=] {
    for (int i = 0; i < 16; ++i) of_array[i] = scratch[i] = i;
  });
  EXPECT_EQ(sum_on(queue, of_array), 120);
  EXPECT_EQ(sum_on(queue, scratch), 120);
}

TEST(host_task, returns_a_value_of_any_type) {
  struct alignas(256) aligned {
    int number;
  };
  const hc::accelerator_view queue = new_queue();
  const hc::future<std::string> words = queue.host_task([] { return std::string(100, 'x'); });
  EXPECT_EQ(words.then([](const std::string& given) { return given.size(); }).get(), 100U);
  const hc::future<std::unique_ptr<int>> owner = queue.host_task([] { return std::make_unique<int>(3); });
  EXPECT_EQ(*owner.get(), 3);
  const hc::future<aligned> wide = queue.host_task([] { return aligned{4}; });
  EXPECT_EQ(wide.get().number, 4);
  EXPECT_EQ(
      wide.then([](const aligned& given) { return reinterpret_cast<std::uintptr_t>(&given) % 256; }).get(),
      0U);
}

TEST(host_task, its_captures_die_before_it_is_ready_and_its_value_with_its_future) {
  const hc::accelerator_view queue = new_queue();
  const auto captured = std::make_shared<int>(1);
  const auto returned = std::make_shared<int>(2);
  hc::future<std::shared_ptr<int>> task =
      queue.host_task([captured, &returned] { return std::shared_ptr(returned); });
  task.wait();
  EXPECT_EQ(captured.use_count(), 1);
  EXPECT_EQ(returned.use_count(), 2);
  task = {};
  queue.create_marker().get();
  EXPECT_TRUE(eventually([&] { return returned.use_count() == 1; }));
}

TEST(host_task, takes_a_function_that_only_moves_and_changes_itself) {
  EXPECT_EQ(
      new_queue()
          .host_task([held = std::make_unique<int>(6)]() mutable { return *std::exchange(held, nullptr); })
          .get(),
      6);
}

TEST(host_task, finds_the_views_of_a_function_that_only_moves) {
  const hc::accelerator_view queue = with_own_memory().create_view();
  ints numbers(4, 0);
  const hc::array_view<int> cells(4, numbers);
  update(queue, cells, 1, 1);
  queue.host_task([cells, term = std::make_unique<int>(6)] { cells[2] += *term; });
  update(queue, cells, 10, 0);
  cells.synchronize();
  EXPECT_EQ(numbers, (ints{10, 10, 70, 10}));
}

TEST(host_task, an_exception_reaches_its_future_and_its_dependents_but_not_its_queue) {
  const hc::accelerator_view queue = new_queue();
  const hc::future<int> task = queue.host_task([]() -> int { throw std::domain_error("singular"); });
  const hc::completion_future dependent = task.then([] { ADD_FAILURE() << "it ran after a failure"; });
  const hc::future<int> next = queue.host_task([] { return 1; });
  EXPECT_ERROR(std::domain_error, dependent.get(), "singular");
  EXPECT_ERROR(std::domain_error, task.get(), "singular");
  EXPECT_EQ(next.get(), 1);
  EXPECT_NO_THROW(queue.wait());
}

TEST(host_task, an_exception_that_no_future_can_deliver_reaches_the_wait_of_its_queue_once) {
  const hc::accelerator_view queue = new_queue();
  queue.host_task([] { throw std::domain_error("singular"); });
  EXPECT_ERROR(std::domain_error, queue.wait(), "singular");
  EXPECT_NO_THROW(queue.wait());
}

TEST(host_task, an_exception_reaches_the_readers_of_what_it_wrote_and_of_nothing_else) {
  const hc::accelerator_view queue = new_queue();
  ints inputs(4, 1);
  ints outputs(4, 0);
  const hc::array_view<const int> input(4, inputs);
  const hc::array_view<int> output(4, outputs);
  const auto fail = [=] {
    output[0] = input[0];
    throw std::domain_error("singular");
  };
  queue.host_task(fail);
  EXPECT_EQ(sum_on(new_queue(), input), 4);
  EXPECT_ERROR(std::domain_error, static_cast<void>(output[0]), "singular");

  queue.host_task(fail);
  EXPECT_ERROR(std::domain_error, update(queue, output, 1, 1).get(), "singular");
  output.discard_data();
  queue.host_task(fail);
  EXPECT_ERROR(std::domain_error, sum_on_host(new_queue(), output).get(), "singular");
  EXPECT_NO_THROW(queue.wait());
}

TEST(host_task, fails_if_the_writer_of_its_view_has_failed) {
  const hc::array_view<int> cells(4);
  const hc::accelerator_view queue = new_queue();
  const hc::completion_future writer = queue.host_task([=] {
    cells[0] = 1;
    throw std::domain_error("singular");
  });
  writer.wait();
  const hc::completion_future reader = sum_on_host(queue, cells);
  EXPECT_ERROR(std::domain_error, reader.get(), "singular");
}

TEST(host_task, shows_in_the_profile_with_its_times_and_its_copies) {
  const hc::accelerator_view queue = with_own_memory().create_view();
  hc::profile_recorder recorder;
  ints numbers(4, 0);
  const hc::array_view<int> cells(4, numbers);
  hc::set_profile_name(cells, "solved cells");
  const hc::completion_future before = update(queue, cells, 1, 1);
  const hc::future<std::int64_t> task = queue.host_task(
      [=] {
        cells[0] += 1;
        return std::int64_t{
            std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count()};
      },
      "solve");
  const auto during = static_cast<std::uint64_t>(task.get());
  EXPECT_LE(task.get_begin_tick(), during);
  EXPECT_GE(task.get_end_tick(), during);

  const std::vector<hc::profile_record> all = recorder.take();
  const auto found = std::ranges::find(all, "solve", &hc::profile_record::name);
  ASSERT_NE(found, all.end());
  EXPECT_EQ(found->kind, hc::profile_kind::host_task);
  EXPECT_EQ(found->accelerator, queue.get_accelerator().name());
  EXPECT_EQ(found->duration(), task.duration());
  const auto kernel = std::ranges::find(all, before.get_end_tick(), &hc::profile_record::end_tick);
  ASSERT_NE(kernel, all.end());
  EXPECT_EQ(found->track, kernel->track);
  const auto fetch = std::ranges::find(all, "host task solve", &hc::profile_record::cause);
  ASSERT_NE(fetch, all.end());
  EXPECT_EQ(fetch->view, "solved cells");
}

TEST(host_task, is_named_in_the_summary_and_when_nobody_observes_its_failure) {
  const std::string printed = in_new_process({{"HC_PROFILE", "1"}}, [] {
    new_queue().host_task([] { throw std::domain_error("singular"); }, "solve").wait();
  });
  EXPECT_TRUE(
      mentions(printed, {"\nhost_task ", "  solve\n", "never observed: host task solve on ", "singular"}));
}

TEST(host_task, has_no_times_on_a_queue_without_timestamps) {
  const hc::completion_future task = new_queue({.timestamps = false}).host_task([] {});
  task.get();
  EXPECT_ERROR(hc::runtime_exception, static_cast<void>(task.duration()), "timestamps");
}

static_assert(!hc::detail::host_function<hc::array_view<int> (*)()>, "it would dangle");

TEST(host_task, refuses_a_view_that_it_could_not_find_even_if_the_host_has_it) {
  const hc::array_view<int> cells(1);
  cells[0] = 1;
  auto hidden = [views = std::vector{cells}, value = std::make_unique<int>(7)] { views[0][0] = *value; };
  EXPECT_ERROR(hc::runtime_exception, new_queue().host_task(std::move(hidden)).get(), "host task",
               "container");
  EXPECT_EQ(cells[0], 1);
}

TEST(host_task, may_follow_a_pointer_holder) {
  int number = 3;
  const hc::pointer_holder<int> holder = &number;
  EXPECT_EQ(new_queue().host_task([=] { return *holder; }).get(), 3);
}

TEST(host_task, holds_up_no_unrelated_transfer_however_many_wait) {
  const hc::accelerator device = with_own_memory();
  std::promise<void> go;
  const std::shared_future<void> opened = go.get_future().share();
  for (int each = 0; each < 12; ++each) {
    const hc::array_view<int> cells(4);
    queue_on("checked:1").host_task([=] { opened.wait(), cells[0] = 1; });
    update(device.create_view(), cells, 1, 1);
  }
  const hc::array_view<int> other(1);
  const gate busy{hc::accelerator("cpu")};
  const hc::accelerator_view writer = queue_on("cpu");
  busy.block(writer);
  update(writer, other, 0, 4);
  const hc::completion_future uploaded = update(device.create_view(), other, 1, 1);
  busy.open();
  EXPECT_TRUE(ends_unaided(uploaded));
  go.set_value();
}

TEST(host_task, may_allocate_and_free) {
  const hc::accelerator_view queue = new_queue();
  queue.host_task([owned = hc::allocate_unique<int>(4)]() mutable { owned.reset(); }).get();
  EXPECT_EQ(queue.host_task([] { return hc::pinned_vector<int>(100, 7).back(); }).get(), 7);
}

TEST(host_task, that_is_blocked_does_not_keep_an_allocation_from_evicting) {
  in_new_process({{"HC_DEVICE", "checked"}, {"HC_CHECK_MEMORY", "40000"}}, [] {
    const hc::array<char> evictable(16000);
    std::promise<void> allocated;
    const hc::completion_future task =
        queue_on("cpu").host_task([done = allocated.get_future()] { done.wait(); });
    hc::deallocate(hc::allocate<char>(12000, hc::memory::device));
    EXPECT_NE(hc::allocate_unique<char>(16000, hc::memory::device), nullptr);
    allocated.set_value();
    task.get();
  });
}

TEST(host_task, refuses_commands_and_waits) {
  const hc::accelerator_view queue = new_queue();
  const hc::accelerator_view other = new_queue();
  host_gate closed;
  const std::function<void()> misuses[] = {
      [&] { nothing(grid_on(other)); },     [&] { other.host_task([] {}); }, [&] { other.create_marker(); },
      [&] { closed.future().then([] {}); }, [&] { closed.future().wait(); }, [&] { queue.wait(); }};
  for (const std::function<void()>& misuse : misuses)
    EXPECT_ERROR(hc::runtime_exception, queue.host_task(misuse).get(), "inside a host task",
                 "host continuation");
  EXPECT_ERROR(hc::runtime_exception, hc::accelerator_view().host_task([] {}), "empty");
}

TEST(host_task, refuses_a_view_that_it_did_not_capture_by_value) {
  const hc::accelerator_view queue = new_queue();
  const hc::array_view<int> cells(4);
  update(queue, cells, 0, 1);
  EXPECT_ERROR(hc::runtime_exception, queue.host_task([&] { cells[0] = 2; }).get(), "host task", "by value");
  EXPECT_EQ(cells[0], 1);
}

}  // namespace
}  // namespace test
