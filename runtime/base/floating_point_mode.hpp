// The part of a thread's floating-point environment that changes results.
#pragma once

#include <cfenv>
#include <cstring>

namespace hc::detail {

/// The rounding direction, flush-to-zero and the enabled traps. The exception flags are no part of it.
class floating_point_mode {
 public:
  static floating_point_mode of_this_thread() noexcept {
    floating_point_mode current;
    fegetmode(&current.mode_);
#if defined(__x86_64__)
    // The flags share a register with the mode, and would make equal modes look different.
    current.mode_.__mxcsr &= ~0x3FU;
#endif
    return current;
  }

  /// Gives it to the calling thread or fiber, and returns the mode that it had.
  floating_point_mode install() const noexcept {  // NOLINT(modernize-use-nodiscard)
    const floating_point_mode previous = of_this_thread();
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the C library gives no other comparison.
    if (std::memcmp(&mode_, &previous.mode_, sizeof mode_) != 0) [[unlikely]] {
      // On x87, enabling a trap whose flag is already set would trigger it.
      std::feclearexcept(FE_ALL_EXCEPT);
      fesetmode(&mode_);
    }
    return previous;
  }

 private:
  femode_t mode_ = {};
};

}  // namespace hc::detail
