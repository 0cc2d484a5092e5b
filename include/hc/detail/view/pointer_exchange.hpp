// Lets a CPU's loop give a kernel's writable views pointers that the compiler knows more about.
#pragma once

#include <concepts>
#include <type_traits>

namespace hc::detail {

/// Clang would move accesses to restrict memory across a call that takes a lock, and GCC does not.
#if defined(__clang__)
inline constexpr bool exchanges_pointers = false;
#else
inline constexpr bool exchanges_pointers = true;
#endif

inline constexpr int most_exchanged_pointers = 12;

/// A store of a byte could change the exchange for all that the compiler knows. A kernel that copies such a
/// view would then keep the swap in its loop.
template <class T>
inline constexpr bool exchanges_pointer_of = exchanges_pointers && !std::is_const_v<T> && sizeof(T) > 1;

/// While a kernel is stripped, each writable view uses the next of these slots, if any is left. One copy of
/// the kernel puts its pointers there, and a second one takes them back in the same order.
struct pointer_exchange {
  int left = 0;
  bool is_collecting = false;
  void* pointers[most_exchanged_pointers] = {};

  template <std::same_as<void*>... Pointers>
  __attribute__((always_inline)) void offer(Pointers... offered) noexcept {
    left = 0;
    is_collecting = false;
    ((pointers[left++] = offered), ...);
  }

  /// Overwrites what `offer` stored, so that the compiler drops those stores and no pointer escapes.
  template <std::same_as<void*>... Pointers>
  __attribute__((always_inline)) void withdraw(Pointers... /*offered*/) noexcept {
    offer(Pointers()...);
    left = 0;
  }

  /// The pointer that a view has from now on.
  __attribute__((always_inline)) void* swap(void* own) noexcept {
    if (left == 0) return own;
    void*& slot = pointers[--left];
    if (is_collecting) slot = own;
    return slot;
  }

  /// True if a user's copy constructor has copied one view twice. The runtime cannot see that.
  bool has_duplicates() const noexcept {
    for (int a = 0; a < most_exchanged_pointers; ++a) {
      for (int b = 0; b < a; ++b) {
        if (pointers[a] != nullptr && pointers[a] == pointers[b]) return true;
      }
    }
    return false;
  }
};

inline constinit thread_local pointer_exchange this_thread_exchange;

}  // namespace hc::detail
