// The first parameter of a grid-launch kernel.
#pragma once

#include <hc/accelerator_view.hpp>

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
};

}  // namespace hc
