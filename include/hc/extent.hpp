// The size of an N-dimensional space.
#pragma once

#include <hc/detail/kernel/coordinates.hpp>
#include <hc/detail/kernel/kernel_concepts.hpp>
#include <hc/index.hpp>

#include <climits>
#include <cstddef>
#include <cstdint>

namespace hc {
namespace detail {

[[noreturn]] HC_API void throw_extent_component(long long value);
[[noreturn]] HC_API void throw_extent_component(unsigned long long value);
[[noreturn]] HC_API void throw_extent_size(const int* components, int rank);

}  // namespace detail

/// N `int` components, slowest first, with elementwise arithmetic. On the host a component or a size that
/// does not fit throws `invalid_compute_domain`; it never wraps.
template <int N>
class extent : public detail::coordinates<extent<N>, N, std::int64_t> {
  using base = detail::coordinates<extent<N>, N, std::int64_t>;
  friend base;

 public:
  using base::base;

  /// The number of positions. Throws if a component is negative or the product exceeds 2^63 - 1.
  HC_FN constexpr std::size_t size() const {
    std::uint64_t product = 1;
    for (int d = 0; d < N; ++d) product *= static_cast<std::uint64_t>((*this)[d]);
#if !HC_DETAIL_DEVICE_PASS
    if (!has_size()) {
      extent copy = *this;
      detail::throw_extent_size(&copy[0], N);
    }
#endif
    return product;
  }

  /// Whether each component is from zero up to, and not including, the extent's.
  HC_FN constexpr bool contains(const index<N>& position) const {
    for (int d = 0; d < N; ++d) {
      if (position[d] < 0 || position[d] >= (*this)[d]) return false;
    }
    return true;
  }

  /// @{ Cuts it into tiles of the given sizes, one per dimension. Needs `<hc/tiled_extent.hpp>`.
  template <detail::integer_like... Sizes>
    requires(sizeof...(Sizes) == N)
  constexpr tiled_extent<N> tile(Sizes... sizes) const {
    return tiled_extent<N>(*this, sizes...);
  }

  template <int... Sizes>
    requires(sizeof...(Sizes) == N)
  constexpr static_tiled_extent<Sizes...> tile() const {
    return static_tiled_extent<Sizes...>(*this);
  }
  /// @}

  /// @{ `tile`, with a last argument for the bytes of each tile's dynamic group memory.
  template <detail::integer_like... Values>
    requires(sizeof...(Values) == N + 1)
  constexpr tiled_extent<N> tile_with_dynamic(Values... values) const {
    return tiled_extent<N>(*this, values...);
  }

  template <int... Sizes>
    requires(sizeof...(Sizes) == N)
  constexpr static_tiled_extent<Sizes...> tile_with_dynamic(std::size_t bytes) const {
    return static_tiled_extent<Sizes...>(*this, bytes);
  }
  /// @}

  /// @{ Component by component.
  HC_FN friend constexpr extent operator+(const extent& a, const index<N>& b) { return a + from(b); }
  HC_FN friend constexpr extent operator-(const extent& a, const index<N>& b) { return a - from(b); }
  HC_FN friend constexpr extent& operator+=(extent& a, const index<N>& b) { return a = a + b; }
  HC_FN friend constexpr extent& operator-=(extent& a, const index<N>& b) { return a = a - b; }
  /// @}

 private:
  HC_FN static constexpr extent from(index<N> position) { return extent(&position[0]); }

  HC_FN constexpr bool has_size() const {
    bool empty = false;
    for (int d = 0; d < N; ++d) {
      if ((*this)[d] < 0) return false;
      empty = empty || (*this)[d] == 0;
    }
    if (empty || N <= 2) return true;
    std::int64_t room = INT64_MAX;
    for (int d = 0; d < N; ++d) room /= (*this)[d];
    return room > 0;
  }

  template <std::integral T>
  HC_FN static constexpr int narrow(T value) {
#if !HC_DETAIL_DEVICE_PASS
    if constexpr (std::signed_integral<T>) {
      const long long wide = value;
      if (wide < INT_MIN || wide > INT_MAX) detail::throw_extent_component(wide);
    } else {
      const unsigned long long wide = value;
      if (wide > INT_MAX) detail::throw_extent_component(wide);
    }
#endif
    return static_cast<int>(value);
  }
};

}  // namespace hc
