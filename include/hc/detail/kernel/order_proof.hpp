// Asks the compiler whether a kernel's loop has an ordered atomic or a call that it cannot see into.
#pragma once

#include <cstdint>

namespace hc::detail {

/// Has a type of its own, so that to the optimiser none of a kernel's plain stores changes it.
enum class order_mark : std::uint32_t { unset, set };

/// GCC assumes that every call may write a variable that is marked `used`.
__attribute__((used)) static thread_local order_mark this_thread_order_mark = order_mark::unset;

/// Sets a mark that nothing changes. The compiler loses track of its value at a call or an ordered atomic.
class order_proof {
 public:
  __attribute__((always_inline)) order_proof() noexcept {
#if defined(__clang__)
    // Clang takes a function that works only on its arguments to change nothing else, even with an ordered
    // atomic. So the mark must look as if it could be any of them.
    auto address = reinterpret_cast<std::uintptr_t>(mark_);
    asm("" : "+r"(address));
    mark_ = reinterpret_cast<order_mark*>(address);  // NOLINT(performance-no-int-to-ptr)
#endif
    *mark_ = order_mark::set;
  }

  /// It can err only towards false, as it does without optimisation.
  __attribute__((always_inline)) bool is_unordered() const noexcept {
    return __builtin_constant_p(*mark_) != 0;
  }

 private:
  order_mark* mark_ = &this_thread_order_mark;
};

}  // namespace hc::detail
