// The first parameter of a grid-launch kernel.
#pragma once

#include <hc/accelerator_view.hpp>
#include <hc/atomic.hpp>
#include <hc/detail/abi/group_member.hpp>
#include <hc/group_memory.hpp>

#include <cstddef>
#include <cstdint>

namespace hc {

/// Describes a launch to the runtime, and an item's place in it to the kernel. Dimension 0 is fastest.
struct grid_launch_parm {
  /// Work-items, not groups. With `groupDim` set it is rounded up to whole groups, and the kernel sees the
  /// rounded size.
  std::int64_t gridDim[3] = {1, 1, 1};

  /// Items per group; zero is unset. With all three unset the runtime chooses, and exactly `gridDim` items
  /// run. Otherwise unset dimensions are 1.
  int groupDim[3] = {0, 0, 0};

  /// Dynamic group memory for each group.
  std::size_t groupMemBytes = 0;

  /// The queue; left empty, the default accelerator's default queue. Empty in the kernel.
  accelerator_view view = {};

  /// Replaces the kernel's name in profiles and errors, and is copied at the launch. Null in the kernel.
  const char* name = nullptr;

  std::int64_t gridIdx[3] = {};  ///< In the kernel: the item's position in the grid.
  std::int64_t groupId[3] = {};  ///< In the kernel: the position of its group.
  int groupIdx[3] = {};          ///< In the kernel: its position within the group.

  /// @private For `barrier`.
  detail::group_member detail_member = {};

  /// Waits for the group's other items, and makes their writes visible. All must reach the same call.
  HC_DETAIL_INLINE_FN void barrier(detail::source_line line = detail::source_line::of_call()) const {
    detail_member.wait(line);
  }

  /// Orders this item's reads and writes as its group sees them, without waiting.
  HC_FN static void fence() { atomic_fence(std::memory_order_seq_cst, scope::group); }

  /// The group's `groupMemBytes` of uninitialised memory. `offset` is from `group_memory_layout`.
  template <detail::object T>
  HC_FN static T* group_memory(std::size_t offset = 0) {
    return detail::group_memory_at<T>(offset);
  }
};

namespace detail {

HC_FN inline group_member member_of(const grid_launch_parm& lp) { return lp.detail_member; }

}  // namespace detail
}  // namespace hc
