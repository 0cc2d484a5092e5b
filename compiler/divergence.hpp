// Finds which values and branches differ among items that run an item function in lockstep.
//
// In lockstep the items go through the blocks in one order. At a branch that differs among them, each side's
// items wait at their next block until the order reaches it. A branch that is uniform jumps straight to its
// target, unless that would pass a block at which items wait. This is partial control-flow linearisation
// (Moll and Hack, PLDI 2018).
#pragma once

#include "control_flow.hpp"
#include "shapes.hpp"

namespace hc::compiler {

/// The items that an analysis compares.
struct item_span {
  static item_span whole_group() { return {true, 0}; }
  static item_span row() { return {false, 0}; }

  /// Its first item's `x` is a multiple of `lanes`.
  static item_span vector(unsigned lanes) { return {false, lanes}; }

  bool is_whole_group;
  unsigned lanes;
};

/// The function has been through `normalise_control_flow`, and does not change while this lives.
class divergence {
 public:
  divergence(Function& function, item_span span);

  value_shape shape_of(const Value* value) const;
  bool is_uniform(const Value* value) const { return shape_of(value).is_uniform(); }

  const LoopInfo& loops() const { return loops_; }
  ArrayRef<BasicBlock*> order() const { return order_; }
  unsigned index_of(const BasicBlock* block) const { return indices_.lookup(block); }

  /// An item that goes there abandons the others, so a branch to such a block does not count as divergent.
  bool is_failing(const BasicBlock* block) const { return failing_.contains(block); }

  /// Whether some items can go to one successor while the others go to the second.
  bool diverges(const BasicBlock* block) const;

  /// The indices of the blocks at which other items may be waiting while this one runs.
  const BitVector& waiting_during(const BasicBlock* block) const { return waiting_[index_of(block)]; }

  /// Whether items may wait at the block.
  bool is_meeting_point(const BasicBlock* block) const { return meeting_points_.test(index_of(block)); }

 private:
  bool update_shapes();
  value_shape compute_shape(const Instruction& instruction) const;
  value_shape shape_of_phi(const PHINode& phi) const;
  bool differs_with_equal_operands(const Instruction& instruction) const;

  bool update_waiting();
  bool leave(const BasicBlock* block);
  bool go_to_first_of(BitVector blocks);

  item_span span_;
  const DataLayout& layout_;
  DominatorTree dominators_;
  LoopInfo loops_;
  block_set failing_;
  std::vector<BasicBlock*> order_;
  DenseMap<const BasicBlock*, unsigned> indices_;
  DenseMap<const Value*, value_shape> shapes_;
  std::vector<BitVector> waiting_;
  BitVector meeting_points_;
};

}  // namespace hc::compiler
