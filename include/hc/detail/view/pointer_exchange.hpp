// Lets a CPU's loop give a kernel's writable views pointers that the compiler knows more about.
#pragma once

#include <concepts>
#include <type_traits>

namespace hc::detail {

inline constexpr int most_exchanged_pointers = 12;

/// A store of a byte could change the exchange for all that the compiler knows. A kernel that copies such a
/// view would then keep the swap in its loop.
template <class T>
inline constexpr bool exchanges_pointer = !std::is_const_v<T> && sizeof(T) > 1;

/// While a kernel is stripped, each writable view swaps its pointer with the next of these, if any is left.
/// One copy of the kernel thus collects the pointers, and a second one takes them back in the same order.
struct pointer_exchange {
  int left = 0;
  void* pointers[most_exchanged_pointers] = {};

  template <std::same_as<void*>... Pointers>
  __attribute__((always_inline)) void offer(Pointers... offered) noexcept {
    left = 0;
    ((pointers[left++] = offered), ...);
  }

  /// Overwrites what `offer` stored, so that the compiler drops those stores and no pointer escapes.
  template <std::same_as<void*>... Pointers>
  __attribute__((always_inline)) void withdraw(Pointers... /*offered*/) noexcept {
    offer(Pointers()...);
    left = 0;
  }

  __attribute__((always_inline)) void* swap(void* own) noexcept {
    if (left == 0) return own;
    void* const other = pointers[--left];
    pointers[left] = own;
    return other;
  }
};

inline constinit thread_local pointer_exchange this_thread_exchange;

}  // namespace hc::detail
