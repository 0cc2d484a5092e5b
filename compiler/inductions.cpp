#include "inductions.hpp"

#include "sync_points.hpp"

namespace hc::compiler {
namespace {

struct induction {
  PHINode* phi;
  Instruction* next;
  BasicBlock* preheader;
};

/// Whether the value is the phi, or is its low half with the sign extended and nothing else reads the phi. An
/// `int` to which the kernel adds a 64-bit number has that form.
bool stands_for(const Value* value, const PHINode& phi) {
  using namespace PatternMatch;
  return value == &phi ||
         (phi.hasOneUse() &&
          match(value, m_AShr(m_OneUse(m_Shl(m_Specific(&phi), m_SpecificInt(32))), m_SpecificInt(32))));
}

/// Whether `next` adds something uniform to `phi`.
bool is_uniform_step(const PHINode& phi, const Instruction& next, const divergence& shapes) {
  if (!isa<GetElementPtrInst>(next) && next.getOpcode() != Instruction::Add &&
      next.getOpcode() != Instruction::Sub)
    return false;
  const unsigned own = next.isCommutative() && stands_for(next.getOperand(1), phi) ? 1 : 0;
  return stands_for(next.getOperand(own), phi) && !phi.getType()->isVectorTy() &&
         all_of(next.operands(),
                [&](const Use& each) { return each.getOperandNo() == own || shapes.is_uniform(each); });
}

void split(const induction& counter) {
  PHINode& phi = *counter.phi;
  ir_builder b(&phi);
  const bool is_pointer = phi.getType()->isPointerTy();
  PHINode* const distance = b.CreatePHI(is_pointer ? b.getInt64Ty() : phi.getType(), 2, "distance");

  b.SetInsertPoint(counter.next);
  Value* const step = is_pointer
                          ? emitGEPOffset(&b, layout_of(phi), counter.next, /*NoAssumptions=*/true)
                          : counter.next->getOperand(stands_for(counter.next->getOperand(0), phi) ? 1 : 0);
  Value* const further = counter.next->getOpcode() == Instruction::Sub ? b.CreateSub(distance, step)
                                                                       : b.CreateAdd(distance, step);
  for (BasicBlock* const from : phi.blocks())
    distance->addIncoming(from == counter.preheader ? Constant::getNullValue(distance->getType()) : further,
                          from);

  b.SetInsertPoint(phi.getParent()->getFirstInsertionPt());
  Value* const start = phi.getIncomingValueForBlock(counter.preheader);
  // The upper half of the new value is another, which a flag of the shift may not allow.
  if (auto* const shift = dyn_cast<BinaryOperator>(phi.user_back()); shift != nullptr && shift->isShift())
    shift->dropPoisonGeneratingFlags();
  phi.replaceAllUsesWith(is_pointer ? b.CreatePtrAdd(start, distance) : b.CreateAdd(start, distance));
  phi.eraseFromParent();
}

}  // namespace

void split_inductions(toolkit& tools, Function& item) {
  std::vector<induction> found;
  const group_analysis group(tools, item);
  for (const Loop* const loop : group.shapes().loops().getLoopsInPreorder()) {
    for (PHINode& phi : loop->getHeader()->phis()) {
      auto* const next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop->getLoopLatch()));
      if (next != nullptr && !group.shapes().is_uniform(&phi) && is_uniform_step(phi, *next, group.shapes()))
        found.push_back({&phi, next, loop->getLoopPreheader()});
    }
  }
  for_each(found, split);
  tools.finish_pass("split-inductions", item);
}

}  // namespace hc::compiler
