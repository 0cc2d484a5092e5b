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
#if defined(__x86_64__)
    unsigned short x87 = 0;  // NOLINT(misc-const-correctness): the assembly writes it.
    unsigned sse = 0;        // NOLINT(misc-const-correctness)
    asm volatile("fnstcw %0\n\tstmxcsr %1" : "=m"(x87), "=m"(sse));
    current.mode_.__control_word = x87;
    // The flags share a register with the mode, and would make equal modes look different.
    current.mode_.__mxcsr = sse & ~sse_flags;
#else
    fegetmode(&current.mode_);
#endif
    return current;
  }

  /// Whether the calling thread has this mode. On x86-64 it makes no call, and reads the registers through
  /// `scratch`, because a local variable would keep clang from making the caller's tail calls.
  bool is_installed([[maybe_unused]] femode_t& scratch) const noexcept {
#if defined(__x86_64__)
    asm volatile("fnstcw %0\n\tstmxcsr %1" : "=m"(scratch.__control_word), "=m"(scratch.__mxcsr));
    return scratch.__control_word == mode_.__control_word && (scratch.__mxcsr & ~sse_flags) == mode_.__mxcsr;
#elif defined(__aarch64__)
    unsigned long control = 0;  // NOLINT(misc-const-correctness): the assembly writes it.
    asm volatile("mrs %0, fpcr" : "=r"(control));
    return static_cast<femode_t>(control) == mode_;
#else
    scratch = of_this_thread().mode_;
    return std::memcmp(&mode_, &scratch, sizeof mode_) == 0;
#endif
  }

  /// Gives it to the calling thread or fiber, and returns the mode that it had.
  floating_point_mode install() const noexcept {  // NOLINT(modernize-use-nodiscard)
    const floating_point_mode previous = of_this_thread();
    if (!equals(previous)) [[unlikely]] {
      // On x87, enabling a trap whose flag is already set would trigger it.
      std::feclearexcept(FE_ALL_EXCEPT);
      fesetmode(&mode_);
    }
    return previous;
  }

  bool equals(const floating_point_mode& other) const noexcept {
#if defined(__x86_64__)
    return mode_.__control_word == other.mode_.__control_word && mode_.__mxcsr == other.mode_.__mxcsr;
#else
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the C library gives no other comparison.
    return std::memcmp(&mode_, &other.mode_, sizeof mode_) == 0;
#endif
  }

 private:
  [[maybe_unused]] static constexpr unsigned sse_flags = 0x3F;

  femode_t mode_ = {};
};

}  // namespace hc::detail
