// Carries the values that cross sync points in memory.
#pragma once

#include "regions.hpp"

namespace hc::compiler {

/// Makes an item save each value before the points that it crosses, and restore it after them. A value that
/// differs among the items gets an array. Returns the slots of the others, for each point.
std::vector<std::vector<uniform_slot>> save_crossing_values(toolkit& tools, const kernel_request& request,
                                                            Function& item, const group_analysis& group);

/// Removes each store to an array of a value that the region has restored from that array.
void drop_unchanged_saves(Function& region);

}  // namespace hc::compiler
