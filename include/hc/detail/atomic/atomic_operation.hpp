// What the atomics of the back ends have in common.
#pragma once

#include <hc/detail/platform.hpp>
#include <hc/scope.hpp>

#include <atomic>
#include <concepts>
#include <cstdint>
#include <type_traits>

namespace hc::detail {

template <class T>
concept atomic_integer =
    std::integral<T> && (sizeof(T) == 4 || sizeof(T) == 8) && std::same_as<T, std::remove_cv_t<T>>;

template <class T>
concept atomic_value = atomic_integer<T> || std::same_as<T, float> || std::same_as<T, double>;

enum class atomic_operation { exchange, add, min, max, bit_and, bit_or, bit_xor };

template <class T>
using word_of = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;

template <class To, class From>
HC_FN To same_bits(From value) {
  return __builtin_bit_cast(To, value);
}

/// What the operation stores. Integers wrap, and a minimum or maximum prefers a number to a NaN.
template <atomic_operation Operation, class T>
HC_FN T combine(T stored, T operand) {
  using enum atomic_operation;
  if constexpr (Operation == exchange) {
    return operand;
  } else if constexpr (Operation == add) {
    using sum = std::conditional_t<std::integral<T>, word_of<T>, T>;
    return static_cast<T>(static_cast<sum>(stored) + static_cast<sum>(operand));
  } else if constexpr (Operation == min || Operation == max) {
    if constexpr (std::floating_point<T>) {
      if (stored != stored) return operand;  // NOLINT(misc-redundant-expression): a NaN.
    }
    return (Operation == min ? operand < stored : operand > stored) ? operand : stored;
  } else {
    return Operation == bit_and  ? stored & operand
           : Operation == bit_or ? stored | operand
                                 : stored ^ operand;
  }
}

/// What is left of an order when nothing is stored.
HC_FN constexpr std::memory_order without_release(std::memory_order order) {
  if (order == std::memory_order_acq_rel) return std::memory_order_acquire;
  return order == std::memory_order_release ? std::memory_order_relaxed : order;
}

/// The weakest order that is as strong as both of a compare-and-exchange.
HC_FN constexpr std::memory_order covering(std::memory_order success, std::memory_order failure) {
  if (failure == std::memory_order_relaxed) return success;
  if (success == std::memory_order_release && failure != std::memory_order_seq_cst)
    return std::memory_order_acq_rel;
  return success > failure ? success : failure;
}

}  // namespace hc::detail
