// The shuffled order in which `checked` runs the groups of a launch.
#pragma once

#include "base/shuffle.hpp"
#include "device/work.hpp"
#include "threads/fibers/group_plan.hpp"

namespace hc::detail::checked {

/// Dimension 0 is fastest.
inline triple position_in(const triple& sizes, std::int64_t linear) {
  if (linear < sizes[0]) return {linear, 0, 0};
  return {linear % sizes[0], linear / sizes[0] % sizes[1], linear / sizes[0] / sizes[1]};
}

class group_order {
 public:
  group_order(const launch_shape& shape, const grid_part& part, std::uint64_t seed) noexcept
      : groups_{groups_along(shape, 0, part), groups_along(shape, 1, part), groups_along(shape, 2, part)},
        dimension_(part.dimension),
        skipped_(first_group(shape, part.dimension, part)),
        order_(count(), seed),
        seed_(seed) {}

  std::int64_t count() const noexcept { return groups_[0] * groups_[1] * groups_[2]; }
  triple group_in_part(std::int64_t turn) const noexcept { return position_in(groups_, order_[turn]); }
  triple group(std::int64_t turn) const noexcept {
    triple position = group_in_part(turn);
    position[dimension_] += skipped_;
    return position;
  }

  /// For the order of that group's items.
  std::uint64_t seed(std::int64_t turn) const noexcept {
    return mix(~seed_, static_cast<std::uint64_t>(turn));
  }

 private:
  triple groups_;
  int dimension_;
  std::int64_t skipped_;  ///< The groups along that dimension that come before its part.
  shuffle order_;
  std::uint64_t seed_;
};

}  // namespace hc::detail::checked
