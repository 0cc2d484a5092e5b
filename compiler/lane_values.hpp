// The values of a region as they appear in its vector form.
#pragma once

#include "first_item.hpp"
#include "lockstep.hpp"

namespace hc::compiler {

/// Skipped blocks break the dominance of the original, so values pass between blocks in local variables. LLVM
/// turns those back into registers.
class lane_values {
 public:
  lane_values(ir_builder& b, const lockstep_region& region, Function& vector_form)
      : b_(b), region_(region), vector_form_(vector_form) {}

  ir_builder& builder() const { return b_; }
  const lockstep_region& region() const { return region_; }
  const divergence& shapes() const { return region_.shapes(); }
  unsigned lanes() const { return region_.lanes(); }
  FixedVectorType* vector_type(Type* element) const { return FixedVectorType::get(element, lanes()); }

  /// What follows is the vector form of `original`, for the lanes of `mask`. At least one of those is active.
  void begin_block(const BasicBlock& original, Value* mask);
  Value* mask() const { return mask_; }
  bool is_mask_full() const { return PatternMatch::match(mask_, PatternMatch::m_AllOnes()); }

  /// The mask as an integer with a bit for each lane.
  Value* bits_of(Value* mask) const { return b_.CreateBitCast(mask, b_.getIntNTy(lanes())); }

  /// `value` is a scalar if the instruction is uniform, and a vector otherwise.
  void define(const Instruction& original, Value* value) { defined_[&original] = value; }

  Value* scalar(Value* uniform);
  Value* vector(Value* original);

  /// A scalar where that will do.
  Value* scalar_or_vector(Value* original) {
    return shapes().is_uniform(original) ? scalar(original) : vector(original);
  }

  first_item first_lane();

  /// `{0, stride, 2 * stride, ...}`
  Constant* steps(Type* integer, std::int64_t stride) const;

 private:
  Value* defined(Instruction& original);

  ir_builder& b_;
  const lockstep_region& region_;
  Function& vector_form_;
  const BasicBlock* block_ = nullptr;
  Value* mask_ = nullptr;
  DenseMap<const Instruction*, Value*> defined_;
  DenseMap<const Instruction*, AllocaInst*> variables_;
  DenseMap<const BasicBlock*, BasicBlock*> starts_;
};

/// Emits the vector operation for an instruction whose treatment is `widened` or `on_demand`.
Value* widen(lane_values& values, Instruction& instruction);

}  // namespace hc::compiler
