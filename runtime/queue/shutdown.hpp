// Leaving the process with work pending.
#pragma once

#include <functional>

namespace hc::detail {

/// Makes `exit` finish all pending work and write the profile, ahead of every exit handler that is registered
/// already. Call it again after a driver has registered its own.
void drain_at_exit();

/// Whether the calling thread can wait for all pending work. It cannot inside that work, in a forked child,
/// or in a signal handler that has interrupted a call of hc. That last thread is locked out from then on.
bool can_drain() noexcept;

/// Waits until no work is pending. Call it only if `can_drain`.
void drain_all_queues();

/// Whether that drain has passed, or the thread is locked out: nothing runs any more.
bool has_exited() noexcept;

/// While one lives, `exit` does not go on to unload the drivers.
class driver_call {
 public:
  driver_call() noexcept;
  driver_call(const driver_call&) = delete;
  driver_call& operator=(const driver_call&) = delete;
  ~driver_call();
};

/// Gives a handle back to a driver, unless that drain has passed: the driver may be gone by then.
void unless_exiting(const std::function<void()>& give_back) noexcept;

}  // namespace hc::detail
