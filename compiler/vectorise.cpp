#include "vectorise.hpp"

#include "item_function.hpp"
#include "lane_by_lane.hpp"
#include "vector_memory.hpp"

namespace hc::compiler {
namespace {

/// Emits the blocks in the order of lockstep, as divergence.hpp describes it.
class vectoriser {
 public:
  vectoriser(const lockstep_region& region, const access_groups& groups, const vector_target& target,
             Function& result)
      : region_(region),
        shapes_(region.shapes()),
        groups_(groups),
        target_(target),
        b_(BasicBlock::Create(result.getContext(), "entry", &result)),
        values_(b_, region, result),
        mask_type_(values_.vector_type(b_.getInt1Ty())),
        entry_mask_(result.arg_size() > parameter::count
                        ? static_cast<Value*>(result.getArg(parameter::count))
                        : Constant::getAllOnesValue(mask_type_)) {}

  void emit() {
    for (const BasicBlock* const original : shapes_.order()) {
      BasicBlock* const gate = shapes_.is_meeting_point(original) ? new_block(b_, "meet") : nullptr;
      blocks_.push_back({gate, new_block(b_, original->getName()), new_local(b_, mask_type_, "lanes")});
      b_.CreateStore(Constant::getNullValue(mask_type_), blocks_.back().lanes);
      for (const PHINode& phi : original->phis())
        incoming_[&phi] =
            new_local(b_, shapes_.is_uniform(&phi) ? phi.getType() : values_.vector_type(phi.getType()));
    }
    b_.CreateBr(blocks_.front().body);
    for (BasicBlock* const original : shapes_.order()) {
      enter(*original);
      for (Instruction& instruction : make_range(original->getFirstNonPHIIt(), std::prev(original->end())))
        emit(instruction);
      leave(*original);
    }
  }

 private:
  struct vector_block {
    BasicBlock* gate;  ///< Of a meeting point. Skips the body if no lane is waiting for it.
    BasicBlock* body;
    AllocaInst* lanes;  ///< Those that run it next.
  };

  const vector_block& block_of(const BasicBlock* original) const {
    return blocks_[shapes_.index_of(original)];
  }
  Value* load(AllocaInst* variable) { return b_.CreateLoad(variable->getAllocatedType(), variable); }
  Value* is_any(Value* mask) { return b_.CreateIsNotNull(values_.bits_of(mask)); }

  void enter(const BasicBlock& original) {
    const vector_block& own = block_of(&original);
    const BitVector& others = shapes_.waiting_during(&original);
    if (own.gate != nullptr) {
      b_.SetInsertPoint(own.gate);
      if (others.none()) b_.CreateBr(own.body);
      if (others.any()) b_.CreateCondBr(is_any(load(own.lanes)), own.body, blocks_[others.find_first()].gate);
    }
    b_.SetInsertPoint(own.body);
    values_.begin_block(original,
                        others.any() || shapes_.is_failing(&original) ? load(own.lanes) : entry_mask_);
    b_.CreateStore(Constant::getNullValue(mask_type_), own.lanes);
    for (const PHINode& phi : original.phis()) {
      AllocaInst* const variable = incoming_.lookup(&phi);
      values_.define(phi, load(variable));
      b_.CreateStore(PoisonValue::get(variable->getAllocatedType()), variable);
    }
  }

  void emit(Instruction& instruction) {
    b_.SetCurrentDebugLocation(instruction.getDebugLoc());
    switch (region_.treatment_of(instruction)) {
      case treatment::once: return values_.define(instruction, emit_once(instruction));
      case treatment::widened: return values_.define(instruction, widen(values_, instruction));
      case treatment::access:
        if (const access_group& group = *groups_.lookup(&instruction); group.place() == &instruction)
          emit_accesses(values_, group, target_);
        return;
      case treatment::lane_by_lane: return emit_lane_by_lane(values_, region_.indivisible_run(instruction));
      default: return;
    }
  }

  Value* emit_once(Instruction& instruction) {
    if (!all_of(instruction.operand_values(), [&](const Value* each) { return shapes_.is_uniform(each); }))
      return values_.first_lane().compute(instruction);
    if (const auto* const local = dyn_cast<AllocaInst>(&instruction)) {
      AllocaInst* const copy = new_local(b_, local->getAllocatedType());
      copy->setAlignment(local->getAlign());
      return copy;
    }
    Instruction* const copy = instruction.clone();
    copy->dropUnknownNonDebugMetadata({LLVMContext::MD_tbaa, LLVMContext::MD_range});
    for (Use& operand : copy->operands()) operand.set(values_.scalar(operand));
    return b_.Insert(copy);
  }

  void leave(const BasicBlock& original) {
    const Instruction* const end = original.getTerminator();
    b_.SetCurrentDebugLocation(end->getDebugLoc());
    if (end->getNumSuccessors() == 0) {
      b_.Insert(end->clone());
    } else if (all_equal(successors(end))) {
      jump(original, end->getSuccessor(0), values_.mask());
    } else if (Value* const condition = cast<BranchInst>(end)->getCondition();
               shapes_.is_uniform(condition)) {
      branch(original, values_.scalar(condition), {values_.mask(), values_.mask()});
    } else {
      // A lane that is not active may hold poison, which a select hides.
      Value* const holds = values_.vector(condition);
      const std::array sides = {b_.CreateLogicalAnd(values_.mask(), holds),
                                b_.CreateLogicalAnd(values_.mask(), b_.CreateNot(holds))};
      shapes_.diverges(&original) ? diverge(original, sides) : fail_or_go_on(original, sides);
    }
  }

  void branch(const BasicBlock& original, Value* condition, std::array<Value*, 2> masks) {
    const std::array edges = {new_block(b_, "edge"), new_block(b_, "edge")};
    b_.CreateCondBr(condition, edges[0], edges[1]);
    for (unsigned side = 0; side < 2; ++side) {
      b_.SetInsertPoint(edges[side]);
      jump(original, original.getTerminator()->getSuccessor(side), masks[side]);
    }
  }

  void fail_or_go_on(const BasicBlock& original, std::array<Value*, 2> sides) {
    const bool fails_if_true = shapes_.is_failing(original.getTerminator()->getSuccessor(0));
    Value* const failing = sides[fails_if_true ? 0 : 1];
    Value* const is_failure = is_any(failing);
    if (fails_if_true) return branch(original, is_failure, {failing, values_.mask()});
    branch(original, b_.CreateNot(is_failure), {values_.mask(), failing});
  }

  void diverge(const BasicBlock& original, std::array<Value*, 2> sides) {
    BitVector next = shapes_.waiting_during(&original);
    for (const auto [target, mask] : zip(successors(&original), sides)) {
      send(original, target, mask);
      next.set(shapes_.index_of(target));
    }
    b_.CreateBr(blocks_[next.find_first()].gate);
  }

  void jump(const BasicBlock& original, const BasicBlock* target, Value* mask) {
    if (shapes_.is_failing(target)) {
      // Only the first lane that fails goes on.
      Value* const bits = values_.bits_of(mask);
      mask = b_.CreateBitCast(b_.CreateAnd(bits, b_.CreateNeg(bits)), mask_type_);
    }
    send(original, target, mask);
    const BitVector& others = shapes_.waiting_during(&original);
    const bool passes_others = others.any() && !shapes_.is_failing(target) &&
                               others.find_first() < static_cast<int>(shapes_.index_of(target));
    const vector_block& next = passes_others ? blocks_[others.find_first()] : block_of(target);
    b_.CreateBr(next.gate != nullptr ? next.gate : next.body);
  }

  /// Makes those lanes wait at `target`, with the values of its phis.
  void send(const BasicBlock& original, const BasicBlock* target, Value* mask) {
    const vector_block& next = block_of(target);
    const bool joins_others = next.gate != nullptr;
    for (const PHINode& phi : target->phis()) {
      Value* const source = phi.getIncomingValueForBlock(&original);
      AllocaInst* const variable = incoming_.lookup(&phi);
      Value* value = shapes_.is_uniform(&phi) ? values_.scalar(source) : values_.vector(source);
      if (joins_others && !shapes_.is_uniform(&phi)) value = b_.CreateSelect(mask, value, load(variable));
      b_.CreateStore(value, variable);
    }
    b_.CreateStore(joins_others ? b_.CreateOr(load(next.lanes), mask) : mask, next.lanes);
  }

  const lockstep_region& region_;
  const divergence& shapes_;
  const access_groups& groups_;
  const vector_target& target_;
  ir_builder b_;
  lane_values values_;
  Type* mask_type_;
  Value* entry_mask_;
  std::vector<vector_block> blocks_;
  DenseMap<const PHINode*, AllocaInst*> incoming_;
};

}  // namespace

Function& vectorise(toolkit& tools, const lockstep_region& region, const access_groups& groups,
                    const vector_target& target, lane_use use) {
  const Function& original = region.function();
  SmallVector<Type*> types(original.getFunctionType()->params());
  if (use == lane_use::masked)
    types.push_back(FixedVectorType::get(Type::getInt1Ty(original.getContext()), region.lanes()));
  Function& result =
      tools.new_function(original, FunctionType::get(original.getReturnType(), types, false),
                         original.getName() + (use == lane_use::masked ? ".masked" : ".whole"));
  for (const auto [from, to] : zip(original.args(), result.args())) to.setName(from.getName());
  vectoriser(region, groups, target, result).emit();
  tools.run(result, "mem2reg,sccp,instsimplify,simplifycfg,early-cse,adce");
  tools.finish_pass("vectorise", result);
  return result;
}

}  // namespace hc::compiler
