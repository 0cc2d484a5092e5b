#include "lockstep.hpp"

#include "callees.hpp"
#include "obstacles.hpp"
#include "private_memory.hpp"

namespace hc::compiler {
namespace {

constexpr std::uint64_t most_bytes_of_lane_copies = std::uint64_t{64} << 10;

Function& prepared_copy(toolkit& tools, Function& region, unsigned lanes) {
  ValueToValueMapTy map;
  Function& copy = tools.copy_of(region, region.getName() + ".lockstep", map);
  widen_locals_to_lanes(copy, lanes);
  normalise_control_flow(tools, copy);
  return copy;
}

bool is_hint(const Instruction& instruction) {
  const auto* const call = dyn_cast<IntrinsicInst>(&instruction);
  return call != nullptr && (call->getIntrinsicID() == Intrinsic::prefetch ||
                             (call->isAssumeLikeIntrinsic() && call->use_empty()));
}

}  // namespace

lockstep_region::lockstep_region(toolkit& tools, Function& region, unsigned lanes)
    : function_(prepared_copy(tools, region, lanes)),
      lanes_(lanes),
      shapes_(function_, item_span::vector(lanes)),
      library_(tools.result_of<TargetLibraryAnalysis>(function_)) {
  for (StoreInst* const store : all<StoreInst>(function_)) {
    if (store->isVolatile()) find_update(*store);
  }
}

void lockstep_region::find_update(StoreInst& store) {
  const auto is_passed = [](const Instruction& each) {
    const auto* const call = dyn_cast<CallInst>(&each);
    return (call != nullptr && is_compiler_fence(*call)) ||
           (!each.mayReadOrWriteMemory() && !each.mayHaveSideEffects());
  };
  Instruction* first = store.getPrevNode();
  while (first != nullptr && is_passed(*first)) first = first->getPrevNode();
  const auto* const load = dyn_cast_or_null<LoadInst>(first);
  if (load == nullptr || !load->isVolatile() || load->getPointerOperand() != store.getPointerOperand())
    return;
  SmallVector<Instruction*>& run = updates_[&store];
  for (Instruction* each = first; each != &store; each = each->getNextNode()) {
    if (each == first ||
        any_of(each->operand_values(), [&](const Value* operand) { return is_contained(run, operand); }))
      run.push_back(each);
  }
  within_updates_.insert(run.begin(), run.end());
  run.push_back(&store);
}

SmallVector<Instruction*> lockstep_region::indivisible_run(Instruction& last) const {
  return updates_.contains(&last) ? updates_.lookup(&last) : SmallVector<Instruction*>{&last};
}

Intrinsic::ID lockstep_region::vector_intrinsic_of(const CallInst& call) const {
  const Intrinsic::ID id = getIntrinsicForCallSite(call, &library_);
  // These have an operand or a result that is not one number for each lane.
  const bool is_odd = id == Intrinsic::powi || !call.getType()->isSingleValueType();
  return isTriviallyVectorizable(id) && !is_odd ? id : Intrinsic::not_intrinsic;
}

treatment lockstep_region::treatment_of(const Instruction& instruction) const {
  if (is_hint(instruction) || within_updates_.contains(&instruction)) return treatment::dropped;
  const value_shape shape = shapes_.shape_of(&instruction);
  if (shape.is_uniform()) return treatment::once;
  if (shape.is_linear && !instruction.isIntDivRem()) return treatment::on_demand;
  if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic() && !instruction.isVolatile()) {
    Type* const type = instruction.getAccessType();
    return is_lane_type(type, layout_of(instruction)) ? treatment::access : treatment::lane_by_lane;
  }
  // It may be the second half of a group's compare-and-exchange.
  if (isa<StoreInst>(instruction) && instruction.isVolatile() && !updates_.contains(&instruction))
    return treatment::impossible;
  if (isa<UnaryOperator, BinaryOperator, CastInst, CmpInst, SelectInst, GetElementPtrInst, FreezeInst>(
          instruction) &&
      none_of(instruction.operand_values(), [](const Value* each) { return each->getType()->isVectorTy(); }))
    return treatment::widened;
  if (const auto* const call = dyn_cast<CallInst>(&instruction);
      call != nullptr && vector_intrinsic_of(*call) != Intrinsic::not_intrinsic)
    return treatment::widened;
  return treatment::lane_by_lane;
}

bool lockstep_region::is_possible() const {
  if (shapes_.is_failing(&function_.getEntryBlock())) return false;
  std::uint64_t local_bytes = 0;
  for (const Instruction& instruction : instructions(function_)) {
    Type* const type = instruction.getType();
    if (isa<InvokeInst, LandingPadInst>(instruction)) return false;
    if (!type->isVoidTy() && !shapes_.is_uniform(&instruction) && !VectorType::isValidElementType(type))
      return false;
    if (const auto* const local = dyn_cast<AllocaInst>(&instruction))
      local_bytes += layout_of(*local).getTypeAllocSize(local->getAllocatedType());
    if (!isa<PHINode>(instruction) && !instruction.isTerminator() &&
        treatment_of(instruction) == treatment::impossible)
      return false;
  }
  // A lane that has left a loop waits for the others, so they must not be waiting for it.
  return local_bytes <= most_bytes_of_lane_copies && !may_spin(function_);
}

bool is_lane_type(Type* type, const DataLayout& layout) {
  return VectorType::isValidElementType(type) &&
         layout.getTypeSizeInBits(type) == layout.getTypeAllocSizeInBits(type);
}

}  // namespace hc::compiler
