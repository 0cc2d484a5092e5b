// The pass `trim-phase-loops`.
#pragma once

#include "toolkit.hpp"

namespace hc::compiler {

/// A phase such as `if (i.local[0] < step) ...` is a loop over a whole row, most of whose rounds do nothing.
/// This runs only the rounds that get past the guard, which then need no masks.
void trim_phase_loops(toolkit& tools, Function& kernel);

}  // namespace hc::compiler
