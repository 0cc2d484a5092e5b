#include "shapes.hpp"

namespace hc::compiler {
namespace {

/// Keeps the product of a stride and a vector's length far from overflow.
constexpr unsigned most_stride_bits = 44;

/// With a shorter period, too many vectors would straddle a multiple of it for a test to pay.
constexpr unsigned least_tested_bits = 5;

class shape_rules {
 public:
  shape_rules(const Instruction& instruction, shape_lookup shape_of, unsigned items)
      : instruction_(instruction), shape_of_(shape_of), items_(items) {}

  value_shape derive() const {
    if (const auto* const address = dyn_cast<GetElementPtrInst>(&instruction_)) return of_address(*address);
    if (const auto* const choice = dyn_cast<SelectInst>(&instruction_)) return of_select(*choice);
    if (!instruction_.getType()->isIntegerTy()) return {};
    if (isa<MinMaxIntrinsic>(instruction_)) return with_uniform_operand(&shape_rules::of_clamp);
    switch (arithmetic_opcode(instruction_)) {
      case Instruction::Add: return of_sum(1);
      case Instruction::Sub: return of_sum(-1);
      case Instruction::Mul: return with_uniform_operand(&shape_rules::of_product);
      case Instruction::And: return with_uniform_operand(&shape_rules::of_and);
      case Instruction::Or:
      case Instruction::Xor: return with_uniform_operand(&shape_rules::of_or);
      case Instruction::Trunc:
        return linear(operand(0).stride, operand(0).condition, operand(0).aligned_bits);
      case Instruction::SExt:
      case Instruction::ZExt: return of_extension(is_signed_extension(cast<CastInst>(instruction_)));
      default:
        return isa<BinaryOperator>(instruction_) && operand(1).is_uniform() ? of_shift_or_division()
                                                                            : value_shape{};
    }
  }

 private:
  using rule = value_shape (shape_rules::*)(const value_shape& changing, const Value* uniform) const;

  value_shape operand(unsigned position) const { return shape_of_(instruction_.getOperand(position)); }
  unsigned width() const { return layout_of(instruction_).getTypeSizeInBits(instruction_.getType()); }
  KnownBits known_bits(const Value* value) const { return computeKnownBits(value, layout_of(instruction_)); }

  value_shape linear(std::int64_t stride, linear_if condition, unsigned aligned_bits) const {
    if (width() < 8 || !isIntN(std::min(width() - 2, most_stride_bits), stride)) return {};
    value_shape result = {true, stride, condition, std::min(aligned_bits, width())};
    const std::optional<unsigned> changing = result.changing_bits(items_);
    result.extends_signed = result.extends_unsigned = stride == 0 || (changing && *changing < width());
    return result;
  }

  /// An operation that cannot wrap can be done in more bits instead.
  value_shape arithmetic(std::int64_t stride, unsigned aligned_bits) const {
    const value_shape a = operand(0);
    const value_shape b = operand(1);
    value_shape result = linear(stride, std::max(a.condition, b.condition), aligned_bits);
    result.extends_signed |= cannot_wrap(instruction_, true) && a.extends_signed && b.extends_signed;
    result.extends_unsigned |= cannot_wrap(instruction_, false) && a.extends_unsigned && b.extends_unsigned;
    return result;
  }

  value_shape with_uniform_operand(rule apply) const {
    if (operand(1).is_uniform()) return (this->*apply)(operand(0), instruction_.getOperand(1));
    if (operand(0).is_uniform()) return (this->*apply)(operand(1), instruction_.getOperand(0));
    return {};
  }

  value_shape of_sum(int sign) const {
    return arithmetic(operand(0).stride + sign * operand(1).stride,
                      std::min(operand(0).aligned_bits, operand(1).aligned_bits));
  }

  value_shape scaled(const value_shape& changing, std::int64_t factor, unsigned factor_bits) const {
    std::int64_t stride = 0;
    if (MulOverflow(changing.stride, factor, stride) != 0) return {};
    return arithmetic(stride, changing.aligned_bits + factor_bits);
  }

  value_shape of_product(const value_shape& changing, const Value* uniform) const {
    const auto* const factor = dyn_cast<ConstantInt>(uniform);
    if (factor == nullptr && changing.stride != 0) return {};
    return scaled(changing, factor != nullptr ? factor->getSExtValue() : 0, shape_of_(uniform).aligned_bits);
  }

  value_shape of_and(const value_shape& changing, const Value* uniform) const {
    const KnownBits mask = known_bits(uniform);
    if (const std::optional<unsigned> bits = changing.changing_bits(items_)) {
      if (mask.countMinTrailingOnes() >= *bits)
        return linear(changing.stride, linear_if::always, changing.aligned_bits);
      if (mask.countMinTrailingZeros() >= *bits) return value_shape::uniform(mask.countMinTrailingZeros());
    }
    const unsigned bits = unmixed_low_bits(mask);
    if (bits < least_tested_bits) return {};
    const linear_if added = bits >= 32 ? linear_if::no_wrap : linear_if::same_side;
    return linear(mask.One[0] ? changing.stride : 0, std::max(changing.condition, added),
                  changing.aligned_bits);
  }

  value_shape of_or(const value_shape& changing, const Value* uniform) const {
    const unsigned zeros = shape_of_(uniform).aligned_bits;
    const std::optional<unsigned> bits = changing.changing_bits(items_);
    if (!bits || zeros < *bits) return {};
    return linear(changing.stride, linear_if::always, std::min(changing.aligned_bits, zeros));
  }

  value_shape of_clamp(const value_shape& changing, const Value* /*uniform*/) const {
    return linear(changing.stride, linear_if::same_side, 0);
  }

  value_shape of_extension(bool is_signed) const {
    const value_shape narrow = operand(0);
    const bool is_certain = is_signed ? narrow.extends_signed : narrow.extends_unsigned;
    return linear(narrow.stride,
                  std::max(narrow.condition, is_certain ? linear_if::always : linear_if::no_wrap),
                  narrow.aligned_bits);
  }

  value_shape of_shift_or_division() const {
    const value_shape changing = operand(0);
    const auto* const constant = dyn_cast<ConstantInt>(instruction_.getOperand(1));
    if (instruction_.isIntDivRem()) {
      if (constant != nullptr && constant->getValue().slt(2 << least_tested_bits)) return {};
      const unsigned opcode = instruction_.getOpcode();
      return linear(opcode == Instruction::URem || opcode == Instruction::SRem ? changing.stride : 0,
                    linear_if::same_side, 0);
    }
    if (!instruction_.isShift()) return {};
    const bool is_left = instruction_.getOpcode() == Instruction::Shl;
    const std::optional<unsigned> bits = changing.changing_bits(items_);
    if (!is_left && bits && known_bits(instruction_.getOperand(1)).getMinValue().uge(*bits))
      return value_shape::uniform();
    if (constant == nullptr || constant->getValue().uge(std::min(width() - 1, most_stride_bits))) return {};
    const auto distance = static_cast<unsigned>(constant->getZExtValue());
    const std::int64_t factor = std::int64_t{1} << distance;
    if (is_left) return scaled(changing, factor, distance);
    if (changing.stride % factor != 0) return {};
    return linear(
        changing.stride / factor,
        bits && *bits < width() ? linear_if::always : std::max(changing.condition, linear_if::no_wrap),
        changing.aligned_bits - std::min(changing.aligned_bits, distance));
  }

  value_shape of_address(const GetElementPtrInst& address) const {
    std::int64_t stride = operand(0).stride;
    linear_if condition = operand(0).condition;
    for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
      const value_shape index = shape_of_(step.getOperand());
      if (index.is_uniform()) continue;
      const auto bytes = static_cast<std::int64_t>(step.getSequentialElementStride(layout_of(address)));
      std::int64_t moved = 0;
      if (!step.getOperand()->getType()->isIntegerTy(64) || MulOverflow(index.stride, bytes, moved) != 0 ||
          AddOverflow(stride, moved, stride) != 0)
        return {};
      condition = std::max(condition, index.condition);
    }
    return linear(stride, condition, 0);
  }

  value_shape of_select(const SelectInst& choice) const {
    const value_shape a = operand(1);
    const value_shape b = operand(2);
    if (!shape_of_(choice.getCondition()).is_uniform() || a.stride != b.stride) return {};
    return linear(a.stride, std::max(a.condition, b.condition), std::min(a.aligned_bits, b.aligned_bits));
  }

  const Instruction& instruction_;
  shape_lookup shape_of_;
  unsigned items_;
};

}  // namespace

std::optional<unsigned> value_shape::changing_bits(unsigned items) const {
  if (!is_linear || condition != linear_if::always || items == 0 || stride < 0) return std::nullopt;
  const auto bits = static_cast<unsigned>(std::bit_width(static_cast<std::uint64_t>(stride) * (items - 1)));
  return bits <= aligned_bits ? std::optional(bits) : std::nullopt;
}

value_shape derive_shape(const Instruction& instruction, shape_lookup shape_of, unsigned items) {
  const Type* const type = instruction.getType();
  if (!type->isPointerTy() && (!type->isIntegerTy() || type->getIntegerBitWidth() > 64)) return {};
  if (any_of(instruction.operand_values(), [&](const Value* each) { return shape_of(each).is_varying(); }))
    return {};
  return shape_rules(instruction, shape_of, items).derive();
}

bool cannot_wrap(const Value& value, bool is_signed) {
  if (const auto* const bits = dyn_cast<PossiblyDisjointInst>(&value)) return bits->isDisjoint();
  const auto* const operation = dyn_cast<OverflowingBinaryOperator>(&value);
  if (operation == nullptr || !isa<BinaryOperator>(value)) return false;
  if (is_signed) return operation->hasNoSignedWrap();
  // A stride takes a factor as signed.
  const auto is_negative = [](const Value* each) {
    return isa<ConstantInt>(each) && cast<ConstantInt>(each)->isNegative();
  };
  return operation->hasNoUnsignedWrap() &&
         (operation->getOpcode() != Instruction::Mul || none_of(operation->operand_values(), is_negative));
}

bool is_signed_extension(const CastInst& extension) {
  return isa<SExtInst>(extension) || extension.hasNonNeg();
}

unsigned arithmetic_opcode(const Instruction& instruction) {
  const auto* const bits = dyn_cast<PossiblyDisjointInst>(&instruction);
  if (bits != nullptr && bits->isDisjoint()) return Instruction::Add;
  return instruction.getOpcode();
}

}  // namespace hc::compiler
