// What the drivers need to know about the end of the process.
#pragma once

#include <functional>

namespace hc::detail {

/// Whether `exit` has finished the pending work, or the thread is locked out. Nothing runs any more then.
bool has_exited() noexcept;

/// Makes `has_exited` true. If `awaits_drivers`, it returns only when no `driver_call` is left.
void mark_exited(bool awaits_drivers) noexcept;

/// While one lives, `exit` does not go on to unload the drivers.
class driver_call {
 public:
  driver_call() noexcept;
  driver_call(const driver_call&) = delete;
  driver_call& operator=(const driver_call&) = delete;
  ~driver_call();
};

/// Gives a handle back to a driver, unless `has_exited`: the driver may be gone by then.
void unless_exiting(const std::function<void()>& give_back) noexcept;

}  // namespace hc::detail
