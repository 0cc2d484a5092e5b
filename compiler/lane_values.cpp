#include "lane_values.hpp"

#include "item_function.hpp"

namespace hc::compiler {
namespace {

/// No processor divides vectors of integers, but a double holds every quotient of 32 bits closely enough.
Value* divide_as_doubles(ir_builder& b, unsigned opcode, Value* dividend, Value* divisor) {
  const bool is_signed = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  Type* const doubles = dividend->getType()->getWithNewType(b.getDoubleTy());
  const Instruction::CastOps to_double = is_signed ? Instruction::SIToFP : Instruction::UIToFP;
  Value* const whole = b.CreateCast(to_double, dividend, doubles);
  // The half keeps the quotient away from an integer, so -ffast-math may multiply by a reciprocal instead.
  Value* const left = b.CreateFAdd(whole, b.CreateCopySign(ConstantFP::get(doubles, 0.5), whole));
  Value* const exact = b.CreateFDiv(left, b.CreateCast(to_double, divisor, doubles));
  Value* const quotient =
      b.CreateCast(is_signed ? Instruction::FPToSI : Instruction::FPToUI, exact, dividend->getType());
  const bool is_remainder = opcode == Instruction::SRem || opcode == Instruction::URem;
  return is_remainder ? b.CreateSub(dividend, b.CreateMul(quotient, divisor)) : quotient;
}

Value* widen_division(lane_values& values, BinaryOperator& division) {
  ir_builder& b = values.builder();
  Value* const dividend = values.vector(division.getOperand(0));
  Value* divisor = values.vector(division.getOperand(1));
  if (!isa<Constant>(divisor) && division.getType()->getIntegerBitWidth() <= 32)
    return divide_as_doubles(b, division.getOpcode(), dividend, divisor);
  // A lane that is not active must not trap.
  if (!isSafeToSpeculativelyExecute(&division))
    divisor = b.CreateSelect(values.mask(), divisor, ConstantInt::get(divisor->getType(), 1));
  return b.CreateBinOp(division.getOpcode(), dividend, divisor);
}

Value* widen_call(lane_values& values, CallInst& call) {
  SmallVector<Value*> arguments;
  for (const Use& argument : call.args())
    arguments.push_back(call.paramHasAttr(argument.getOperandNo(), Attribute::ImmArg)
                            ? argument.get()
                            : values.vector(argument));
  CallInst* const wide = values.builder().CreateIntrinsic(
      values.vector_type(call.getType()), values.region().vector_intrinsic_of(call), arguments);
  wide->copyIRFlags(&call);
  return wide;
}

}  // namespace

void lane_values::begin_block(const BasicBlock& original, Value* mask) {
  block_ = &original;
  mask_ = mask;
  starts_[&original] = b_.GetInsertBlock();
}

Value* lane_values::scalar(Value* uniform) {
  if (const auto* const argument = dyn_cast<Argument>(uniform))
    return vector_form_.getArg(argument->getArgNo());
  auto* const instruction = dyn_cast<Instruction>(uniform);
  return instruction != nullptr ? defined(*instruction) : uniform;
}

Value* lane_values::vector(Value* original) {
  const value_shape shape = shapes().shape_of(original);
  if (shape.is_uniform()) return b_.CreateVectorSplat(lanes(), scalar(original));
  if (auto* const instruction = dyn_cast<Instruction>(original)) {
    if (defined_.contains(instruction)) return defined(*instruction);
    if (shape.condition != linear_if::always) return widen(*this, *instruction);
  }
  Value* const first = first_lane().value_of(original);
  if (first->getType()->isPointerTy())
    return b_.CreateGEP(b_.getInt8Ty(), first, steps(b_.getInt64Ty(), shape.stride));
  return b_.CreateAdd(b_.CreateVectorSplat(lanes(), first), steps(first->getType(), shape.stride));
}

first_item lane_values::first_lane() {
  return {b_,
          shapes(),
          [this](Value* uniform) { return scalar(uniform); },
          vector_form_.getArg(parameter::x),
          b_.getInt64(lanes() - 1),
          lanes()};
}

Constant* lane_values::steps(Type* integer, std::int64_t stride) const {
  SmallVector<Constant*> elements;
  for (unsigned lane = 0; lane < lanes(); ++lane)
    elements.push_back(
        b_.getInt(APInt(64, static_cast<std::uint64_t>(stride) * lane).trunc(integer->getIntegerBitWidth())));
  return ConstantVector::get(elements);
}

Value* lane_values::defined(Instruction& original) {
  Value* const value = defined_.lookup(&original);
  auto* const definition = dyn_cast<Instruction>(value);
  if (original.getParent() == block_ || definition == nullptr || isa<AllocaInst>(definition)) return value;
  AllocaInst*& variable = variables_[&original];
  if (variable == nullptr) {
    variable = new_local(b_, value->getType());
    BasicBlock* const home = definition->getParent();
    ir_builder(home,
               isa<PHINode>(definition) ? home->getFirstInsertionPt() : std::next(definition->getIterator()))
        .CreateStore(value, variable);
    // Without this, a path that skips the definition would keep the value of the round before alive.
    if (const Loop* const loop = shapes().loops().getLoopFor(original.getParent())) {
      BasicBlock* const start = starts_.lookup(loop->getHeader());
      ir_builder(start, start->begin()).CreateStore(PoisonValue::get(value->getType()), variable);
    }
  }
  return b_.CreateLoad(value->getType(), variable);
}

Value* widen(lane_values& values, Instruction& instruction) {
  if (auto* const call = dyn_cast<CallInst>(&instruction)) return widen_call(values, *call);
  if (instruction.isIntDivRem()) return widen_division(values, cast<BinaryOperator>(instruction));
  Instruction* const wide = instruction.clone();
  wide->dropUnknownNonDebugMetadata();
  wide->mutateType(values.vector_type(instruction.getType()));
  for (Use& operand : wide->operands()) {
    const bool may_be_scalar =
        isa<GetElementPtrInst>(wide) || (isa<SelectInst>(wide) && operand.getOperandNo() == 0);
    operand.set(may_be_scalar ? values.scalar_or_vector(operand) : values.vector(operand));
  }
  return values.builder().Insert(wide);
}

}  // namespace hc::compiler
