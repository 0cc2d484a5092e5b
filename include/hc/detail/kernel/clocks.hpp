// Counters that a kernel can read.
#pragma once

#include <hc/detail/platform.hpp>

#include <chrono>
#include <cstdint>

namespace hc::detail {

/// Nanoseconds on the timeline of a future's ticks.
inline std::uint64_t host_ticks() {
  const std::chrono::nanoseconds now = std::chrono::steady_clock::now().time_since_epoch();
  return static_cast<std::uint64_t>(now.count());
}

/// Rises at a constant rate, which is the accelerator's own.
HC_FN inline std::uint64_t steady_ticks() {
#if !HC_DETAIL_DEVICE_PASS
  return host_ticks();
#elif defined(__HIP__)
  return static_cast<std::uint64_t>(wall_clock64());
#else
  std::uint64_t now = 0;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now));
  return now;
#endif
}

/// The cycles of a GPU's compute unit. A CPU gives nanoseconds.
HC_FN inline std::uint64_t cycle_ticks() {
#if HC_DETAIL_DEVICE_PASS
  return static_cast<std::uint64_t>(clock64());
#else
  return host_ticks();
#endif
}

}  // namespace hc::detail
