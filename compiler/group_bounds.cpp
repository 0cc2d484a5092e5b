#include "group_bounds.hpp"

namespace hc::compiler {
namespace {

constexpr int deepest_interval = 12;

/// Both ends belong to it, and have 128 bits.
struct interval {
  Value* least;
  Value* greatest;
};

/// Interval arithmetic on signed numbers. It holds only if no value that varies wraps.
class interval_emitter {
 public:
  interval_emitter(ir_builder& b, const kernel_request& request, const divergence& shapes)
      : b_(b), request_(request), shapes_(shapes), holds_(b.getTrue()) {}

  Value* holds() const { return holds_; }

  bool can_bound(const Value* value, int depth = 0) const {
    if (!value->getType()->isIntegerTy() || value->getType()->getIntegerBitWidth() > 64) return false;
    if (shapes_.is_uniform(value) || isa<Argument>(value)) return true;
    const auto* const instruction = dyn_cast<Instruction>(value);
    return depth < deepest_interval && instruction != nullptr && has_known_interval(*instruction) &&
           all_of(
               instruction->operand_values(), [&](const Value* each) { return can_bound(each, depth + 1); });
  }

  interval of(Value* value) {
    if (shapes_.is_uniform(value)) return {wide(value), wide(value)};
    if (const auto* const position = dyn_cast<Argument>(value)) {
      Value* const shape = position->getParent()->getArg(parameter::shape);
      Value* const size = request_.group_size(b_, shape, position->getArgNo() - parameter::x);
      return {number(0), b_.CreateSub(wide(size), number(1))};
    }
    const interval result = of_instruction(cast<Instruction>(*value));
    const unsigned bits = value->getType()->getIntegerBitWidth();
    require(b_.CreateICmpSGE(result.least, number(minIntN(bits))));
    require(b_.CreateICmpSLE(result.greatest, number(maxIntN(bits))));
    return result;
  }

  /// The values then have the same order as unsigned numbers.
  void require_one_sign(const interval& values) {
    require(b_.CreateIsNotNeg(b_.CreateXor(values.least, values.greatest)));
  }

 private:
  bool has_known_interval(const Instruction& instruction) const {
    if (instruction.isShift()) {
      const auto* const distance = dyn_cast<ConstantInt>(instruction.getOperand(1));
      return distance != nullptr && distance->getValue().ult(distance->getBitWidth());
    }
    if (const auto* const either = dyn_cast<PossiblyDisjointInst>(&instruction)) return either->isDisjoint();
    if (isa<CastInst>(instruction)) return !shapes_.is_uniform(instruction.getOperand(0));
    return is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul}, instruction.getOpcode());
  }

  interval of_instruction(Instruction& instruction) {
    const interval left = of(instruction.getOperand(0));
    if (isa<ZExtInst>(instruction) || instruction.getOpcode() == Instruction::LShr)
      require(b_.CreateIsNotNeg(left.least));
    if (isa<CastInst>(instruction)) return left;
    const interval right = of(instruction.getOperand(1));
    const auto end_by_end = [&](Instruction::BinaryOps operation) {
      return interval{b_.CreateBinOp(operation, left.least, right.least),
                      b_.CreateBinOp(operation, left.greatest, right.greatest)};
    };
    switch (instruction.getOpcode()) {
      case Instruction::Add:
      case Instruction::Or: return end_by_end(Instruction::Add);
      case Instruction::Sub:
        return {b_.CreateSub(left.least, right.greatest), b_.CreateSub(left.greatest, right.least)};
      case Instruction::Mul: return product(left, right);
      default: return end_by_end(cast<BinaryOperator>(instruction).getOpcode());
    }
  }

  interval product(const interval& left, const interval& right) {
    Value* const first = b_.CreateMul(left.least, right.least);
    interval result = {first, first};
    for (Value* const corner :
         {b_.CreateMul(left.least, right.greatest), b_.CreateMul(left.greatest, right.least),
          b_.CreateMul(left.greatest, right.greatest)})
      result = {b_.CreateBinaryIntrinsic(Intrinsic::smin, result.least, corner),
                b_.CreateBinaryIntrinsic(Intrinsic::smax, result.greatest, corner)};
    return result;
  }

  Value* wide(Value* value) { return b_.CreateSExt(value, b_.getInt128Ty()); }
  Value* number(std::int64_t value) { return ConstantInt::getSigned(b_.getInt128Ty(), value); }
  void require(Value* condition) { holds_ = b_.CreateAnd(condition, holds_); }

  ir_builder& b_;
  const kernel_request& request_;
  const divergence& shapes_;
  Value* holds_;
};

}  // namespace

Value* emit_all_go_to(const kernel_request& request, const divergence& shapes, BranchInst& branch,
                      const BasicBlock* successor) {
  const auto* const comparison = branch.isConditional() ? dyn_cast<ICmpInst>(branch.getCondition()) : nullptr;
  if (comparison == nullptr || comparison->isEquality()) return nullptr;
  CmpInst::Predicate predicate =
      branch.getSuccessor(0) == successor ? comparison->getPredicate() : comparison->getInversePredicate();
  Value* varying = comparison->getOperand(0);
  Value* limit = comparison->getOperand(1);
  if (shapes.is_uniform(varying)) {
    std::swap(varying, limit);
    predicate = CmpInst::getSwappedPredicate(predicate);
  }
  ir_builder b(&branch);
  interval_emitter intervals(b, request, shapes);
  if (shapes.is_uniform(varying) || !shapes.is_uniform(limit) || !intervals.can_bound(varying))
    return nullptr;

  const interval values = intervals.of(varying);
  if (CmpInst::isUnsigned(predicate)) intervals.require_one_sign(values);
  const bool is_upper_limit = ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
  Value* const nearest = b.CreateTrunc(is_upper_limit ? values.greatest : values.least, limit->getType());
  return b.CreateAnd(intervals.holds(), b.CreateICmp(predicate, nearest, limit));
}

}  // namespace hc::compiler
