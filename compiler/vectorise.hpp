// The pass `vectorise`, which runs a region for several consecutive items at once.
//
// Each lane keeps the order of its own item's accesses, and the items of a region are independent. So unlike
// LLVM's vectoriser this one needs to know nothing about aliasing, and it leaves a kernel's own loops inside.
#pragma once

#include "access_groups.hpp"
#include "vector_target.hpp"

namespace hc::compiler {

enum class lane_use { all, masked };

/// The result has the parameters of the region, where `x` is the first lane's and a multiple of their number.
/// A masked one also takes a vector that says which lanes are active, and some lane must be.
Function& vectorise(toolkit& tools, const lockstep_region& region, const access_groups& groups,
                    const vector_target& target, lane_use use);

}  // namespace hc::compiler
