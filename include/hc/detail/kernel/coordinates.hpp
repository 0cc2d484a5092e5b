// The storage and arithmetic that index and extent share.
#pragma once

#include <hc/detail/platform.hpp>

#include <concepts>

namespace hc::detail {

/// An integer, or an unscoped enumerator as older code uses for sizes.
template <class T>
concept integer_like = std::integral<T> || (std::is_enum_v<T> && std::convertible_to<T, long long>);

/// Arithmetic is done in `Wide`, and every result passes through `Derived::narrow`.
template <class Derived, int N, class Wide>
class coordinates {
  static_assert(N > 0, "the rank must be positive");

 public:
  static constexpr int rank = N;  ///< The number of dimensions.
  using value_type = int;         ///< Of a component.

  /// All zeros.
  constexpr coordinates() = default;

  /// One integer per dimension, slowest first.
  template <integer_like... Values>
    requires(sizeof...(Values) == N)
  HC_FN constexpr explicit(N == 1) coordinates(Values... values) : values_{Derived::narrow(+values)...} {}

  /// Reads N integers.
  HC_FN constexpr explicit coordinates(const int* values) {
    for (int d = 0; d < N; ++d) values_[d] = values[d];
  }

  /// @{ A component, counted from the slowest. `dimension` is not checked.
  HC_FN constexpr int operator[](int dimension) const { return values_[dimension]; }
  HC_FN constexpr int& operator[](int dimension) { return values_[dimension]; }
  /// @}

  /// Whether all components are equal.
  HC_FN friend constexpr bool operator==(const Derived& a, const Derived& b) {
    for (int d = 0; d < N; ++d) {
      if (a[d] != b[d]) return false;
    }
    return true;
  }

#define HC_DETAIL_WITH_INTEGER(op)                                \
  HC_FN friend constexpr Derived operator op(Derived a, int b) {  \
    for (int d = 0; d < N; ++d) a[d] = narrowed(Wide{a[d]} op b); \
    return a;                                                     \
  }                                                               \
  HC_FN friend constexpr Derived operator op(int a, Derived b) {  \
    for (int d = 0; d < N; ++d) b[d] = narrowed(Wide{a} op b[d]); \
    return b;                                                     \
  }                                                               \
  HC_FN friend constexpr Derived& operator op##=(Derived & a, int b) { return a = a op b; }

  /// @{ Each component with the integer.
  HC_DETAIL_WITH_INTEGER(+)
  HC_DETAIL_WITH_INTEGER(-)
  HC_DETAIL_WITH_INTEGER(*)
  HC_DETAIL_WITH_INTEGER(/)
  HC_DETAIL_WITH_INTEGER(%)
  /// @}
#undef HC_DETAIL_WITH_INTEGER

  /// @{ Component by component.
  HC_FN friend constexpr Derived operator+(Derived a, const Derived& b) {
    for (int d = 0; d < N; ++d) a[d] = narrowed(Wide{a[d]} + b[d]);
    return a;
  }
  HC_FN friend constexpr Derived operator-(Derived a, const Derived& b) {
    for (int d = 0; d < N; ++d) a[d] = narrowed(Wide{a[d]} - b[d]);
    return a;
  }
  HC_FN friend constexpr Derived& operator+=(Derived& a, const Derived& b) { return a = a + b; }
  HC_FN friend constexpr Derived& operator-=(Derived& a, const Derived& b) { return a = a - b; }
  /// @}

  /// @{ Each component by one.
  HC_FN friend constexpr Derived& operator++(Derived& a) { return a += 1; }
  HC_FN friend constexpr Derived& operator--(Derived& a) { return a -= 1; }
  HC_FN friend constexpr Derived operator++(Derived& a, int) {
    const Derived before = a;
    ++a;
    return before;
  }
  HC_FN friend constexpr Derived operator--(Derived& a, int) {
    const Derived before = a;
    --a;
    return before;
  }
  /// @}

 private:
  HC_FN static constexpr int narrowed(Wide value) { return Derived::narrow(value); }

  int values_[std::size_t{N}] = {};
};

}  // namespace hc::detail
