// Lets a library whose operations advance only while it is polled, such as MPI, use the pool's idle time.
#pragma once

#include "base/atomic.hpp"

#include <hc/detail/platform.hpp>

namespace hc::detail {

/// A process has at most one, which is never destroyed.
class HC_API idle_poller {
 public:
  /// For a thread that has nothing to do, and holds no lock. The work that it waits for may stand behind an
  /// operation.
  static void poll_if_installed() noexcept {
    if (idle_poller* const found = installed_.load()) found->poll_while_idle();
  }

 protected:
  ~idle_poller() = default;
  void install() noexcept { installed_.store(this); }

 private:
  virtual void poll_while_idle() noexcept = 0;

  static inline constinit atomic<idle_poller*> installed_ = nullptr;
};

}  // namespace hc::detail
