#include "support/gate.hpp"

#include <pthread.h>

namespace test {
namespace {

/// Each waits for the next, or for something behind the next. Returns how many were told of the cycle.
int failures_in_ring(std::size_t size, bool is_closed, bool is_indirect) {
  host_gate shut;
  std::vector<hc::completion_future> awaited(size + 1);
  std::vector<hc::future<bool>> ring;
  for (std::size_t at = 0; at < size; ++at) {
    ring.push_back(shut.future().then([&awaited, at] {
      try {
        awaited[at + 1].wait();
      } catch (const hc::runtime_exception& error) {
        EXPECT_TRUE(
            mentions(error.what(), {"cycle of " + std::to_string(awaited.size() - 1) + " continuations"}));
        return true;
      }
      return false;
    }));
    awaited[at] = ring.back();
    if (is_indirect)
      awaited[at] = hc::when_all(ring.back().then([] {}).then_marker(queue_on("cpu"))).then([] {});
  }
  if (is_closed) awaited[size] = awaited[0];
  shut.open();
  EXPECT_TRUE(ends_unaided(hc::when_all(ring)));
  return static_cast<int>(
      std::ranges::count(ring, true, [](const hc::future<bool>& each) { return each.get(); }));
}

TEST(wait_cycle, is_reported_to_one_of_its_continuations_and_the_rest_go_on) {
  for (const std::size_t size : {2, 3, 40}) {
    for (const bool is_indirect : {false, true}) EXPECT_EQ(failures_in_ring(size, true, is_indirect), 1);
  }
}

TEST(wait_cycle, is_not_seen_in_a_line_of_more_waits_than_there_are_threads) {
  for (const bool is_indirect : {false, true}) EXPECT_EQ(failures_in_ring(40, false, is_indirect), 0);
}

TEST(wait_cycle, through_a_returned_future_fails_the_continuation) {
  host_gate shut;
  hc::completion_future later;
  later = shut.future().then([&] { return later; }).then([] {}).then([] {});
  shut.open();
  ASSERT_TRUE(ends_unaided(later));
  EXPECT_ERROR(hc::runtime_exception, later.get(), "returned its own future");
}

TEST(wait_cycle, through_a_join_a_command_or_a_long_chain_is_broken_by_a_waiter) {
  using future = hc::completion_future;
  const std::function<future(const future&)> detours[] = {
      [](const future& own) { return hc::when_all(own, future().then([] {})); },
      [](const future& own) { return own.then_marker(queue_on("cpu")); },
      [](future own) {
        for (int link = 0; link < 100; ++link) own = own.then([] {});
        return own;
      }};
  for (const auto& detour : detours) {
    host_gate shut;
    future own;
    future behind;
    own = shut.future().then([&] { return behind; });
    behind = detour(own);
    shut.open();
    EXPECT_ERROR(hc::runtime_exception, behind.get(), "returned its own future");
    EXPECT_TRUE(own.is_ready());
  }
}

TEST(wait_cycle, of_a_wait_and_a_returned_future_ends_whichever_comes_first) {
  for (const bool waits_first : {false, true}) {
    host_gate shut;
    hc::completion_future waiter;
    hc::completion_future returner;
    if (waits_first) waiter = shut.future().then([&] { returner.get(); });
    returner = shut.future().then([&] { return waiter; });
    if (!waits_first) waiter = shut.future().then([&] { returner.get(); });
    shut.open();
    EXPECT_ERROR(hc::runtime_exception, returner.get(), "continuation");
    waiter.wait();
  }
}

/// The pool may already have a spare thread, so this goes on until none is left.
void wait_on_every_thread() {
  // The last continuation still runs after the refusal, and must end the chain.
  static std::atomic<bool> was_refused = false;
  if (was_refused) return;
  try {
    hc::completion_future().then([] { wait_on_every_thread(); }).get();
  } catch (const hc::runtime_exception&) {
    was_refused = true;
    throw;
  }
}

TEST(waiting_continuation, is_told_when_the_system_has_no_thread_for_its_input) {
  in_new_process({{"HC_THREADS", "1"}}, [] {
    const hc::completion_future waiter = hc::completion_future().then([] {
      pthread_attr_t impossible;
      pthread_attr_init(&impossible);
      pthread_attr_setstacksize(&impossible, std::size_t{1} << 60);
      pthread_setattr_default_np(&impossible);
      wait_on_every_thread();
    });
    EXPECT_ERROR(hc::runtime_exception, waiter.get(), "the system refuses another thread");
  });
}

}  // namespace
}  // namespace test
