// A child of `fork` has none of the runtime's threads, and any lock may be held there for ever. So if hc was
// in use before, the child is locked out: it refuses every operation, and what it drops is left as it is. The
// same goes for a thread whose call of hc was interrupted by a signal handler that calls `exit`.
#pragma once

#include <atomic>

namespace hc::detail {

/// Alone in its cache line, because every launch reads it.
struct alignas(64) fork_state {
  std::atomic<bool> is_in_use = false;
  std::atomic<bool> has_locked_out_thread = false;
  bool is_child = false;  ///< Set while the child has one thread.
};

inline constinit fork_state this_process;
inline constinit thread_local bool this_thread_is_interrupted = false;

/// Whether this process was forked from one that had used hc.
inline bool is_forked_child() noexcept { return this_process.is_child; }

inline bool is_locked_out() noexcept {
  return this_process.has_locked_out_thread.load(std::memory_order_relaxed) &&
         (is_forked_child() || this_thread_is_interrupted);
}

inline void lock_out_interrupted_thread() noexcept {
  this_thread_is_interrupted = true;
  this_process.has_locked_out_thread.store(true);
}

[[noreturn]] void throw_locked_out(const char* operation);

inline void refuse_if_locked_out(const char* operation) {
  if (is_locked_out()) [[unlikely]]
    throw_locked_out(operation);
}

/// Comes before the first lock or thread of anything that may be the process's first use of hc.
inline void begin_use(const char* operation) {
  refuse_if_locked_out(operation);
  if (!this_process.is_in_use.load(std::memory_order_relaxed)) this_process.is_in_use.store(true);
}

}  // namespace hc::detail
