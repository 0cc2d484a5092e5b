// Waits for the binding of an interpreter.
#include "base/interpreter_lock.hpp"
#include "base/thread_context.hpp"
#include "future/access.hpp"
#include "future/recorder.hpp"
#include "queue/registry.hpp"
#include "queue/shutdown.hpp"

#include <hc/detail/abi/interpreter.hpp>

namespace hc::detail {
namespace {

wait_options until(bool (*is_interrupted)()) {
  return {.check_interval = 50 * millisecond, .gives_up = is_interrupted};
}

}  // namespace

void release_in_waits(const interpreter_lock& lock) noexcept {
  interpreter_release::installed.store(&lock, std::memory_order_release);
}

bool wait_unless(const completion_future& future, bool (*is_interrupted)()) {
  refuse_inside_kernel("a wait");
  refuse_if_recorded(future, "wait()");
  return !future.valid() || access::node_of(future)->wait(until(is_interrupted));
}

bool wait_unless(const accelerator_view& queue, bool (*is_interrupted)()) {
  refuse_inside_kernel("a wait");
  // The queue's own `wait` has rules for these two.
  if (this_thread_context.continuation != nullptr || recorder::current() != nullptr) return true;
  return queue_snapshot(queue_of(queue)).wait(until(is_interrupted));
}

void finish_pending_work() {
  if (!this_process.is_in_use.load() || !can_drain()) return;
  const interpreter_release others_run;
  drain_and_break_promises();
}

}  // namespace hc::detail
