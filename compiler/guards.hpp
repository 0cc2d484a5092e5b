// The pass `narrow-loops`, which finds the items of a row that get past a guard such as `if (me < step)`.
#pragma once

#include "divergence.hpp"
#include "item_function.hpp"

namespace hc::compiler {

/// Whether the instruction does something for its own item. Bookkeeping does not: that is a
/// store of a flag or a uniform value for the scheduler.
bool has_item_effect(const Instruction& instruction);

struct item_range {
  Value* first;
  Value* last;
  Value* is_exact;  ///< If it is false, the range is the whole row, and each item must test the guards.
};

class region_guards {
 public:
  /// With `may_skip_bookkeeping`, the items that stop at a guard would do the same bookkeeping as the others.
  region_guards(toolkit& tools, Function& region, bool may_skip_bookkeeping);

  bool empty() const { return bounds_.empty(); }

  /// Whether at most one item of a row gets past them.
  bool selects_one_item() const;

  /// An `x` from which on no item gets past them, if that is a constant.
  std::optional<unsigned> constant_end() const;

  /// The items from `first` up to `last`, both of 32 bits, that have anything to do. `item` gives the row.
  item_range emit_range(ir_builder& b, const item_arguments& item, Value* first, Value* last) const;

  /// A copy of the region for the items of an exact range.
  Function& without_guards(toolkit& tools) const;

  /// A copy that does only the bookkeeping, for a region that has some. It reads no position.
  Function* bookkeeping_alone() const { return bookkeeping_alone_; }

 private:
  /// `linear <predicate> limit` holds for each item that has something to do.
  struct bound {
    ICmpInst* comparison;
    bool outcome;
    CmpInst::Predicate predicate;
    Value* linear;
    Value* limit;
  };

  const divergence& shapes() const { return *analysis_; }
  void add_bounds(Value* condition, bool outcome);
  bool can_evaluate(const Value* value, int depth = 0) const;
  bool separate_bookkeeping(toolkit& tools, const BranchInst& first_guard, unsigned idle_side);

  Function& region_;
  std::unique_ptr<divergence> analysis_;  ///< Null if the region is irreducible.
  std::vector<bound> bounds_;
  Function* bookkeeping_alone_ = nullptr;
};

/// Whether the function reads `x`, `y` or `z`.
bool reads_position(const Function& region);

}  // namespace hc::compiler
