// What a kernel over a tiled extent is called with.
#pragma once

#include <hc/atomic.hpp>
#include <hc/detail/abi/group_member.hpp>
#include <hc/extent.hpp>
#include <hc/group_memory.hpp>
#include <hc/index.hpp>

#include <cstddef>

namespace hc {
namespace detail {
struct barrier_access;
}

/// The barrier of one tile. All of its items must reach the same call.
class tile_barrier {
  using line = detail::source_line;

 public:
  /// @private For `tiled_index`.
  HC_FN constexpr explicit tile_barrier(detail::group_member member) : member_(member) {}

  /// Waits for the other items, and makes their writes to global and group memory visible.
  HC_DETAIL_INLINE_FN void wait(line here = line::of_call()) const { member_.wait(here); }

  /// @{ HC's spellings. Each orders all memory.
  HC_DETAIL_INLINE_FN void wait_with_all_memory_fence(line here = line::of_call()) const { wait(here); }
  HC_DETAIL_INLINE_FN void wait_with_global_memory_fence(line here = line::of_call()) const { wait(here); }
  HC_DETAIL_INLINE_FN void wait_with_tile_static_memory_fence(line here = line::of_call()) const {
    wait(here);
  }
  /// @}

 private:
  friend struct detail::barrier_access;

  detail::group_member member_;
};

// These are templates so that the old headers can offer better matches.
/// @{ These order the item's reads and writes as its tile sees them, without waiting.
template <class = void>
HC_FN void all_memory_fence(const tile_barrier& /*barrier*/) {
  atomic_fence(std::memory_order_seq_cst, scope::group);
}
template <class = void>
HC_FN void global_memory_fence(const tile_barrier& barrier) {
  hc::all_memory_fence<>(barrier);
}
template <class = void>
HC_FN void tile_static_memory_fence(const tile_barrier& barrier) {
  hc::all_memory_fence<>(barrier);
}
/// @}

/// An item's position in the extent and in its tile. It converts to `global`.
template <int N>
class tiled_index {
 public:
  static constexpr int rank = N;  ///< The number of dimensions.

  index<N> global;       ///< Within the extent.
  index<N> local;        ///< Within the tile.
  index<N> tile;         ///< The tile's position among the tiles.
  index<N> tile_origin;  ///< `global - local`.
  index<N> tile_dim;     ///< The size of a whole tile.
  tile_barrier barrier;  ///< Shared by the tile's items.

  /// @private For launches.
  HC_FN tiled_index(const detail::launch_shape& shape, const detail::work_item& item)
      : global(detail::reversed<index<N>>(item.global)),
        local(detail::reversed<index<N>>(item.local)),
        tile(detail::reversed<index<N>>(item.group)),
        tile_origin(global - local),
        tile_dim(detail::reversed<index<N>>(shape.group)),
        barrier(detail::group_member(shape, item)) {}

  /// Gives `global`, so that it subscripts a view.
  HC_FN constexpr operator index<N>() const { return global; }

  /// The tile's dynamic memory, uninitialised. `offset` is from `group_memory_layout`.
  template <detail::object T>
  HC_FN static T* group_memory(std::size_t offset = 0) {
    return detail::group_memory_at<T>(offset);
  }
};

namespace detail {

struct barrier_access {
  HC_FN static group_member member(const tile_barrier& barrier) { return barrier.member_; }
};

template <int N>
HC_FN group_member member_of(const tiled_index<N>& position) {
  return barrier_access::member(position.barrier);
}

}  // namespace detail
}  // namespace hc
