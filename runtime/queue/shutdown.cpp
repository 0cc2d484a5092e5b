#include "queue/shutdown.hpp"

#include "base/atomic.hpp"
#include "base/exit_state.hpp"
#include "base/fork.hpp"
#include "base/thread_context.hpp"
#include "base/user_code.hpp"
#include "future/promise.hpp"
#include "profile/profiler.hpp"
#include "queue/pending_work.hpp"

#include <unistd.h>
#include <unwind.h>

#include <cstdio>
#include <cstdlib>
#include <thread>

// The linker puts the first two at the start of this binary and at the end of its code. A static libhc shares
// that binary with the program, so it has a section of its own, which the other two enclose.
// NOLINTBEGIN(clang-diagnostic-reserved-*)
extern "C" __attribute__((visibility("hidden"))) const char __ehdr_start;
extern "C" __attribute__((visibility("hidden"))) const char __etext;
extern "C" __attribute__((visibility("hidden"), weak)) const char __start_hc_runtime_code;
extern "C" __attribute__((visibility("hidden"), weak)) const char __stop_hc_runtime_code;
// NOLINTEND(clang-diagnostic-reserved-*)

namespace hc::detail {
namespace {

atomic<bool> has_given_up = false;  ///< On a drain, which the later handlers must not begin again.

struct interruption {
  bool is_in_handler = false;
  bool is_in_library = false;  ///< The signal has interrupted a function of this library.
};

bool is_library_code(std::uintptr_t code) noexcept {
  const bool is_static = &__start_hc_runtime_code != nullptr;
  return code >= reinterpret_cast<std::uintptr_t>(is_static ? &__start_hc_runtime_code : &__ehdr_start) &&
         code < reinterpret_cast<std::uintptr_t>(is_static ? &__stop_hc_runtime_code : &__etext);
}

/// Looks for a signal on the calling thread's stack.
interruption find_interruption() noexcept {
  interruption state;
  const auto look = [](_Unwind_Context* frame, void* erased) {
    interruption& so_far = *static_cast<interruption*>(erased);
    int was_interrupted = 0;
    const std::uintptr_t code = _Unwind_GetIPInfo(frame, &was_interrupted);
    so_far.is_in_handler = so_far.is_in_handler || was_interrupted != 0;
    so_far.is_in_library = so_far.is_in_handler && is_library_code(code);
    return so_far.is_in_library ? _URC_END_OF_STACK : _URC_NO_REASON;
  };
  _Unwind_Backtrace(look, &state);
  return state;
}

/// The handler has interrupted the thread that might have told a loop to stop, so this wait has a limit.
bool drain_in_signal_handler() {
  if (pending_work::drain({.helps = false, .deadline = now() + 2000 * millisecond})) return true;
  std::fputs("hc: exit from a signal handler has dropped the work that was still pending after 2 s\n",
             stderr);
  return false;
}

/// Leaves no work running that could use what the static destructors free. Returns whether it has drained.
bool drain_or_stop() noexcept {
  if (!this_process.is_in_use.load()) return true;
  try {
    if (!has_given_up.load() && can_drain()) {
      if (!find_interruption().is_in_handler) {
        drain_and_break_promises();
        return true;
      }
      if (drain_in_signal_handler()) return true;
      has_given_up.store(true);
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "hc: exit could not wait for the pending work: %s\n", error.what());
  }
  user_code_scope::stop_other_threads();
  return false;
}

void on_exit() {
  static constinit std::atomic<bool> has_run = false;
  if (is_forked_child() || has_run.load()) return;
  mark_exited(drain_or_stop());
  has_run.store(true);
  if (!is_locked_out()) profile::finish();
}

/// The main thread's locals die before any static object, which pending work may still use.
struct early_drain {
  early_drain() = default;
  early_drain(const early_drain&) = delete;
  early_drain& operator=(const early_drain&) = delete;
  ~early_drain() { drain_or_stop(); }
};

/// For a program whose main thread never uses hc.
__attribute__((constructor)) void drain_early_in_any_case() {
  if (gettid() == getpid()) thread_local const early_drain from_the_start;
}

}  // namespace

bool can_drain() noexcept {
  if (is_locked_out() || this_thread_views.in_kernel) return false;
  if (!this_thread_context.is_asleep.load() && find_interruption().is_in_library)
    lock_out_interrupted_thread();
  return !is_locked_out() && this_thread_context.continuation == nullptr &&
         !this_thread_context.in_bookkeeping;
}

bool drain_all_queues() {
  int blocked_checks = 0;
  const auto has_been_blocked_for_a_second = [&] {
    blocked_checks = pending_work::blocking_promises().empty() ? 0 : blocked_checks + 1;
    return blocked_checks == 10;
  };
  return pending_work::drain(
      {.check_interval = 100 * millisecond, .gives_up = has_been_blocked_for_a_second});
}

void drain_and_break_promises() {
  while (!drain_all_queues()) {
    for (const ref<node>& unset : pending_work::blocking_promises())
      static_cast<promise_state&>(*unset).break_at_exit();
  }
}

void drain_at_exit() {
  std::atexit(on_exit);
  if (gettid() == getpid()) thread_local const early_drain on_main_thread;
}

}  // namespace hc::detail
