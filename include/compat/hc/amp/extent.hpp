// C++ AMP's index and extent.
#pragma once

#include <hc/detail/kernel/coordinates.hpp>
#include <hc/extent.hpp>
#include <hc/index.hpp>

#include <concepts>
#include <span>

namespace hc::detail::amp {

/// AMP takes an `int`, and so whatever converts to one.
template <class T>
concept number = std::convertible_to<T, int>;

/// The same components in another type.
template <class To, class From>
HC_FN constexpr To convert(const From& from) {
  To to;
  for (int d = 0; d < To::rank; ++d) to[d] = from[d];
  return to;
}

template <class Coordinates>
std::span<const int> components(Coordinates& all) {
  return {&all[0], Coordinates::rank};
}

/// The constructors that the two share. Components wrap, as AMP's do.
template <class Derived, int N>
class components_of : public coordinates<Derived, N, int> {
  using base = coordinates<Derived, N, int>;

 public:
  /// All zeros.
  constexpr components_of() = default;

  /// One number per dimension, slowest first.
  template <number... Values>
    requires(sizeof...(Values) == N)
  HC_FN constexpr explicit(N == 1) components_of(Values... values) : base(static_cast<int>(values)...) {}

  /// Reads N integers.
  HC_FN constexpr explicit components_of(const int* values) : base(values) {}

  /// @private For `coordinates`.
  HC_FN static constexpr int narrow(int value) { return value; }
};

}  // namespace hc::detail::amp

namespace Concurrency {

template <int D0, int D1, int D2>
class tiled_extent;

/// As `hc::index`.
template <int N>
class index : public hc::detail::amp::components_of<index<N>, N> {
 public:
  using hc::detail::amp::components_of<index<N>, N>::components_of;
};

/// As `hc::extent`, but its arithmetic wraps.
template <int N>
class extent : public hc::detail::amp::components_of<extent<N>, N> {
 public:
  using hc::detail::amp::components_of<extent<N>, N>::components_of;

  /// The number of positions, modulo 2^32.
  HC_FN constexpr unsigned size() const {
    unsigned product = 1;
    for (int d = 0; d < N; ++d) product *= static_cast<unsigned>((*this)[d]);
    return product;
  }

  /// Whether each component is from zero up to, and not including, the extent's.
  HC_FN constexpr bool contains(const index<N>& position) const {
    using hc::detail::amp::convert;
    return hc::detail::amp::convert<hc::extent<N>>(*this).contains(
        hc::detail::amp::convert<hc::index<N>>(position));
  }

  /// Cuts it into tiles, with one size per dimension.
  template <int D0, int D1 = 0, int D2 = 0>
  HC_FN constexpr tiled_extent<D0, D1, D2> tile() const {
    static_assert(tiled_extent<D0, D1, D2>::rank == N,
                  "a tile needs one positive size for each dimension of the extent");
    return *this;
  }

  /// @{ Component by component.
  HC_FN friend constexpr extent operator+(const extent& a, const index<N>& b) {
    return a + hc::detail::amp::convert<extent>(b);
  }
  HC_FN friend constexpr extent operator-(const extent& a, const index<N>& b) {
    return a - hc::detail::amp::convert<extent>(b);
  }
  HC_FN friend constexpr extent& operator+=(extent& a, const index<N>& b) { return a = a + b; }
  HC_FN friend constexpr extent& operator-=(extent& a, const index<N>& b) { return a = a - b; }
  /// @}
};

}  // namespace Concurrency
