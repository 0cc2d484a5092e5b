#include "core/shutdown.hpp"

#include "core/queue.hpp"
#include "core/thread_context.hpp"
#include "profile/profiler.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <thread>

namespace hc::detail {
namespace {

std::atomic<bool> exiting = false;
std::atomic<int> driver_calls = 0;
std::atomic<pid_t> runtime_process = 0;

/// Continuations may submit more, so it goes round until it finds nothing.
void drain_all_queues() {
  for (bool found_work = true; found_work;) {
    found_work = false;
    for (const ref<queue>& each : queue::all()) {
      queue_snapshot earlier(*each);
      while (const ref<node> unfinished = earlier.next_unfinished()) {
        unfinished->wait();
        found_work = true;
      }
    }
  }
}

void on_exit() {
  // A forked child has none of the threads, and the profile is its parent's.
  if (getpid() != runtime_process.load() || exiting.load()) return;
  const bool would_wait_for_itself =
      this_thread_context.in_kernel || this_thread_context.continuation != nullptr;
  if (!would_wait_for_itself) drain_all_queues();
  exiting.store(true);
  while (!would_wait_for_itself && driver_calls.load() != 0) std::this_thread::yield();
  profile::finish();
}

}  // namespace

void drain_at_exit() {
  runtime_process.store(getpid());
  std::atexit(on_exit);
}

void unless_exiting(const std::function<void()>& give_back) noexcept {
  driver_calls.fetch_add(1);
  if (!exiting.load()) give_back();
  driver_calls.fetch_sub(1);
}

}  // namespace hc::detail
