// Computes linear values for the first of a run of items, and tests that they are linear over that run.
#pragma once

#include "divergence.hpp"

namespace hc::compiler {

/// The first item may be one that does not execute the instruction. Its value is then the one that continues
/// the line through the values of the items that do.
class first_item {
 public:
  /// `uniform_value` translates a uniform value to where `b` is. `x` is the first item's, and `further_items`
  /// is a 64-bit count of the others. `lanes` is that of the analysis.
  first_item(ir_builder& b, const divergence& shapes, std::function<Value*(Value*)> uniform_value, Value* x,
             Value* further_items, unsigned lanes)
      : b_(b),
        shapes_(shapes),
        uniform_value_(std::move(uniform_value)),
        x_(x),
        further_items_(further_items),
        lanes_(lanes),
        is_linear_(b.getTrue()) {}

  Value* value_of(Value* linear);

  /// The same for an instruction that the analysis found uniform, though an operand is not.
  Value* compute(Instruction& instruction);

  /// The value, extended to `wide`.
  Value* extended(Value* linear, bool is_signed, Type* wide);

  /// True if all values that were asked for are linear over the run.
  Value* is_linear() const { return is_linear_; }

  void require(Value* condition) { is_linear_ = b_.CreateAnd(condition, is_linear_); }

  /// A type in which values of `type` and a row's worth of strides cannot overflow.
  Type* roomy_type(const Type* type) const {
    return b_.getIntNTy(type->getIntegerBitWidth() <= 32 ? 64 : 128);
  }

 private:
  /// The least and the greatest value over the run, in `roomy_type`.
  std::array<Value*, 2> range_of(Value* first, std::int64_t stride, bool is_signed);
  void require_no_wrap(Value* linear, bool is_signed);
  void require_below(Value* first, std::int64_t stride, Value* end);
  Value* compute_division(BinaryOperator& division);
  Value* compute_clamp(MinMaxIntrinsic& clamp);
  Value* copy_of(Instruction& instruction);

  ir_builder& b_;
  const divergence& shapes_;
  std::function<Value*(Value*)> uniform_value_;
  Value* x_;
  Value* further_items_;
  unsigned lanes_;
  Value* is_linear_;
  DenseMap<Value*, Value*> computed_;
};

}  // namespace hc::compiler
