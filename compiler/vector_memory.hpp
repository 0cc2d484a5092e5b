// The vector forms of loads and stores.
#pragma once

#include "access_groups.hpp"
#include "lane_values.hpp"
#include "vector_target.hpp"

namespace hc::compiler {

/// Emits all accesses of the group, and defines the values of its loads.
void emit_accesses(lane_values& values, const access_group& group, const vector_target& target);

}  // namespace hc::compiler
