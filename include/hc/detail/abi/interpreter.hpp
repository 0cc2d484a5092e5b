// What the binding of an interpreter with a global lock, such as Python's, needs of the runtime.
#pragma once

#include <hc/accelerator_view.hpp>
#include <hc/completion_future.hpp>
#include <hc/detail/platform.hpp>

namespace hc::detail {

struct interpreter_lock {
  /// Returns null if the calling thread does not hold the lock.
  void* (*release)() noexcept;

  /// Takes what `release` has returned, unless that was null.
  void (*reacquire)(void* state);
};

/// From now on every wait releases that lock. The functions must stay loaded, and `lock` alive.
HC_API void release_in_waits(const interpreter_lock& lock) noexcept;

/// @{ They wait and help, but report no failure. Between commands they call `is_interrupted` every 50 ms, and
/// return false once it says so.
HC_API bool wait_unless(const completion_future& future, bool (*is_interrupted)());
HC_API bool wait_unless(const accelerator_view& queue, bool (*is_interrupted)());
/// @}

/// Ends the pending work as `exit` would, for an interpreter that shuts down before it.
HC_API void finish_pending_work();

}  // namespace hc::detail
