// Busy waiting, for waits far shorter than a sleep.
#pragma once

#include "base/atomic.hpp"
#include "base/os.hpp"

#include <sched.h>

namespace hc::detail {

inline constexpr std::size_t cache_line = 64;

inline void relax_core() noexcept {
#if defined(__x86_64__) || defined(__i386__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

/// Paces a polling loop for a limited time. It yields now and then, since the thread being waited for may
/// need this very core.
class spinner {
 public:
  explicit spinner(ticks budget) noexcept : budget_(budget) {}

  /// Pauses once. False when the budget is spent.
  bool pause() noexcept {
    relax_core();
    if (++pauses_ % pauses_per_yield != 0) return true;
    sched_yield();
    const ticks time = now();
    if (pauses_ == pauses_per_yield) started_ = time;
    return time - started_ < budget_;
  }

  void restart() noexcept { pauses_ = 0; }

 private:
  static constexpr unsigned pauses_per_yield = 256;

  ticks budget_;
  ticks started_ = 0;
  unsigned pauses_ = 0;
};

/// Guards short work that neither blocks nor calls user code.
class spin_lock {
 public:
  void lock() noexcept {
    spinner pace(forever);
    while (locked_.exchange(true, std::memory_order_acquire)) {
      while (locked_.load(std::memory_order_relaxed)) pace.pause();
    }
  }
  bool try_lock() noexcept { return !locked_.exchange(true, std::memory_order_acquire); }
  void unlock() noexcept { locked_.store(false, std::memory_order_release); }

 private:
  atomic<bool> locked_ = false;
};

}  // namespace hc::detail
