// Tests a condition for all items of a group at once, from the least and the greatest value that it compares.
#pragma once

#include "divergence.hpp"
#include "item_function.hpp"

namespace hc::compiler {

/// Emits, before the branch, a uniform test that is true only if every item would go to `successor`. The test
/// may be false although they all would. Gives null unless the branch compares a uniform limit with a value
/// that sums, products and shifts make of the item's position. `shapes` is an analysis of the whole group.
Value* emit_all_go_to(const kernel_request& request, const divergence& shapes, BranchInst& branch,
                      const BasicBlock* successor);

}  // namespace hc::compiler
