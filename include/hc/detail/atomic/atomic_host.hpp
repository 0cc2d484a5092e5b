// Atomics on a CPU.
#pragma once

#include <hc/detail/atomic/atomic_operation.hpp>

namespace hc::detail {

/// A fence that ThreadSanitizer understands.
HC_API void sanitizer_fence(std::memory_order order) noexcept;

/// Items may share group memory through it, so `cpu_entry` must not find them independent.
inline void note_order(std::memory_order order) {
  if (order != std::memory_order_relaxed) asm volatile("" : : : "memory");
}

template <scope Scope>
struct atomics {
  /// The items of a group take turns on one thread, so they need no lock prefix. Volatile accesses keep the
  /// compiler from vectorising the update, which would lose counts.
#ifdef HC_DETAIL_THREAD_SANITIZER
  static constexpr bool is_one_thread = false;
#else
  static constexpr bool is_one_thread = Scope == scope::group;
#endif

  template <atomic_operation Operation, class T>
  static constexpr bool has =
      is_one_thread || Operation == atomic_operation::exchange ||
      (std::integral<T> && Operation != atomic_operation::min && Operation != atomic_operation::max);

  template <class T>
  static T load(T* object, std::memory_order order) {
    note_order(order);
    if constexpr (is_one_thread) return *static_cast<volatile T*>(object);
    T value;
    __atomic_load(object, &value, static_cast<int>(order));
    return value;
  }

  template <class T>
  static void store(T* object, T value, std::memory_order order) {
    note_order(order);
    if constexpr (is_one_thread) {
      *static_cast<volatile T*>(object) = value;
    } else {
      __atomic_store(object, &value, static_cast<int>(order));
    }
  }

  template <class T>
  static bool compare_exchange(T* object, T& expected, T desired, std::memory_order order) {
    note_order(order);
    if constexpr (is_one_thread) {
      const T stored = load(object, order);
      const bool is_equal = detail::same_bits<word_of<T>>(stored) == detail::same_bits<word_of<T>>(expected);
      if (is_equal) store(object, desired, order);
      expected = stored;
      return is_equal;
    } else {
      return __atomic_compare_exchange(object, &expected, &desired, false, static_cast<int>(order),
                                       static_cast<int>(without_release(order)));
    }
  }

  template <atomic_operation Operation, class T>
  static T fetch(T* object, T operand, std::memory_order order) {
    note_order(order);
    using enum atomic_operation;
    if constexpr (is_one_thread) {
      const T stored = load(object, order);
      store(object, detail::combine<Operation>(stored, operand), order);
      return stored;
    } else if constexpr (Operation == exchange) {
      T stored;
      __atomic_exchange(object, &operand, &stored, static_cast<int>(order));
      return stored;
    } else if constexpr (Operation == add) {
      return __atomic_fetch_add(object, operand, static_cast<int>(order));
    } else if constexpr (Operation == bit_and) {
      return __atomic_fetch_and(object, operand, static_cast<int>(order));
    } else if constexpr (Operation == bit_or) {
      return __atomic_fetch_or(object, operand, static_cast<int>(order));
    } else {
      return __atomic_fetch_xor(object, operand, static_cast<int>(order));
    }
  }

  static void fence(std::memory_order order) {
    note_order(order);
#ifdef HC_DETAIL_THREAD_SANITIZER
    sanitizer_fence(order);
#else
    if constexpr (!is_one_thread) __atomic_thread_fence(static_cast<int>(order));
#endif
  }
};

}  // namespace hc::detail
