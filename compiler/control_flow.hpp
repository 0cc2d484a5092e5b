// The form of control flow that the analyses need, and an order of its blocks.
#pragma once

#include "toolkit.hpp"

namespace hc::compiler {

using block_set = SmallPtrSet<const BasicBlock*, 16>;

/// Leaves one return and no switch. Each loop gets a preheader, exit blocks of its own, and one latch that
/// only jumps back. Values leave a loop through phis in its exit blocks.
void normalise_control_flow(toolkit& tools, Function& function);

/// Whether some loop can be entered at two blocks, as `goto` can arrange.
bool is_irreducible(Function& function);

/// The blocks from which every path ends in a throw or an abort, with no wait on the way. An item that
/// reaches one fails its launch.
block_set failing_blocks(const Function& function);

/// A topological order, in which each loop is one run of blocks from its header to its latch, and each arm of
/// a branch is complete before the other begins.
std::vector<BasicBlock*> order_blocks(Function& function, const LoopInfo& loops);

/// Emits `for (i = first; i < last; i += step) body(i)`, for a range that is not empty.
void emit_loop(ir_builder& b, Value* first, Value* last, std::uint64_t step, function_ref<void(Value*)> body);

/// Emits `if (condition) then(); else otherwise();`, or only one of them if the condition is a constant.
void emit_if(ir_builder& b, Value* condition, function_ref<void()> then, function_ref<void()> otherwise = {});

/// An empty block at the end of the function that `b` is in.
BasicBlock* new_block(ir_builder& b, const Twine& name);

/// A variable at the start of the function that `b` is in.
AllocaInst* new_local(ir_builder& b, Type* type, const Twine& name = "");

}  // namespace hc::compiler
