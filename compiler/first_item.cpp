#include "first_item.hpp"

namespace hc::compiler {

Value* first_item::value_of(Value* linear) {
  if (Value* const known = computed_.lookup(linear)) return known;
  Value* const result = shapes_.is_uniform(linear) ? uniform_value_(linear)
                        : isa<Argument>(linear)    ? x_
                                                   : compute(*cast<Instruction>(linear));
  return computed_[linear] = result;
}

Value* first_item::compute(Instruction& instruction) {
  if (isa<SExtInst, ZExtInst>(instruction))
    return extended(instruction.getOperand(0), is_signed_extension(cast<CastInst>(instruction)),
                    instruction.getType());
  if (auto* const clamp = dyn_cast<MinMaxIntrinsic>(&instruction)) return compute_clamp(*clamp);
  if (instruction.isIntDivRem()) return compute_division(cast<BinaryOperator>(instruction));
  const unsigned opcode = arithmetic_opcode(instruction);
  if (opcode == Instruction::Add)
    return b_.CreateAdd(value_of(instruction.getOperand(0)), value_of(instruction.getOperand(1)));

  Value* const result = copy_of(instruction);
  const value_shape shape = shapes_.shape_of(&instruction);
  if (shape.condition == linear_if::always) return result;
  if (opcode == Instruction::LShr || opcode == Instruction::AShr)
    require_no_wrap(instruction.getOperand(0), opcode == Instruction::AShr);
  if (opcode == Instruction::And) {
    // The bits above those that the mask treats alike must be the same for all items.
    const unsigned changing = shapes_.is_uniform(instruction.getOperand(1)) ? 0 : 1;
    Value* const linear = instruction.getOperand(changing);
    const unsigned bits =
        unmixed_low_bits(computeKnownBits(instruction.getOperand(1 - changing), layout_of(instruction)));
    const APInt low = APInt::getLowBitsSet(linear->getType()->getIntegerBitWidth(), bits);
    require_below(b_.CreateAnd(value_of(linear), low), shapes_.shape_of(linear).stride,
                  b_.getInt(APInt::getOneBitSet(roomy_type(linear->getType())->getIntegerBitWidth(), bits)));
  }
  return result;
}

Value* first_item::extended(Value* linear, bool is_signed, Type* wide) {
  if (!shapes_.is_uniform(linear) && cannot_wrap(*linear, is_signed)) {
    auto& operation = cast<Instruction>(*linear);
    Value* const left = extended(operation.getOperand(0), is_signed, wide);
    Value* const right = extended(operation.getOperand(1), is_signed, wide);
    return b_.CreateBinOp(static_cast<Instruction::BinaryOps>(arithmetic_opcode(operation)), left, right);
  }
  require_no_wrap(linear, is_signed);
  return b_.CreateIntCast(value_of(linear), wide, is_signed);
}

std::array<Value*, 2> first_item::range_of(Value* first, std::int64_t stride, bool is_signed) {
  Type* const roomy = roomy_type(first->getType());
  Value* const start = b_.CreateIntCast(first, roomy, is_signed);
  Value* const end = b_.CreateNSWAdd(
      start, b_.CreateNSWMul(b_.CreateSExt(further_items_, roomy), ConstantInt::getSigned(roomy, stride)));
  return stride >= 0 ? std::array{start, end} : std::array{end, start};
}

void first_item::require_no_wrap(Value* linear, bool is_signed) {
  const value_shape shape = shapes_.shape_of(linear);
  const unsigned width = linear->getType()->getIntegerBitWidth();
  if (shape.stride == 0 || isa<Argument>(linear) || shape.changing_bits(lanes_).value_or(width) < width)
    return;
  const auto [least, greatest] = range_of(value_of(linear), shape.stride, is_signed);
  const auto limit = [&](const APInt& value) {
    return b_.CreateIntCast(b_.getInt(value), least->getType(), is_signed);
  };
  require(shape.stride > 0
              ? b_.CreateICmpSLE(
                    greatest, limit(is_signed ? APInt::getSignedMaxValue(width) : APInt::getMaxValue(width)))
              : b_.CreateICmpSGE(least,
                                 limit(is_signed ? APInt::getSignedMinValue(width) : APInt::getZero(width))));
}

/// Requires that the values, taken as unsigned, stay from zero up to `end`.
void first_item::require_below(Value* first, std::int64_t stride, Value* end) {
  const auto [least, greatest] = range_of(first, stride, false);
  require(stride >= 0 ? b_.CreateICmpSLT(greatest, end) : b_.CreateIsNotNeg(least));
}

/// An item that is there divides by the same divisor, so that is not zero.
Value* first_item::compute_division(BinaryOperator& division) {
  const unsigned opcode = division.getOpcode();
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Value* const dividend = value_of(division.getOperand(0));
  Value* const divisor = value_of(division.getOperand(1));
  const std::int64_t stride = shapes_.shape_of(division.getOperand(0)).stride;
  require_no_wrap(division.getOperand(0), is_signed);
  if (is_signed) require(b_.CreateIsNotNeg(b_.CreateOr(dividend, divisor)));
  Value* const rest = b_.CreateURem(dividend, divisor);
  require_below(rest, stride, b_.CreateZExt(divisor, roomy_type(divisor->getType())));
  return opcode == Instruction::URem || opcode == Instruction::SRem ? rest : b_.CreateUDiv(dividend, divisor);
}

Value* first_item::compute_clamp(MinMaxIntrinsic& clamp) {
  const unsigned changing = shapes_.is_uniform(clamp.getRHS()) ? 0 : 1;
  Value* const linear = clamp.getArgOperand(changing);
  require_no_wrap(linear, clamp.isSigned());
  const auto [least, greatest] =
      range_of(value_of(linear), shapes_.shape_of(linear).stride, clamp.isSigned());
  Value* const bound =
      b_.CreateIntCast(value_of(clamp.getArgOperand(1 - changing)), least->getType(), clamp.isSigned());
  require(ICmpInst::isLT(clamp.getPredicate()) ? b_.CreateICmpSLE(greatest, bound)
                                               : b_.CreateICmpSGE(least, bound));
  return value_of(linear);
}

Value* first_item::copy_of(Instruction& instruction) {
  Instruction* const copy = instruction.clone();
  copy->dropPoisonGeneratingAnnotations();
  for (Use& operand : copy->operands()) operand.set(value_of(operand.get()));
  return b_.Insert(copy);
}

}  // namespace hc::compiler
