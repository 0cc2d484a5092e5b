// Gives NaNs a place in an order. Under `<` a NaN is equivalent to every number, which breaks any sort.
#pragma once

#include <hc/detail/known_operations.hpp>
#include <hc/detail/platform.hpp>

#include <concepts>
#include <limits>
#include <type_traits>

namespace hc {

class half;

namespace detail {

template <class T>
concept may_be_nan = std::floating_point<T> || std::same_as<T, half>;

template <may_be_nan T>
HC_FN constexpr bool is_nan(const T& value) {
  return value != value;  // NOLINT(misc-redundant-expression)
}

/// Whether `less` finds the NaN equivalent to two numbers that it tells apart. No strict weak
/// order does that, so a comparator that has a rule for NaNs is never overruled.
template <may_be_nan T, class Less>
HC_FN bool leaves_unordered([[maybe_unused]] Less& less, [[maybe_unused]] T nan) {
  if constexpr (ascending<std::remove_const_t<Less>, T> || descending<std::remove_const_t<Less>, T>) {
    return true;
  } else {
    const auto are_equivalent = [&less](T a, T b) { return !less(a, b) && !less(b, a); };
    if (!are_equivalent(nan, 1)) return false;
    const T others[] = {2, std::numeric_limits<T>::max(), std::numeric_limits<T>::lowest()};
    for (const T other : others) {  // NOLINT(readability-use-anyofallof): a GPU runs this.
      if (are_equivalent(nan, other) && !are_equivalent(1, other)) return true;
    }
    return false;
  }
}

template <class T, class Less>
struct nans_last {
  mutable Less less;

  HC_FN bool operator()(T a, T b) const {
    const bool a_is_nan = detail::is_nan(a);
    if (a_is_nan != detail::is_nan(b) && detail::leaves_unordered(less, a_is_nan ? a : b)) [[unlikely]]
      return !a_is_nan;
    return static_cast<bool>(less(a, b));
  }
};

/// The comparator for a `T` and a `U`, with NaNs last if they are of one floating-point type.
template <class T, class U = T, class Less>
auto with_nans_last(const Less& less) {
  if constexpr (may_be_nan<T> && std::same_as<T, U>) {
    return nans_last<T, Less>{less};
  } else {
    return less;
  }
}

}  // namespace detail
}  // namespace hc
