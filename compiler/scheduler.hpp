// Runs the regions of one group in the order in which its sync points release their items.
#pragma once

#include "item_loops.hpp"

namespace hc::compiler {

/// `loops` has an element for each region. As with fibers, wavefronts go on before a barrier opens, and an
/// item that has returned no longer counts.
void emit_group(ir_builder& b, const kernel_request& request, const split_kernel& kernel,
                ArrayRef<std::unique_ptr<item_loops>> loops, const item_block& items);

}  // namespace hc::compiler
