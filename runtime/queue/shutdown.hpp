// Leaving the process with work pending.
#pragma once

namespace hc::detail {

/// Makes `exit` finish all pending work and write the profile, ahead of every exit handler that is registered
/// already. Call it again after a driver has registered its own.
void drain_at_exit();

/// Whether the calling thread can wait for all pending work. It cannot inside that work, in a forked child,
/// or in a signal handler that has interrupted a call of hc. That last thread is locked out from then on.
bool can_drain() noexcept;

/// Waits until no work is pending. False if all that is left has stood behind unset promises for a second.
/// Call it only if `can_drain`.
bool drain_all_queues();

/// Goes on until nothing is pending. A promise that is static or leaked may never be set, so it breaks those.
void drain_and_break_promises();

}  // namespace hc::detail
