// The pass `hoist-uniform-branches`.
#pragma once

#include "toolkit.hpp"

namespace hc::compiler {

/// Adds barriers that make the group's scheduler take the uniform branches which follow a wait, so that no
/// item takes them. With `may_interleave`, a loop with a wait also gets one at its start, so that two regions
/// do not both hold that.
void hoist_uniform_branches(toolkit& tools, Function& item, bool may_interleave);

}  // namespace hc::compiler
