// The geometry of a launch, as the runtime and the kernel entries share it. Dimension 0 is fastest.
#pragma once

#include <cstddef>
#include <cstdint>

namespace hc::detail {

struct launch_shape {
  std::int64_t grid[3] = {1, 1, 1};  ///< The items that run. Edge groups are cut to it.
  int group[3] = {0, 0, 0};          ///< Zeros until the device has chosen.
  std::size_t group_memory_bytes = 0;
};

/// How a barrier speaks to the loop that runs items on a CPU. It is a local of that loop, so in a kernel
/// with no barrier the optimiser removes it.
struct loop_link {
  bool is_taken_over = false;  ///< Fibers run the rest of the group, and the loop must end.
  bool has_waited = false;     ///< Never read: only whether the compiler knows its value matters.
};

struct work_item {
  std::int64_t global[3];
  std::int64_t group[3];
  int local[3];
  loop_link* loop = nullptr;  ///< Null unless the item runs in a loop on `cpu`.
};

using item_entry = void (*)(const void* body, const launch_shape& shape, const work_item& item);

/// The items from `first` up to, but not including, `last` in every dimension.
struct item_box {
  std::int64_t first[3];
  std::int64_t last[3];
};

using box_entry = bool (*)(const void* body, const launch_shape& shape, const item_box& box);

/// The second argument of every GPU entry: where one hardware launch lies in the grid.
struct grid_slice {
  launch_shape shape;
  std::int64_t first_group[3];
};

/// The most items of a group that hc chooses itself on a GPU.
inline constexpr int usual_group_size = 256;

/// The most items of any group.
inline constexpr int largest_group_size = 1024;

/// The launch bound of a kernel whose group size is not known until it is launched.
inline constexpr int no_launch_bound = 0;

/// The launch bound for tiles of those sizes. A tile that is too large is refused at the launch.
template <int... Sizes>
inline constexpr int launch_bound_of_tile =
    (1.0 * ... * Sizes) < largest_group_size ? static_cast<int>((1.0 * ... * Sizes)) : largest_group_size;

/// The argument space that every supported GPU has, less what the entry itself takes.
inline constexpr std::size_t max_gpu_argument_bytes = 4096 - 128;

}  // namespace hc::detail
