// How the elements of a view lie in memory.
#pragma once

#include <hc/detail/platform.hpp>
#include <hc/extent.hpp>
#include <hc/index.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

namespace hc {
namespace layout {

/// The last dimension is contiguous. Rows may be further apart than they are long, as in a section.
struct row_major {};

/// The first dimension is contiguous.
struct column_major {};

/// Any strides.
struct strided {};

/// Rank 2 in contiguous tiles, row-major within a tile and among the tiles. Edge tiles are stored whole.
template <int Rows, int Columns>
  requires(Rows > 0 && Columns > 0)
struct tiled {
  /// @{ The size of a tile.
  static constexpr int rows = Rows;
  static constexpr int columns = Columns;
  /// @}
};

}  // namespace layout

namespace detail {

template <class Layout>
concept strided_layout = std::same_as<Layout, layout::row_major> ||
                         std::same_as<Layout, layout::column_major> || std::same_as<Layout, layout::strided>;

template <class Layout, int N>
concept layout_of_rank =
    strided_layout<Layout> || (N == 2 && std::same_as<Layout, layout::tiled<Layout::rows, Layout::columns>>);

/// The dimension whose stride is known to be 1, or -1.
template <class Layout, int N>
inline constexpr int unit_dimension = std::same_as<Layout, layout::row_major>      ? N - 1
                                      : std::same_as<Layout, layout::column_major> ? 0
                                                                                   : -1;

/// In elements. A tiled layout uses only the first: the distance between rows of tiles.
template <int N>
struct stride_list {
  std::int64_t values[std::size_t{N}] = {};
};

/// Not a loop, because an array that is subscripted by a variable cannot be kept in registers.
template <int Unit, int N, int... D>
HC_DETAIL_INLINE_FN constexpr std::int64_t sum_of_steps(const stride_list<N>& strides,
                                                        const index<N>& position,
                                                        std::integer_sequence<int, D...> /*dimensions*/) {
  return (... + (D == Unit ? position[D] : position[D] * strides.values[D]));
}

template <class Layout, int N>
HC_DETAIL_INLINE_FN constexpr std::int64_t offset_in(const stride_list<N>& strides,
                                                     const index<N>& position) {
  if constexpr (strided_layout<Layout>) {
    return detail::sum_of_steps<unit_dimension<Layout, N>>(strides, position,
                                                           std::make_integer_sequence<int, N>());
  } else {
    constexpr std::int64_t rows = Layout::rows;
    constexpr std::int64_t columns = Layout::columns;
    const std::int64_t row = static_cast<unsigned>(position[0]);
    const std::int64_t column = static_cast<unsigned>(position[1]);
    return row / rows * strides.values[0] + column / columns * (rows * columns) + row % rows * columns +
           column % columns;
  }
}

/// Throws unless the strides are not negative, and the one of `unit_dimension` is 1.
HC_API void check_strides(const int* extents, const std::int64_t* strides, int rank, int unit_dimension);
[[noreturn]] HC_API void throw_pitch(std::int64_t pitch, int length);

}  // namespace detail

namespace layout {

/// An extent with its place in memory, for the constructors of `array_view`.
template <class Layout, int N>
  requires detail::layout_of_rank<Layout, N>
class mapping {
 public:
  /// Without gaps; `strided` is then row-major. Throws if the extent has no size.
  HC_FN constexpr mapping(const extent<N>& domain) : extent_(domain) {
    static_cast<void>(domain.size());
    if constexpr (detail::strided_layout<Layout>) {
      std::uint64_t stride = 1;
      for (int step = 0; step < N; ++step) {
        const int d = std::same_as<Layout, column_major> ? step : N - 1 - step;
        strides_.values[d] = static_cast<std::int64_t>(stride & INT64_MAX);
        stride *= static_cast<std::uint64_t>(domain[d]);
      }
    } else {
      strides_.values[0] = tiles(domain[1], Layout::columns) * Layout::rows * Layout::columns;
    }
  }

  /// Strides in elements. They must not be negative, and the layout's contiguous dimension must have 1.
  mapping(const extent<N>& domain, const std::int64_t (&strides)[std::size_t{N}])
    requires detail::strided_layout<Layout>
      : extent_(domain) {
    for (int d = 0; d < N; ++d) strides_.values[d] = strides[d];
    detail::check_strides(&extent_[0], strides, N, detail::unit_dimension<Layout, N>);
  }

  /// As it was given.
  HC_FN constexpr const extent<N>& get_extent() const { return extent_; }

  /// In elements.
  HC_FN constexpr std::int64_t stride(int dimension) const
    requires detail::strided_layout<Layout>
  {
    return strides_.values[dimension];
  }

  /// The offset of an element.
  HC_FN constexpr std::int64_t operator()(const index<N>& position) const {
    return detail::offset_in<Layout>(strides_, position);
  }

  /// The elements that its memory must hold, gaps included.
  HC_FN constexpr std::size_t span_size() const {
    index<N> last;
    for (int d = 0; d < N; ++d) {
      if (extent_[d] == 0) return 0;
      last[d] = extent_[d] - 1;
    }
    if constexpr (detail::strided_layout<Layout>) {
      return static_cast<std::size_t>((*this)(last)) + 1;
    } else {
      return static_cast<std::size_t>(tiles(extent_[0], Layout::rows) * strides_.values[0]);
    }
  }

 private:
  friend struct detail::view_access;

  HC_FN static constexpr std::int64_t tiles(std::int64_t length, int tile) {
    return (length + tile - 1) / tile;
  }

  extent<N> extent_;
  detail::stride_list<N> strides_;
};

/// Rows, or columns, that start `pitch` elements apart.
template <class Layout = row_major, int N>
  requires(N >= 2 && detail::unit_dimension<Layout, N> >= 0)
mapping<Layout, N> padded(const extent<N>& domain, std::int64_t pitch) {
  constexpr int unit = detail::unit_dimension<Layout, N>;
  if (pitch < domain[unit]) detail::throw_pitch(pitch, domain[unit]);
  extent<N> with_padding = domain;
  with_padding[unit] = extent<1>(pitch)[0];
  const mapping<Layout, N> whole(with_padding);
  std::int64_t strides[std::size_t{N}];
  for (int d = 0; d < N; ++d) strides[d] = whole.stride(d);
  return {domain, strides};
}

}  // namespace layout
}  // namespace hc
