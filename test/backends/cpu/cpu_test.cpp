#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"

#include <sched.h>

#include <array>
#include <atomic>
#include <latch>
#include <memory>
#include <stdexcept>
#include <thread>

namespace test {
namespace {

// These kernels do what only a host can, so the file is compiled for the CPU alone.

constexpr const char* host_accelerators[] = {"cpu", "checked"};

TEST(host_kernel, an_exception_fails_the_future_and_the_queue_goes_on) {
  for (const char* const name : host_accelerators) {
    const hc::accelerator_view queue = queue_on(name);
    const hc::completion_future failed =
        hc::parallel_for_each(queue, hc::extent<1>(1000), [](hc::index<1> i) {
          if (i[0] % 100 == 7) throw std::domain_error("bad item");
        });
    const hc::completion_future dependent = failed.then_marker(queue_on(name));
    EXPECT_NO_THROW(nothing(grid_on(queue, 1000)).get());
    EXPECT_ERROR(std::domain_error, dependent.get(), "bad item");
  }
}

TEST(host_kernel, may_not_wait_launch_or_allocate) {
  for (const char* const name : host_accelerators) {
    const hc::accelerator_view queue = queue_on(name);
    const hc::completion_future ready = queue.create_marker();
    const std::function<void()> forbidden[] = {
        [&] { ready.wait(); },      [&] { ready.wait_for(std::chrono::seconds(1)); },
        [&] { queue.wait(); },      [&] { nothing(grid_on(queue)); },
        [&] { ready.then([] {}); }, [] { static_cast<void>(hc::allocate<int>(1)); },
    };
    for (const std::function<void()>& action : forbidden) {
      const auto kernel = [&](hc::index<1> /*i*/) { action(); };
      EXPECT_ERROR(hc::runtime_exception, hc::parallel_for_each(queue, hc::extent<1>(1), kernel).get(),
                   "inside a kernel");
    }
  }
}

TEST(host_kernel, captures_die_before_the_future_is_ready_or_the_call_throws) {
  const auto witness = std::make_shared<int>();
  for (const char* const name : host_accelerators) {
    const hc::completion_future launched =
        hc::parallel_for_each(queue_on(name), hc::extent<1>(99), [witness](hc::index<1>) {});
    launched.wait();
    EXPECT_EQ(witness.use_count(), 1);
  }
  const auto too_large = [witness, padding = std::array<char, 5000>{}](hc::index<1>) {
    static_cast<void>(padding);
  };
  EXPECT_THROW(hc::parallel_for_each(queue_on("checked"), hc::extent<1>(1), too_large),
               hc::unsupported_feature);
  EXPECT_EQ(witness.use_count(), 2);
}

TEST(cpu_pool, runs_a_kernel_on_all_its_threads_with_or_without_a_waiter) {
  for (const bool has_waiter : {false, true}) {
    in_new_process({{"HC_THREADS", "4"}}, [&] {
      std::latch all_running(4);
      const hc::completion_future launched = hc::parallel_for_each(
          queue_on("cpu"), hc::extent<1>(4), [&](hc::index<1>) { all_running.arrive_and_wait(); });
      if (has_waiter) launched.wait();
      EXPECT_TRUE(ends_unaided(launched));
    });
  }
}

TEST(cpu_pool, never_runs_a_kernel_on_more_threads_than_its_size) {
  for (const int threads : {1, 2}) {
    in_new_process({{"HC_THREADS", std::to_string(threads)}}, [&] {
      std::atomic<int> running = 0;
      std::atomic<bool> exceeded = false;
      const hc::completion_future launched =
          hc::parallel_for_each(queue_on("cpu"), hc::extent<1>(20000), [&](hc::index<1>) {
            if (++running > threads) exceeded = true;
            std::this_thread::yield();
            --running;
          });
      const std::jthread second_waiter([&] { launched.wait(); });
      launched.wait();
      EXPECT_FALSE(exceeded);
    });
  }
}

TEST(cpu_pool, a_waiter_helps_with_prerequisites) {
  in_new_process({{"HC_THREADS", "2"}}, [] {
    // A pool thread may win any one race for the item, but not all of them.
    EXPECT_TRUE(eventually([] {
      std::atomic<bool> helped = false;
      const hc::completion_future kernel = hc::parallel_for_each(
          queue_on("cpu"), hc::extent<1>(1), [&helped, waiter = std::this_thread::get_id()](hc::index<1>) {
            helped = std::this_thread::get_id() == waiter;
          });
      hc::when_all(kernel.then([] {})).then_marker(queue_on("cpu")).wait();
      return helped.load();
    }));
  });
}

TEST(cpu_pool, a_waiter_takes_nothing_but_prerequisites) {
  const hc::accelerator_view queue = queue_on("cpu");
  const hc::accelerator_view other = queue_on("cpu");
  for (int round = 0; round < 50; ++round) {
    const gate shut;
    const hc::completion_future awaited = nothing(grid_on(queue, 64));
    shut.block(queue, 64);
    shut.block(other, 64);
    awaited.wait();
    EXPECT_FALSE(queue.create_marker().is_ready());
    shut.open();
    other.wait();
  }
}

TEST(cpu_stream, skips_a_queued_command_whose_input_failed) {
  const hc::accelerator_view queue = queue_on("cpu");
  const buffer<int> counter;
  const gate shut;
  shut.block(queue);
  const hc::completion_future dependent = hc::parallel_for_each(queue, hc::extent<1>(1), [](hc::index<1>) {
                                            throw std::domain_error("bad item");
                                          }).then(count_items, grid_on(queue), counter.get());
  shut.open();
  EXPECT_THROW(dependent.get(), std::domain_error);
  EXPECT_EQ(counter[0], 0);
}

}  // namespace
}  // namespace test
