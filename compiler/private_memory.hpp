// The locals of an item that stay in memory, such as arrays with a subscript that is not a constant.
#pragma once

#include "kernel_request.hpp"
#include "toolkit.hpp"

namespace hc::compiler {

/// The pass `widen-private-memory`. Gives each item of the group its own copy of the locals that hold data
/// across a sync point.
void widen_private_memory(toolkit& tools, const kernel_request& request, Function& item);

/// Gives each lane of a vector its own copy of every local.
void widen_locals_to_lanes(Function& region, unsigned lanes);

}  // namespace hc::compiler
