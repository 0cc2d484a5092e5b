// Maps a grid to hardware launches. Pure: it needs no driver.
#pragma once

#include "device/work.hpp"

#include <array>
#include <cstdint>

namespace hc::detail::hip {

/// The most blocks that one launch may have along each dimension.
using block_limits = std::array<std::int64_t, 3>;

struct hardware_launch {
  std::array<std::uint32_t, 3> blocks;
  grid_slice slice;
};

/// Covers every group of a grid, or of its part, exactly once. No launch is empty, or has 2^32 items along a
/// dimension.
class grid_split {
 public:
  /// `shape` has items, and its group is set.
  grid_split(const launch_shape& shape, const block_limits& limits, const grid_part& part = {}) noexcept;

  std::int64_t size() const noexcept { return launches_[0] * launches_[1] * launches_[2]; }
  hardware_launch operator[](std::int64_t number) const noexcept;

 private:
  launch_shape shape_;
  grid_part part_;
  std::array<std::int64_t, 3> groups_;
  std::array<std::int64_t, 3> groups_per_launch_;
  std::array<std::int64_t, 3> launches_;
};

}  // namespace hc::detail::hip
