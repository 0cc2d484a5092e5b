// The places where an item function's items wait, and which items can be there together.
#pragma once

#include "divergence.hpp"
#include "sync_calls.hpp"

namespace hc::compiler {

enum class attendance {
  everyone,
  all_that_remain,  ///< Some items may have returned.
  some,             ///< Others may be waiting somewhere else.
};

struct sync_point {
  CallInst* call;
  BasicBlock* resume;  ///< Follows the call, and has no other predecessor.
  attendance present;

  bool is_barrier() const { return kind_of(*call) == sync_kind::barrier; }
};

/// An analysis of a whole group. Making one ends a block at each sync call, and normalises the control flow.
class group_analysis {
 public:
  group_analysis(toolkit& tools, Function& item);

  const divergence& shapes() const { return shapes_; }

  /// In the order of their blocks.
  ArrayRef<sync_point> points() const { return points_; }

  /// False if items may wait at different barriers, or at one point in different rounds of a loop. No value
  /// is then known to be uniform after a wait.
  bool are_items_in_step() const { return are_items_in_step_; }

  bool stays_uniform(const Value* value) const { return are_items_in_step_ && shapes_.is_uniform(value); }

  /// Who could be at a barrier in that block.
  attendance attendance_at(const BasicBlock* block) const;

  /// A bit for each point, which is set if the value is computed before it and used after it.
  BitVector points_crossed_by(const Instruction& value) const;

  /// The point that ends the block, or null.
  const sync_point* point_ending(const BasicBlock* block) const;

 private:
  bool can_be_lapped(const sync_point& point) const;

  divergence shapes_;
  block_set before_a_point_;
  std::vector<sync_point> points_;
  DenseMap<const BasicBlock*, unsigned> point_indices_;
  bool are_items_in_step_ = true;
};

}  // namespace hc::compiler
