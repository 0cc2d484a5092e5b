// The pass `narrow-loops`, which finds the items of a row that get past a guard such as `if (me < step)`.
#pragma once

#include "divergence.hpp"
#include "item_function.hpp"

namespace hc::compiler {

/// Whether the instruction does something for its own item. A store of a uniform output does not.
bool has_item_effect(const Instruction& instruction);

struct item_range {
  Value* first;
  Value* last;
  Value* is_exact;  ///< If it is false, the range is the whole row, and each item must test the guards.
};

class region_guards {
 public:
  /// With `may_skip_outputs`, the items that stop at a guard would store the same outputs as the others.
  region_guards(toolkit& tools, Function& region, bool may_skip_outputs);

  bool empty() const { return bounds_.empty(); }

  /// Whether at most one item of a row gets past them.
  bool selects_one_item() const;

  /// An `x` from which on no item gets past them, if that is a constant.
  std::optional<unsigned> constant_end() const;

  /// The items from `first` up to `last`, both of 32 bits, that have anything to do. `item` gives the row.
  item_range emit_range(ir_builder& b, const item_arguments& item, Value* first, Value* last) const;

  /// A copy of the region for the items of an exact range.
  Function& without_guards(toolkit& tools) const;

  /// A copy that stores only the outputs, for a region that has some. It reads no position.
  Function* outputs_alone() const { return outputs_alone_; }

 private:
  /// `linear <predicate> limit` holds for each item that has something to do.
  struct bound {
    ICmpInst* comparison;
    bool outcome;
    CmpInst::Predicate predicate;
    Value* linear;
    Value* limit;
  };

  void add_bounds(Value* condition, bool outcome);
  bool can_evaluate(const Value* value, int depth = 0) const;
  bool separate_outputs(toolkit& tools, const BranchInst& first_guard, unsigned idle_side);

  Function& region_;
  divergence shapes_;
  std::vector<bound> bounds_;
  Function* outputs_alone_ = nullptr;
};

/// Whether the function reads `x`, `y` or `z`.
bool reads_position(const Function& region);

}  // namespace hc::compiler
