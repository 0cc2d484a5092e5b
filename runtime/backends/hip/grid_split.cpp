#include "backends/hip/grid_split.hpp"

#include <algorithm>

namespace hc::detail::hip {

grid_split::grid_split(const launch_shape& shape, const block_limits& limits, const grid_part& part) noexcept
    : shape_(shape), part_(part) {
  constexpr std::int64_t most_items_along = UINT32_MAX;
  for (int d = 0; d < 3; ++d) {
    groups_[d] = groups_along(shape, d, part);
    groups_per_launch_[d] = std::min(limits[d], most_items_along / shape.group[d]);
    launches_[d] = (groups_[d] - 1) / groups_per_launch_[d] + 1;
  }
}

hardware_launch grid_split::operator[](std::int64_t number) const noexcept {
  hardware_launch launch = {.blocks = {}, .slice = {.shape = shape_, .first_group = {}}};
  for (int d = 0; d < 3; ++d) {
    const std::int64_t first = number % launches_[d] * groups_per_launch_[d];
    launch.slice.first_group[d] = first_group(shape_, d, part_) + first;
    launch.blocks[d] = static_cast<std::uint32_t>(std::min(groups_per_launch_[d], groups_[d] - first));
    number /= launches_[d];
  }
  return launch;
}

}  // namespace hc::detail::hip
