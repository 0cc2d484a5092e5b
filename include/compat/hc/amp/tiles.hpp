// C++ AMP's tiles, whose sizes are template arguments.
#pragma once

#include <hc/amp/extent.hpp>
#include <hc/detail/old_fences.hpp>
#include <hc/tiled_index.hpp>

namespace hc::detail::amp {

/// A size of zero stands for a dimension that is not there.
template <int D0, int D1, int D2>
struct tile_sizes {
  static_assert(D0 > 0 && D1 >= 0 && D2 >= 0 && (D2 == 0 || D1 > 0), "the sizes of a tile must be positive");

  /// @private For `rank`.
  static constexpr int tile_rank = D2 != 0 ? 3 : D1 != 0 ? 2 : 1;

  /// @{ The size of a tile.
  static constexpr int tile_dim0 = D0;
  static constexpr int tile_dim1 = D1;
  static constexpr int tile_dim2 = D2;

  HC_FN static constexpr Concurrency::extent<tile_rank> get_tile_extent() {
    const int sizes[] = {D0, D1, D2};
    return Concurrency::extent<tile_rank>(sizes);
  }

  Concurrency::extent<tile_rank> tile_extent = get_tile_extent();
  /// @}
};

}  // namespace hc::detail::amp

namespace Concurrency {

using hc::all_memory_fence;
using hc::global_memory_fence;
using hc::tile_barrier;
using hc::tile_static_memory_fence;

/// An extent in tiles of those sizes, slowest first. Zero stands for a dimension that is not there.
template <int D0, int D1 = 0, int D2 = 0>
class tiled_extent : public extent<hc::detail::amp::tile_sizes<D0, D1, D2>::tile_rank>,
                     public hc::detail::amp::tile_sizes<D0, D1, D2> {
  using whole = extent<hc::detail::amp::tile_sizes<D0, D1, D2>::tile_rank>;

 public:
  /// @{ Over nothing, or over `size`.
  constexpr tiled_extent() = default;
  HC_FN constexpr tiled_extent(const whole& size) : whole(size) {}
  /// @}

  /// @{ Rounded up, or down, to whole tiles. What does not fit an `int` wraps, and a launch refuses it.
  HC_FN constexpr tiled_extent pad() const { return rounded(true); }
  HC_FN constexpr tiled_extent truncate() const { return rounded(false); }
  /// @}

 private:
  HC_FN constexpr tiled_extent rounded(bool upwards) const {
    tiled_extent result = *this;
    for (int d = 0; d < whole::rank; ++d) {
      const long long tile = this->get_tile_extent()[d];
      result[d] = static_cast<int>((result[d] + (upwards ? tile - 1 : 0)) / tile * tile);
    }
    return result;
  }
};

/// An item's position in the extent and in its tile.
template <int D0, int D1 = 0, int D2 = 0>
class tiled_index : public hc::detail::amp::tile_sizes<D0, D1, D2> {
 public:
  static constexpr int rank =
      hc::detail::amp::tile_sizes<D0, D1, D2>::tile_rank;  ///< The number of dimensions.

  /// @{ As in `hc::tiled_index`.
  const index<rank> global;
  const index<rank> local;
  const index<rank> tile;
  const index<rank> tile_origin;
  const tile_barrier barrier;
  /// @}

  /// @private For launches.
  HC_FN explicit tiled_index(const hc::tiled_index<rank>& native)
      : global(hc::detail::amp::convert<index<rank>>(native.global)),
        local(hc::detail::amp::convert<index<rank>>(native.local)),
        tile(hc::detail::amp::convert<index<rank>>(native.tile)),
        tile_origin(global - local),
        barrier(native.barrier) {}

  /// Gives `global`, so that it subscripts a view.
  HC_FN operator index<rank>() const { return global; }
};

}  // namespace Concurrency
