// The arrays that a kernel may hold references to.
#pragma once

#include "coherence/view_uses.hpp"

#include <memory>
#include <span>

namespace hc::detail {

/// Adds a use of each array that a word of the kernel may refer to. `uses` is made if need be. Throws if
/// the kernel holds one and `target` is a GPU, or that one lives on `host`.
void add_referenced_arrays(std::span<const std::byte> kernel, device& target,
                           std::unique_ptr<view_uses>& uses);

}  // namespace hc::detail
