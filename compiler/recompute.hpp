// The pass `recompute`.
#pragma once

#include "sync_points.hpp"

namespace hc::compiler {

/// Whether a few cheap instructions give the value again, from the item's position and from uniform values.
bool is_recomputable(const Instruction& value, const group_analysis& group);

/// Computes such values where they are used, if they would otherwise cross a sync point. They then need no
/// array, and the vectoriser sees how they depend on the item.
void recompute_after_syncs(toolkit& tools, Function& item);

}  // namespace hc::compiler
