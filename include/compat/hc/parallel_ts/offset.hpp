// The class `offset` of <coordinate>.
#pragma once

#include <concepts>
#include <cstddef>

namespace hc::detail {

/// What `std::offset` and `std::bounds` share. It is all constexpr, so GPU kernels can use it too.
template <class Derived, std::size_t Rank>
class coordinate_elements {
  static_assert(Rank > 0, "a coordinate has at least one dimension");

 public:
  /// @{ The elements are signed.
  using value_type = std::ptrdiff_t;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = std::size_t;
  /// @}

  /// The number of dimensions.
  static constexpr std::size_t rank = Rank;

  /// All elements are zero.
  constexpr coordinate_elements() noexcept = default;

  /// Takes one number for each dimension, as in `{2, 3}`.
  template <std::convertible_to<std::ptrdiff_t>... Numbers>
    requires(sizeof...(Numbers) == Rank)
  constexpr coordinate_elements(Numbers... numbers) : elements_{static_cast<value_type>(numbers)...} {}

  /// @{ The element for that dimension.
  constexpr reference operator[](size_type dimension) { return elements_[dimension]; }
  constexpr const_reference operator[](size_type dimension) const { return elements_[dimension]; }
  /// @}

  /// @{ These act on each element.
  constexpr Derived& operator*=(value_type factor) {
    for (value_type& element : elements_) element *= factor;
    return static_cast<Derived&>(*this);
  }
  constexpr Derived& operator/=(value_type divisor) {
    for (value_type& element : elements_) element /= divisor;
    return static_cast<Derived&>(*this);
  }
  friend constexpr Derived operator*(Derived a, value_type factor) { return a *= factor; }
  friend constexpr Derived operator*(value_type factor, Derived a) { return a *= factor; }
  friend constexpr Derived operator/(Derived a, value_type divisor) { return a /= divisor; }
  friend constexpr bool operator==(const Derived& a, const Derived& b) noexcept {
    for (size_type d = 0; d < Rank; ++d) {
      if (a[d] != b[d]) return false;
    }
    return true;
  }
  /// @}

 private:
  value_type elements_[Rank] = {};
};

}  // namespace hc::detail

// NOLINTBEGIN(bugprone-std-namespace-modification): old programs look for these names there.
namespace std {

/// A position in a space of `Rank` dimensions, as in the proposal N4512.
template <std::size_t Rank>
class offset : public hc::detail::coordinate_elements<offset<Rank>, Rank> {
  using base = hc::detail::coordinate_elements<offset<Rank>, Rank>;

 public:
  using base::base;

  /// @{ These act on each element.
  constexpr offset& operator+=(const offset& other) {
    for (std::size_t d = 0; d < Rank; ++d) (*this)[d] += other[d];
    return *this;
  }
  constexpr offset& operator-=(const offset& other) {
    for (std::size_t d = 0; d < Rank; ++d) (*this)[d] -= other[d];
    return *this;
  }
  constexpr offset operator+() const noexcept { return *this; }
  constexpr offset operator-() const { return *this * -1; }
  friend constexpr offset operator+(offset a, const offset& b) { return a += b; }
  friend constexpr offset operator-(offset a, const offset& b) { return a -= b; }
  /// @}

  /// @{ In one dimension only.
  constexpr offset& operator++()
    requires(Rank == 1)
  {
    return *this += 1;
  }
  constexpr offset& operator--()
    requires(Rank == 1)
  {
    return *this -= 1;
  }
  constexpr offset operator++(int)
    requires(Rank == 1)
  {
    return ++*this - 1;
  }
  constexpr offset operator--(int)
    requires(Rank == 1)
  {
    return --*this + 1;
  }
  /// @}
};

}  // namespace std
// NOLINTEND(bugprone-std-namespace-modification)
