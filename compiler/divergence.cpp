#include "divergence.hpp"

#include "callees.hpp"
#include "item_function.hpp"
#include "source_marks.hpp"

namespace hc::compiler {
namespace {

/// The items of a group run a region one after another. They all read one value from one address only if none
/// of them writes it in between.
bool is_steady(const LoadInst& load) {
  const auto* const variable = dyn_cast<GlobalVariable>(getUnderlyingObject(load.getPointerOperand()));
  return is_as_in_source(load) || is_constant_load(&load) ||
         (variable != nullptr && variable->isConstant()) ||
         role_of(load.getPointerOperand()) == variable_role::closure_copy;
}

bool add_to(BitVector& set, const BitVector& added) {
  const bool grows = added.test(set);
  set |= added;
  return grows;
}

}  // namespace

divergence::divergence(Function& function, item_span span)
    : span_(span),
      layout_(function.getParent()->getDataLayout()),
      dominators_(function),
      loops_(dominators_),
      failing_(failing_blocks(function)),
      order_(order_blocks(function, loops_)),
      waiting_(order_.size(), BitVector(order_.size())),
      meeting_points_(order_.size()) {
  for (const auto [index, block] : enumerate(order_)) indices_[block] = index;
  if (span.is_whole_group) {
    for (const unsigned position : {parameter::x, parameter::y, parameter::z})
      shapes_[function.getArg(position)] = value_shape::varying();
  } else {
    shapes_[function.getArg(parameter::x)] = {
        true, 1, linear_if::always, span.lanes == 0 ? 0 : Log2_32(span.lanes), true, true};
  }
  // Everything starts as uniform, and only ever becomes less so.
  for (bool has_changed = true; has_changed;) {
    has_changed = update_shapes();
    has_changed |= update_waiting();
  }
}

value_shape divergence::shape_of(const Value* value) const {
  value_shape shape = value_shape::uniform();
  if (const auto found = shapes_.find(value); found != shapes_.end()) shape = found->second;
  if (span_.lanes != 0 && shape.is_uniform() && value->getType()->isIntegerTy())
    shape.aligned_bits =
        std::max(shape.aligned_bits, computeKnownBits(value, layout_).countMinTrailingZeros());
  return shape;
}

bool divergence::diverges(const BasicBlock* block) const {
  const Instruction* const end = block->getTerminator();
  if (end->getNumSuccessors() < 2 || end->getSuccessor(0) == end->getSuccessor(1) ||
      any_of(successors(block), [&](const BasicBlock* next) { return is_failing(next); }))
    return false;
  return isa<InvokeInst>(end) || !is_uniform(cast<BranchInst>(end)->getCondition());
}

bool divergence::update_shapes() {
  bool has_changed = false;
  for (const BasicBlock* const block : order_) {
    for (const Instruction& instruction : *block) {
      const value_shape shape = compute_shape(instruction);
      value_shape& known = shapes_.try_emplace(&instruction, value_shape::uniform()).first->second;
      if (known.is_varying() || known == shape) continue;
      known = shape;
      has_changed = true;
    }
  }
  return has_changed;
}

value_shape divergence::compute_shape(const Instruction& instruction) const {
  if (const auto* const phi = dyn_cast<PHINode>(&instruction)) return shape_of_phi(*phi);
  if (differs_with_equal_operands(instruction)) return value_shape::varying();
  const auto is_known_uniform = [&](const Value* each) {
    const auto found = shapes_.find(each);
    return found == shapes_.end() || found->second.is_uniform();
  };
  if (all_of(instruction.operand_values(), is_known_uniform)) return value_shape::uniform();
  return derive_shape(instruction, [&](const Value* each) { return shape_of(each); }, span_.lanes);
}

value_shape divergence::shape_of_phi(const PHINode& phi) const {
  if (!all_of(phi.incoming_values(), [&](const Value* each) { return is_uniform(each); }))
    return value_shape::varying();
  const BasicBlock* const block = phi.getParent();
  if (!is_meeting_point(block)) return value_shape::uniform();
  // Items that leave a loop in different rounds bring different values of one instruction.
  const Loop* const left = loops_.getLoopFor(phi.getIncomingBlock(0));
  const bool is_left_in_turns = left != nullptr && waiting_during(left->getHeader()).test(index_of(block));
  return is_left_in_turns || !all_equal(phi.incoming_values()) ? value_shape::varying()
                                                               : value_shape::uniform();
}

bool divergence::differs_with_equal_operands(const Instruction& instruction) const {
  if (isa<AllocaInst>(instruction)) return span_.is_whole_group;
  if (const auto* const load = dyn_cast<LoadInst>(&instruction))
    return !load->isSimple() || (span_.is_whole_group && !is_steady(*load));
  if (const auto* const store = dyn_cast<StoreInst>(&instruction)) return !store->isSimple();
  if (const auto* const run = dyn_cast<MemIntrinsic>(&instruction)) return run->isVolatile();
  if (const auto* const call = dyn_cast<CallBase>(&instruction))
    return !is_compiler_fence(*call) && !call->isLifetimeStartOrEnd() && call->mayReadOrWriteMemory();
  return isa<AtomicRMWInst, AtomicCmpXchgInst, LandingPadInst, VAArgInst>(instruction);
}

bool divergence::update_waiting() {
  bool has_changed = false;
  for (const BasicBlock* const block : order_) {
    // If no item turns out to be waiting at a meeting point, the order goes on to the next one.
    if (is_meeting_point(block) && waiting_during(block).any())
      has_changed |= go_to_first_of(waiting_during(block));
    has_changed |= leave(block);
  }
  return has_changed;
}

bool divergence::leave(const BasicBlock* block) {
  const BitVector waiting = waiting_during(block);
  if (diverges(block)) {
    BitVector targets = waiting;
    for (const BasicBlock* const next : successors(block)) targets.set(index_of(next));
    return go_to_first_of(targets);
  }
  bool has_changed = false;
  for (const BasicBlock* const next : successors(block)) {
    if (is_failing(next)) continue;
    if (waiting.none() || static_cast<int>(index_of(next)) < waiting.find_first()) {
      has_changed |= add_to(waiting_[index_of(next)], waiting);
    } else {
      has_changed |= go_to_first_of(BitVector(waiting).set(index_of(next)));
    }
  }
  return has_changed;
}

bool divergence::go_to_first_of(BitVector blocks) {
  const bool has_new_meeting_point = add_to(meeting_points_, blocks);
  const int first = blocks.find_first();
  return add_to(waiting_[first], blocks.reset(first)) || has_new_meeting_point;
}

}  // namespace hc::compiler
