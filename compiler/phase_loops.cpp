#include "phase_loops.hpp"

namespace hc::compiler {
namespace {

/// A loop whose only state is a counter from 0 up to `rounds`, and whose rounds do nothing unless
/// `counter <predicate> limit` holds.
struct guarded_loop {
  BasicBlock* preheader;
  BasicBlock* exit;
  PHINode* counter;
  BranchInst* guard;
  BranchInst* back_edge;
  unsigned rounds;
  bool is_active_if_true;
  CmpInst::Predicate predicate;
  Value* limit;
};

bool does_nothing(const BasicBlock& block) {
  return none_of(block, [](const Instruction& each) { return each.mayHaveSideEffects(); });
}

std::optional<guarded_loop> as_guarded_loop(const Loop& loop, ScalarEvolution& evolution) {
  BasicBlock* const header = loop.getHeader();
  BasicBlock* const latch = loop.getLoopLatch();
  BasicBlock* const exit = loop.getExitBlock();
  PHINode* const counter = loop.getCanonicalInductionVariable();
  // In LCSSA form, an exit with no phi shows that nothing uses a value of the loop afterwards.
  if (!loop.isInnermost() || !loop.isLoopSimplifyForm() || counter == nullptr || exit == nullptr ||
      header == latch || loop.getExitingBlock() != latch || !hasSingleElement(header->phis()) ||
      !exit->phis().empty() || !does_nothing(*header) || !does_nothing(*latch))
    return std::nullopt;
  const unsigned rounds = evolution.getSmallConstantTripCount(&loop);
  auto* const guard = dyn_cast<BranchInst>(header->getTerminator());
  auto* const back_edge = dyn_cast<BranchInst>(latch->getTerminator());
  if (rounds == 0 || rounds > INT_MAX || counter->getType()->getScalarSizeInBits() < 32 || guard == nullptr ||
      back_edge == nullptr || !guard->isConditional() || !is_contained(successors(guard), latch))
    return std::nullopt;

  const auto* const comparison = dyn_cast<ICmpInst>(guard->getCondition());
  if (comparison == nullptr || comparison->isEquality()) return std::nullopt;
  const bool is_counter_first = comparison->getOperand(0) == counter;
  Value* const limit = comparison->getOperand(is_counter_first ? 1 : 0);
  if (comparison->getOperand(is_counter_first ? 0 : 1) != counter || !loop.isLoopInvariant(limit))
    return std::nullopt;
  const bool is_active_if_true = guard->getSuccessor(1) == latch;
  const auto if_true = is_counter_first ? comparison->getPredicate() : comparison->getSwappedPredicate();
  const auto predicate = is_active_if_true ? if_true : CmpInst::getInversePredicate(if_true);
  return guarded_loop{loop.getLoopPreheader(), exit,      counter, guard, back_edge, rounds,
                      is_active_if_true,       predicate, limit};
}

/// How many rounds have `counter <below> limit`, where `below` is "less" or "less or equal".
Value* emit_rounds_below(ir_builder& b, const guarded_loop& loop, CmpInst::Predicate below) {
  const auto constant = [&](unsigned value) { return ConstantInt::get(loop.counter->getType(), value); };
  const unsigned equal = CmpInst::isStrictPredicate(below) ? 0 : 1;
  Value* const capped = b.CreateBinaryIntrinsic(Intrinsic::umin, loop.limit, constant(loop.rounds - equal));
  return b.CreateSelect(b.CreateICmp(below, constant(0), loop.limit), b.CreateAdd(capped, constant(equal)),
                        constant(0));
}

void trim(const guarded_loop& loop) {
  Instruction* const old_entry = loop.preheader->getTerminator();
  ir_builder b(old_entry);
  Value* first = ConstantInt::get(loop.counter->getType(), 0);
  Value* last = ConstantInt::get(loop.counter->getType(), loop.rounds);
  if (ICmpInst::isLT(loop.predicate) || ICmpInst::isLE(loop.predicate)) {
    last = emit_rounds_below(b, loop, loop.predicate);
  } else {
    first = emit_rounds_below(b, loop, CmpInst::getInversePredicate(loop.predicate));
  }
  b.CreateCondBr(b.CreateICmpULT(first, last), loop.counter->getParent(), loop.exit);
  old_entry->eraseFromParent();
  loop.counter->setIncomingValueForBlock(loop.preheader, first);
  loop.guard->setCondition(b.getInt1(loop.is_active_if_true));

  b.SetInsertPoint(loop.back_edge);
  Value* const next = loop.counter->getIncomingValueForBlock(loop.back_edge->getParent());
  const bool exits_if_true = loop.back_edge->getSuccessor(0) == loop.exit;
  loop.back_edge->setCondition(b.CreateICmp(exits_if_true ? CmpInst::ICMP_EQ : CmpInst::ICMP_NE, next, last));
}

}  // namespace

void trim_phase_loops(toolkit& tools, Function& kernel) {
  tools.run(kernel, "loop-simplify,lcssa");
  ScalarEvolution& evolution = tools.result_of<ScalarEvolutionAnalysis>(kernel);
  std::vector<guarded_loop> found;
  for (const Loop* const loop : tools.result_of<LoopAnalysis>(kernel).getLoopsInPreorder()) {
    if (const std::optional<guarded_loop> each = as_guarded_loop(*loop, evolution)) found.push_back(*each);
  }
  for (const guarded_loop& each : found) trim(each);
  tools.run(kernel, "simplifycfg");
  tools.finish_pass("trim-phase-loops", kernel);
}

}  // namespace hc::compiler
