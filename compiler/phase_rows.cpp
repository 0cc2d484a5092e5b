#include "phase_rows.hpp"

#include "variables.hpp"

namespace hc::compiler {
namespace {

/// <hc/group.hpp> sets it to false for each loop over the items of a phase.
constexpr const char* items_mark = "llvm.loop.distribute.enable";
constexpr const char* kept_mark = "hc.kept_row";
constexpr const char* no_unrolling = "llvm.loop.unroll.disable";

/// The loop vectoriser makes no tests at run time for a shorter loop.
constexpr unsigned shortest_tested_row = 16;

bool is_kept(const Loop* loop) { return getBooleanLoopAttribute(loop, kept_mark); }

bool is_contiguous_in_global_memory(Instruction& access, PredicatedScalarEvolution& evolution) {
  Value* const pointer = getLoadStorePointerOperand(&access);
  if (pointer == nullptr || isa<AllocaInst>(getUnderlyingObject(pointer)) || is_group_memory(pointer))
    return false;
  const SCEVAddRecExpr* const address = evolution.getAsAddRec(pointer);
  const auto* const step = address != nullptr ? dyn_cast<SCEVConstant>(address->getOperand(1)) : nullptr;
  return step != nullptr && step->getAPInt() == layout_of(access).getTypeAllocSize(access.getAccessType());
}

/// A phase with many subscripts of views is still a call, until `flatten` inlines it.
bool may_be_inlined_later(const Instruction& instruction) {
  const auto* const call = dyn_cast<CallBase>(&instruction);
  const Function* const callee = call != nullptr ? call->getCalledFunction() : nullptr;
  return callee != nullptr && !callee->isDeclaration();
}

bool suits_loop_vectoriser(Loop& row, ScalarEvolution& evolution) {
  if (evolution.getSmallConstantMaxTripCount(&row) < shortest_tested_row) return false;
  PredicatedScalarEvolution with_tests(evolution, row);
  const auto suits = [&](Instruction& each) {
    return may_be_inlined_later(each) || is_contiguous_in_global_memory(each, with_tests);
  };
  return any_of(row.blocks(), [&](BasicBlock* block) { return any_of(*block, suits); });
}

}  // namespace

void keep_row_as_loop(Loop& loop, ScalarEvolution& evolution) {
  if (getOptionalBoolLoopAttribute(&loop, items_mark) != false ||
      getBooleanLoopAttribute(&loop, no_unrolling))
    return;
  // Unrolling the loops round such a row would copy its tests for each row.
  if (loop.isInnermost() ? !suits_loop_vectoriser(loop, evolution) : none_of(loop.getSubLoops(), is_kept))
    return;
  LLVMContext& context = loop.getHeader()->getContext();
  const auto attribute = [&](const char* name) { return MDNode::get(context, MDString::get(context, name)); };
  loop.setLoopID(makePostTransformationMetadata(context, loop.getLoopID(), {},
                                                {attribute(no_unrolling), attribute(kept_mark)}));
}

void release_row(Loop* loop) {
  if (!is_kept(loop)) return;
  LLVMContext& context = loop->getHeader()->getContext();
  loop->setLoopID(makePostTransformationMetadata(context, loop->getLoopID(), {no_unrolling, kept_mark}, {}));
}

}  // namespace hc::compiler
