// What has no vector form, such as an atomic.
#pragma once

#include "lane_values.hpp"

namespace hc::compiler {

/// Emits a loop in which each active lane runs all of the instructions, and defines their values.
void emit_lane_by_lane(lane_values& values, ArrayRef<Instruction*> run);

}  // namespace hc::compiler
