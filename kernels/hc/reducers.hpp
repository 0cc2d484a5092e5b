// Operations and values for reductions, beside those of <functional>.
#pragma once

#include <hc/detail/nan_order.hpp>
#include <hc/detail/platform.hpp>
#include <hc/index.hpp>

#include <concepts>
#include <type_traits>

namespace hc {

/// A value and where it was found. Of two equal values, `minimum` and `maximum` both choose the one with the
/// lower place, so the result does not depend on the order of a reduction. Indices compare in row-major
/// order.
template <std::copyable T, std::copyable Place>
struct located {
  T value;      ///< What is compared.
  Place place;  ///< An `index<N>`, an integer, or anything else that has `<`.

  /// As for a plain structure.
  located() = default;

  /// The types are deduced, as in `hc::located(speed[at], at)`.
  HC_FN constexpr located(T found, Place where) : value(found), place(where) {}

  /// Whether both members are equal.
  HC_FN friend constexpr bool operator==(const located& a, const located& b) {
    return a.value == b.value && a.place == b.place;
  }
};

namespace detail {

template <class Place>
HC_FN constexpr bool is_earlier(const Place& a, const Place& b) {
  return a < b;
}

template <int N>
HC_FN constexpr bool is_earlier(const index<N>& a, const index<N>& b) {
  for (int d = 0; d < N - 1; ++d) {
    if (a[d] != b[d]) return a[d] < b[d];
  }
  return a[N - 1] < b[N - 1];
}

/// Whether `rival` takes the place of `kept`. Anything replaces a NaN.
template <bool WantsLargest, class T>
HC_FN constexpr bool replaces(const T& rival, const T& kept) {
  const bool is_beyond = WantsLargest ? kept < rival : rival < kept;
  if constexpr (may_be_nan<T>) {
    // Both tests always run, because a branch would keep a loop from being vectorised.
    return (static_cast<int>(is_beyond) | static_cast<int>(detail::is_nan(kept))) != 0;
  } else {
    return is_beyond;
  }
}

template <bool WantsLargest, class T, class Place>
HC_FN constexpr bool replaces(const located<T, Place>& rival, const located<T, Place>& kept) {
  const bool wins = detail::replaces<WantsLargest>(rival.value, kept.value);
  const bool loses = detail::replaces<WantsLargest>(kept.value, rival.value);
  return wins == loses ? detail::is_earlier(rival.place, kept.place) : wins;
}

}  // namespace detail

/// Gives the smaller of two values. Like `std::fmin`, it prefers a number to a NaN.
template <class T = void>
struct minimum {
  /// Of two equivalent values it gives `a`.
  HC_FN constexpr T operator()(const T& a, const T& b) const { return detail::replaces<false>(b, a) ? b : a; }
};

/// The same for operands of any types, which it converts to their common type.
template <>
struct minimum<void> {
  /// Of two equivalent values it gives `a`.
  template <class A, class B>
  HC_FN constexpr std::common_type_t<A, B> operator()(const A& a, const B& b) const {
    return minimum<std::common_type_t<A, B>>()(a, b);
  }
};

/// Gives the larger of two values. Like `std::fmax`, it prefers a number to a NaN.
template <class T = void>
struct maximum {
  /// Of two equivalent values it gives `a`.
  HC_FN constexpr T operator()(const T& a, const T& b) const { return detail::replaces<true>(b, a) ? b : a; }
};

/// The same for operands of any types, which it converts to their common type.
template <>
struct maximum<void> {
  /// Of two equivalent values it gives `a`.
  template <class A, class B>
  HC_FN constexpr std::common_type_t<A, B> operator()(const A& a, const B& b) const {
    return maximum<std::common_type_t<A, B>>()(a, b);
  }
};

}  // namespace hc
