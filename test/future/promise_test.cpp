#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"

#include <atomic>
#include <coroutine>
#include <cstdio>
#include <memory>
#include <optional>
#include <stdexcept>
#include <thread>

namespace test {
namespace {

std::error_code code_of(const std::function<void()>& statement) {
  try {
    statement();
  } catch (const std::future_error& error) {
    return error.code();
  }
  return {};
}

std::exception_ptr cause() { return std::make_exception_ptr(std::logic_error("the cause")); }

TEST(promise, gives_its_value_whether_it_is_set_before_or_after_get_future) {
  hc::promise<std::unique_ptr<int>> early;
  early.set_value(std::make_unique<int>(3));
  EXPECT_EQ(*early.get_future().get(), 3);

  hc::promise<std::string> late;
  const hc::future<std::string> text = late.get_future();
  EXPECT_FALSE(text.is_ready());
  const std::jthread setter([owned = std::move(late)]() mutable { owned.set_value("late"); });
  EXPECT_EQ(text.get(), "late");
}

TEST(promise, aligns_its_value_and_destroys_it_with_the_last_future) {
  struct alignas(512) aligned {
    std::shared_ptr<int> owner;
  };
  const auto owner = std::make_shared<int>();
  hc::future<aligned> result;
  {
    hc::promise<aligned> promise;
    result = promise.get_future();
    promise.set_value({owner});
  }
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(&result.get()) % 512, 0U);
  EXPECT_EQ(owner.use_count(), 2);
  result = {};
  EXPECT_EQ(owner.use_count(), 1);
}

TEST(promise, refuses_misuse_with_the_standard_codes) {
  hc::promise<int> promise;
  const hc::future<int> result = promise.get_future();
  EXPECT_EQ(code_of([&] { promise.get_future(); }), std::future_errc::future_already_retrieved);
  EXPECT_ERROR(hc::runtime_exception, promise.set_exception(nullptr), "set_exception", "null");
  promise.set_value(1);
  EXPECT_EQ(code_of([&] { promise.set_value(2); }), std::future_errc::promise_already_satisfied);
  EXPECT_EQ(code_of([&] { promise.set_exception(cause()); }), std::future_errc::promise_already_satisfied);
  EXPECT_EQ(result.get(), 1);

  const hc::promise<int> taker = std::move(promise);
  // NOLINTBEGIN(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
  EXPECT_EQ(code_of([&] { promise.get_future(); }), std::future_errc::no_state);
  EXPECT_EQ(code_of([&] { promise.set_value(3); }), std::future_errc::no_state);
  EXPECT_EQ(code_of([&] { promise.set_exception(cause()); }), std::future_errc::no_state);
  // NOLINTEND(bugprone-use-after-move, clang-analyzer-cplusplus.Move)
}

TEST(promise, stays_unset_if_the_constructor_of_its_value_throws) {
  struct positive {
    positive(int given) : number(given) {
      if (given <= 0) throw std::domain_error("not positive");
    }
    int number;
  };
  hc::promise<positive> promise;
  const hc::future<positive> result = promise.get_future();
  EXPECT_THROW(promise.set_value(0), std::domain_error);
  EXPECT_FALSE(result.is_ready());
  promise.set_value(5);
  EXPECT_EQ(result.get().number, 5);
}

TEST(promise, is_set_by_exactly_one_of_several_threads) {
  for (int round = 0; round < 20; ++round) {
    hc::promise<int> promise;
    std::atomic<int> winners = 0;
    {
      std::vector<std::jthread> threads;
      for (const int bit : {1, 2, 4}) {
        threads.emplace_back([&, bit] {
          if (!code_of([&] { promise.set_value(bit); })) winners += bit;
        });
      }
    }
    EXPECT_EQ(promise.get_future().get(), winners.load());
  }
}

TEST(promise, holds_back_kernels_continuations_and_joins) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> order;
  hc::promise<> promise;
  const hc::completion_future start = promise.get_future();
  const hc::completion_future kernel = start.then(append_digit, grid_on(queue), order.get(), 2);
  const hc::future<std::thread::id> thread = start.then([] { return std::this_thread::get_id(); });
  const hc::completion_future all = hc::when_all(kernel, start);
  const hc::future<std::size_t> any = hc::when_any(std::vector{start});
  append_digit(grid_on(queue), order.get(), 1).get();
  EXPECT_FALSE(kernel.is_ready() || thread.is_ready() || all.is_ready() || any.is_ready());
  promise.set_value();
  all.get();
  EXPECT_EQ(order[0], 12);
  EXPECT_EQ(any.get(), 0U);
  EXPECT_NE(thread.get(), std::this_thread::get_id());
}

struct detached_coroutine {
  // NOLINTBEGIN(readability-convert-member-functions-to-static): the compiler calls them on an object.
  struct promise_type {
    detached_coroutine get_return_object() { return {}; }
    std::suspend_never initial_suspend() noexcept { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
  // NOLINTEND(readability-convert-member-functions-to-static)
};

detached_coroutine add_one(hc::future<int> input, hc::promise<int> output) {
  output.set_value(co_await input + 1);
}

TEST(promise, resumes_a_coroutine_and_carries_its_result) {
  hc::promise<int> input;
  hc::promise<int> output;
  const hc::future<int> result = output.get_future();
  add_one(input.get_future(), std::move(output));
  EXPECT_FALSE(result.is_ready());
  input.set_value(6);
  EXPECT_EQ(result.get(), 7);
}

TEST(promise, passes_its_failure_on_and_skips_what_stands_behind_it) {
  const buffer<int> order;
  hc::promise<int> promise;
  const hc::completion_future kernel =
      promise.get_future().then(append_digit, grid_on(new_queue()), order.get(), 1);
  promise.set_exception(cause());
  EXPECT_ERROR(std::logic_error, kernel.get(), "the cause");
  EXPECT_EQ(order[0], 0);
}

TEST(promise, is_broken_by_its_destructor_and_by_assignment) {
  const hc::future<int> dropped = hc::promise<int>().get_future();
  EXPECT_EQ(code_of([&] { dropped.get(); }), std::future_errc::broken_promise);

  hc::promise<> promise;
  const hc::completion_future replaced = promise.get_future().then([] {});
  promise = {};
  EXPECT_EQ(code_of([&] { replaced.get(); }), std::future_errc::broken_promise);
}

TEST(promise, has_the_time_at_which_it_was_set) {
  const hc::accelerator_view queue = queue_on("cpu");
  hc::promise<> promise;
  const hc::completion_future set = promise.get_future();
  const std::uint64_t before = queue.create_marker().get_end_tick();
  promise.set_value();
  EXPECT_GE(set.get_begin_tick(), before);
  EXPECT_EQ(set.duration().count(), 0);
  EXPECT_LE(set.get_end_tick(), queue.create_marker().get_end_tick());
}

TEST(promise, can_be_set_by_a_host_task_but_not_by_a_kernel) {
  const hc::accelerator_view queue = queue_on("cpu");
  const buffer<int> order;
  hc::promise<> promise;
  const hc::completion_future behind =
      promise.get_future().then(append_digit, grid_on(new_queue()), order.get(), 1);
  EXPECT_ERROR(
      hc::runtime_exception,
      hc::parallel_for_each(queue, hc::extent<1>(1), [&](hc::index<1>) { promise.set_value(); }).get(),
      "a promise", "kernel");
  queue.host_task([&] { promise.set_value(); }).get();
  behind.get();
  EXPECT_EQ(order[0], 1);
}

TEST(promise, a_long_chain_of_values_dies_in_constant_stack) {
  const auto owner = std::make_shared<int>();
  hc::completion_future last = hc::completion_future().then([owner] { return owner; });
  last.wait();
  for (int link = 0; link < 100'000; ++link) {
    hc::promise<std::optional<hc::completion_future>> promise;
    promise.set_value(last);
    last = promise.get_future();
  }
  last = {};
  EXPECT_TRUE(eventually([&] { return owner.use_count() == 1; }));
}

TEST(promise, that_is_broken_with_no_future_is_no_failure) {
  const std::string errors = in_new_process({}, [] {
    {
      const hc::promise<int> unused;
    }
    {
      hc::promise<int> abandoned;
      abandoned.get_future();
    }
    EXPECT_NO_THROW(hc::accelerator("host").get_default_view().wait());
  });
  EXPECT_EQ(errors, "");
}

TEST(promise, whose_failure_nobody_observes_is_reported_at_exit) {
  const std::string errors = in_new_process({}, [] {
    hc::promise<>().set_exception(cause());
    hc::promise<>().get_future().then([] {});
  });
  const std::future_error broken(std::future_errc::broken_promise);
  EXPECT_TRUE(mentions(errors, {"never observed: a promise: the cause", broken.what()}));
}

/// Its destructor runs after `exit` has dealt with the pending work.
struct set_too_late {
  hc::promise<> promise;

  ~set_too_late() {
    std::fputs(code_of([&] { promise.set_value(); }) ? "refused " : "ignored ", stderr);
  }
};

TEST(exit, breaks_the_unset_promises_that_work_stands_behind) {
  const std::string errors = in_new_process({}, [] {
    static set_too_late first;
    static hc::promise<> second;
    const hc::accelerator_view queue = new_queue();
    const hc::completion_future never = first.promise.get_future();
    never.then([] { std::fputs("ran ", stderr); });
    queue.create_blocking_marker(hc::when_any(never, never));
    nothing(grid_on(queue));
    queue.create_marker().then([] {});
    hc::completion_future().then([awaited = second.get_future()] {
      if (code_of([&] { awaited.get(); }) == std::future_errc::broken_promise) std::fputs("woken ", stderr);
    });
    hc::deallocate(hc::allocate<int>(1));
  });
  EXPECT_TRUE(errors.starts_with("woken ignored hc: a failure was never observed")) << errors;
  EXPECT_TRUE(mentions(errors, {"a promise that was still unset at exit"}));
}

TEST(exit, lets_pending_work_set_a_promise_however_long_that_takes) {
  const std::string errors = in_new_process({}, [] {
    static hc::promise<> slow;
    static hc::promise<> unset;
    slow.get_future().then([] { std::fputs("ran", stderr); });
    hc::completion_future().then([] {
      // Longer than `exit` would wait if this continuation did not count as running.
      EXPECT_EQ(unset.get_future().wait_for(std::chrono::milliseconds(1500)), std::future_status::timeout);
      slow.set_value();
    });
  });
  EXPECT_EQ(errors, "ran");
}

}  // namespace
}  // namespace test
