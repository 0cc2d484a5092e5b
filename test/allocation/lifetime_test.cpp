// When memory is written back and freed, in continuations and in asynchronous loops.
#include "support/gate.hpp"

#include <hc/deep_copy.hpp>

#include <atomic>
#include <future>
#include <memory>

namespace test {
namespace {

hc::completion_future set_seven(const hc::completion_future& after, const hc::accelerator_view& queue,
                                const hc::array_view<int>& cells) {
  return after.then(queue, cells.extent, [cells](hc::index<1> i) { cells[i] = 7; });
}

TEST(last_view, waits_in_a_continuation_for_a_command_that_is_held_back) {
  for (const char* const name : {"cpu", "checked"}) {
    for (const bool behind_marker : {false, true}) {
      const hc::accelerator_view queue = queue_on(name);
      host_gate shut;
      std::atomic<bool> is_dropping = false;
      const hc::future<int> seen = hc::completion_future().then([&] {
        std::vector<int> source(10);
        {
          const hc::array_view<int> cells(10, source);
          if (behind_marker) queue.create_blocking_marker(shut.future());
          set_seven(behind_marker ? hc::completion_future() : shut.future(), queue, cells);
          is_dropping = true;
        }
        return source[5];
      });
      ASSERT_TRUE(eventually([&] { return is_dropping.load(); }));
      EXPECT_EQ(seen.wait_for(std::chrono::milliseconds(3)), std::future_status::timeout);
      shut.open();
      EXPECT_EQ(seen.get(), 7);
    }
  }
}

TEST(last_view, does_not_wait_in_a_continuation_for_what_stands_behind_that) {
  using future = hc::completion_future;
  const hc::accelerator_view queue = queue_on("checked");
  host_gate never;
  const std::function<future(const future&)> detours[] = {
      [](const future& own) { return hc::when_all(own.then([] {}), future()); },
      [&](const future& own) { return hc::when_any(own, never.future()); },
      [&](const future& own) { return queue.create_blocking_marker(own), future(); }};
  for (const auto& detour : detours) {
    std::vector<int> source(10);
    host_gate shut;
    future written;
    {
      const hc::array_view<int> cells(10, source);
      written = set_seven(detour(shut.future().then([cells] {})), queue, cells);
    }
    shut.open();
    ASSERT_TRUE(ends_unaided(written));
    queue.wait();
    EXPECT_EQ(source[5], 7);
  }
}

TEST(last_view, stops_waiting_when_the_marker_ahead_comes_to_depend_on_it) {
  const hc::accelerator_view queue = queue_on("checked");
  std::vector<int> source(10);
  host_gate first_gate;
  host_gate second_gate;
  hc::completion_future holder;
  {
    const hc::array_view<int> cells(10, source);
    holder = first_gate.future().then([cells] {});
    queue.create_blocking_marker(second_gate.future().then([holder] { return holder; }));
    set_seven({}, queue, cells);
  }
  first_gate.open();
  EXPECT_EQ(holder.wait_for(std::chrono::milliseconds(3)), std::future_status::timeout);
  second_gate.open();
  holder.get();
  queue.wait();
  EXPECT_EQ(source[5], 7);
}

TEST(data_scope, waits_in_a_continuation_for_a_command_that_is_held_back) {
  const hc::accelerator_view queue = queue_on("checked");
  const hc::future<int> seen = hc::completion_future().then([&] {
    int number = 0;
    hc::data_scope scope((hc::data_environment(queue)));
    int* const on_device = scope.copy(&number, 1);
    queue.create_marker().then([] {}).then_fill(queue, on_device, 7, 1);
    scope.close();
    return number;
  });
  EXPECT_EQ(seen.get(), 7);
}

constexpr std::size_t buffer_bytes = 1 << 15;

std::size_t buffers_in_use() {
  return hc::memory_pool(hc::accelerator()).statistics().bytes_in_use / buffer_bytes;
}

enum class freed { in_next_step, in_own_continuation, after_submitting };

/// Each step frees its buffer. The last tells whether most of the memory has come back.
hc::future<bool> run_loop(const hc::accelerator_view& queue, freed where, int left) {
  char* const data = hc::allocate<char>(buffer_bytes, hc::memory::device);
  hc::completion_future filled = queue.fill_async(data, char{1}, 1);
  if (where == freed::in_own_continuation) filled = filled.then([=] { hc::deallocate(data); });
  hc::future<bool> rest = filled.then([=] {
    if (where == freed::in_next_step) hc::deallocate(data);
    return left > 0
               ? run_loop(queue, where, left - 1)
               : queue.create_marker().then([] { return eventually([] { return buffers_in_use() < 15; }); });
  });
  if (where == freed::after_submitting) hc::deallocate(data);
  return rest;
}

TEST(asynchronous_loop, frees_its_buffers_before_it_ends_even_with_work_behind_it) {
  in_new_process({}, [] {
    for (const freed where : {freed::in_next_step, freed::in_own_continuation, freed::after_submitting}) {
      const hc::accelerator_view queue = new_queue();
      const hc::future<bool> loop = run_loop(queue, where, 50);
      const hc::completion_future behind = loop.then([] {}).then_marker(queue);
      EXPECT_TRUE(loop.get());
      behind.get();
    }
  });
}

hc::completion_future loop_until(const std::atomic<bool>& ends, std::atomic<int>& steps) {
  if (ends) return {};
  ++steps;
  return hc::completion_future().then([&] { return loop_until(ends, steps); });
}

TEST(asynchronous_loop, does_not_hold_up_the_frees_of_others) {
  in_new_process({}, [] {
    std::atomic<bool> ends = false;
    std::atomic<int> steps = 0;
    const hc::completion_future endless = loop_until(ends, steps);
    ASSERT_TRUE(eventually([&] { return steps > 3; }));
    hc::deallocate(hc::allocate<char>(buffer_bytes));
    EXPECT_TRUE(eventually([] { return buffers_in_use() == 0; }));
    EXPECT_TRUE(run_loop(new_queue(), freed::in_next_step, 50).get());
    ends = true;
    endless.get();
  });
}

hc::future<std::size_t> count_after(int steps) {
  if (steps == 0) return hc::completion_future().then(buffers_in_use);
  return hc::completion_future().then([steps] { return count_after(steps - 1); });
}

hc::future<std::size_t> free_early_at_depth(int depth) {
  if (depth > 0) return hc::completion_future().then([depth] { return free_early_at_depth(depth - 1); });
  char* const data = hc::allocate<char>(buffer_bytes);
  const hc::future<std::size_t> seen = count_after(2);
  hc::deallocate(data);
  return seen;
}

TEST(deallocate, of_device_memory_waits_only_for_its_own_back_end_and_for_host_tasks) {
  in_new_process({}, [] {
    const hc::accelerator owner("checked");
    const hc::memory_pool pool(owner);
    const gate unrelated{hc::accelerator("cpu")};
    unrelated.block(queue_on("cpu"));
    const auto allocate = [&] { return hc::allocate<char>(1024, hc::memory::device, owner); };
    hc::deallocate(allocate());
    EXPECT_EQ(pool.statistics().bytes_in_use, 0U);

    for (const bool is_host_task : {false, true}) {
      const gate busy{hc::accelerator("cpu")};
      const hc::accelerator_view queue = queue_on(is_host_task ? "cpu" : "checked:1");
      char* const memory = allocate();
      busy.block(queue);
      if (is_host_task) queue.host_task([] {});
      hc::deallocate(memory);
      EXPECT_EQ(pool.statistics().bytes_in_use, 1024U);
      busy.open();
      EXPECT_TRUE(eventually([&] { return pool.statistics().bytes_in_use == 0; }));
    }
  });
}

TEST(deallocate, waits_for_the_next_two_steps_of_the_loop_that_calls_it) {
  in_new_process({{"HC_THREADS", "1"}}, [] { EXPECT_EQ(free_early_at_depth(5).get(), 1U); });
}

TEST(deallocate, waits_for_the_later_steps_of_a_loop_that_was_pending) {
  for (const bool in_continuation : {false, true}) {
    in_new_process({}, [&] {
      const auto free_early = [] {
        char* const data = hc::allocate<char>(buffer_bytes);
        auto opening = std::make_shared<std::promise<void>>();
        const hc::future<std::size_t> seen =
            hc::completion_future().then([opened = opening->get_future().share()] {
              opened.wait();
              return count_after(20);
            });
        hc::deallocate(data);
        opening->set_value();
        return seen;
      };
      EXPECT_EQ((in_continuation ? hc::completion_future().then(free_early) : free_early()).get(), 1U);
      EXPECT_TRUE(eventually([] { return buffers_in_use() == 0; }));
    });
  }
}

}  // namespace
}  // namespace test
