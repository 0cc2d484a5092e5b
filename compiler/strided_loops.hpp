// The pass `interchange-loops`.
#pragma once

#include "item_function.hpp"

namespace hc::compiler {

/// In a loop such as `for (i = me; i < n; i += size) sum += in[i]`, the items of one round read neighbouring
/// elements, and the next round starts far away. That suits a GPU, and defeats a CPU's prefetcher if one item
/// or one vector runs all its rounds first. A sync point at the top of the loop makes each round a region.
/// Where it can, the pass does that only to the rounds that all items run.
void interchange_strided_loops(toolkit& tools, const kernel_request& request, Function& item,
                               traversal order);

/// Whether that pass would find a loop.
bool has_strided_loop(toolkit& tools, Function& item);

}  // namespace hc::compiler
