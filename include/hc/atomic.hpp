// Atomic operations with a scope.
#pragma once

#include <hc/detail/atomic/atomic_operation.hpp>
#include <hc/detail/atomic/atomics.hpp>
#include <hc/detail/platform.hpp>
#include <hc/scope.hpp>

#include <atomic>
#include <cstddef>

namespace hc {

/// `std::atomic_ref` for kernels and the host, with a scope, and with `fetch_min` and `fetch_max`. `T` is a
/// 32- or 64-bit integer, `float` or `double`. Orders default to `seq_cst`; a counter needs only `relaxed`.
template <detail::atomic_value T, scope Scope = scope::system>
class atomic_ref {
  using machine = detail::atomics<Scope>;
  using operation = detail::atomic_operation;
  using order = std::memory_order;
  static constexpr order strictest = std::memory_order_seq_cst;

 public:
  /// @{ As in `std::atomic_ref`.
  using value_type = T;
  using difference_type = T;
  static constexpr bool is_always_lock_free = true;
  static constexpr std::size_t required_alignment = sizeof(T);
  /// @}

  /// @{ It refers to `object`, as its copies do, and is never rebound.
  HC_FN explicit atomic_ref(T& object) noexcept : object_(&object) {}
  atomic_ref(const atomic_ref&) = default;
  atomic_ref& operator=(const atomic_ref&) = delete;
  /// @}

  /// Always true.
  HC_FN bool is_lock_free() const noexcept { return true; }

  /// @{ One atomic access each. `exchange` returns the value before.
  HC_FN T load(order how = strictest) const noexcept { return machine::load(object_, how); }
  HC_FN void store(T value, order how = strictest) const noexcept { machine::store(object_, value, how); }
  HC_FN T exchange(T value, order how = strictest) const noexcept {
    return fetch<operation::exchange>(value, how);
  }
  /// @}

  /// @{ These compare bits. On failure `expected` takes the value that was found.
  HC_FN bool compare_exchange_strong(T& expected, T desired, order how = strictest) const noexcept {
    return machine::compare_exchange(object_, expected, desired, how);
  }
  HC_FN bool compare_exchange_strong(T& expected, T desired, order success, order failure) const noexcept {
    return compare_exchange_strong(expected, desired, detail::covering(success, failure));
  }
  HC_FN bool compare_exchange_weak(T& expected, T desired, order how = strictest) const noexcept {
    return compare_exchange_strong(expected, desired, how);
  }
  HC_FN bool compare_exchange_weak(T& expected, T desired, order success, order failure) const noexcept {
    return compare_exchange_strong(expected, desired, success, failure);
  }
  /// @}

  /// @{ These return the value before. Integers wrap. A minimum or maximum prefers a number to a NaN.
  HC_FN T fetch_add(T operand, order how = strictest) const noexcept {
    return fetch<operation::add>(operand, how);
  }
  HC_FN T fetch_sub(T operand, order how = strictest) const noexcept {
    return fetch_add(negated(operand), how);
  }
  HC_FN T fetch_min(T operand, order how = strictest) const noexcept {
    return fetch<operation::min>(operand, how);
  }
  HC_FN T fetch_max(T operand, order how = strictest) const noexcept {
    return fetch<operation::max>(operand, how);
  }

  template <detail::atomic_integer = T>
  HC_FN T fetch_and(T operand, order how = strictest) const noexcept {
    return fetch<operation::bit_and>(operand, how);
  }
  template <detail::atomic_integer = T>
  HC_FN T fetch_or(T operand, order how = strictest) const noexcept {
    return fetch<operation::bit_or>(operand, how);
  }
  template <detail::atomic_integer = T>
  HC_FN T fetch_xor(T operand, order how = strictest) const noexcept {
    return fetch<operation::bit_xor>(operand, how);
  }
  /// @}

  /// `load()`.
  HC_FN operator T() const noexcept { return load(); }

  /// @{ These are `seq_cst`. All but the postfix forms return the value after, as the standard's do.
  HC_FN T operator=(T value) const noexcept {  // NOLINT(misc-unconventional-assign-operator)
    store(value);
    return value;
  }
  HC_FN T operator+=(T operand) const noexcept { return updated<operation::add>(operand); }
  HC_FN T operator-=(T operand) const noexcept { return updated<operation::add>(negated(operand)); }

  template <detail::atomic_integer = T>
  HC_FN T operator&=(T operand) const noexcept {
    return updated<operation::bit_and>(operand);
  }
  template <detail::atomic_integer = T>
  HC_FN T operator|=(T operand) const noexcept {
    return updated<operation::bit_or>(operand);
  }
  template <detail::atomic_integer = T>
  HC_FN T operator^=(T operand) const noexcept {
    return updated<operation::bit_xor>(operand);
  }
  template <detail::atomic_integer = T>
  HC_FN T operator++() const noexcept {
    return *this += 1;
  }
  template <detail::atomic_integer = T>
  HC_FN T operator--() const noexcept {
    return *this -= 1;
  }
  template <detail::atomic_integer = T>
  HC_FN T operator++(int) const noexcept {
    return fetch_add(1);
  }
  template <detail::atomic_integer = T>
  HC_FN T operator--(int) const noexcept {
    return fetch_sub(1);
  }
  /// @}

 private:
  HC_FN static T negated(T value) {
    if constexpr (std::integral<T>) {
      return static_cast<T>(0 - static_cast<detail::word_of<T>>(value));
    } else {
      return -value;
    }
  }

  template <operation Operation>
  HC_FN T updated(T operand) const {
    return detail::combine<Operation>(fetch<Operation>(operand, strictest), operand);
  }

  template <operation Operation>
  HC_DETAIL_INLINE_FN T fetch(T operand, order how) const {
    if constexpr (machine::template has<Operation, T>) {
      return machine::template fetch<Operation>(object_, operand, how);
    } else {
      T stored = load(std::memory_order_relaxed);
      for (;;) {
        const T result = detail::combine<Operation>(stored, operand);
        // Most candidates for a minimum or maximum lose, and then need not own the cache line.
        if (Operation != operation::add && how == std::memory_order_relaxed && result == stored)
          return stored;
        if (compare_exchange_strong(stored, result, how)) return stored;
      }
    }
  }

  T* object_;
};

/// `std::atomic_thread_fence` for kernels and the host, with a scope.
HC_FN inline void atomic_fence(std::memory_order order = std::memory_order_seq_cst,
                               scope reach = scope::system) {
  if (reach == scope::group) {
    detail::atomics<scope::group>::fence(order);
  } else if (reach == scope::accelerator) {
    detail::atomics<scope::accelerator>::fence(order);
  } else {
    detail::atomics<scope::system>::fence(order);
  }
}

}  // namespace hc
