// Cuts a command into pieces for the pool's threads.
#pragma once

#include "device/work.hpp"

#include <cstdint>

namespace hc::detail::cpu {

/// Equal runs of a command's units: groups of a launch, bytes of a copy, elements of a fill, entries of a
/// list.
struct partition {
  std::int64_t units = 1;
  std::int64_t units_per_piece = 1;
  std::uint32_t pieces = 1;  ///< At least 1, and below 2^16.
};

partition cut(const work& task, int threads) noexcept;

/// Runs the pieces from `first` up to `last`. A kernel's exception passes through. Returns whether a kernel
/// started fibers.
bool run_pieces(const work& task, const partition& parts, std::uint32_t first, std::uint32_t last);

}  // namespace hc::detail::cpu
