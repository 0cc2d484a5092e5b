#include "sync_points.hpp"

namespace hc::compiler {
namespace {

Function& with_blocks_ended_at_syncs(toolkit& tools, Function& item) {
  for (CallInst* const call : sync_calls_of(item)) {
    const BasicBlock* const next = call->getParent()->getSingleSuccessor();
    const bool is_ended = call->getNextNode()->isTerminator() && next != nullptr &&
                          next->getSinglePredecessor() != nullptr && next->phis().empty();
    if (!is_ended) call->getParent()->splitBasicBlock(call->getNextNode(), "resume");
  }
  normalise_control_flow(tools, item);
  return item;
}

}  // namespace

group_analysis::group_analysis(toolkit& tools, Function& item)
    : shapes_(with_blocks_ended_at_syncs(tools, item), item_span::whole_group()) {
  for (BasicBlock* const block : shapes_.order()) {
    Instruction* const last = block->getTerminator()->getPrevNode();
    if (last == nullptr || !is_sync(*last)) continue;
    point_indices_[block] = points_.size();
    points_.push_back({cast<CallInst>(last), block->getSingleSuccessor(), attendance::some});
  }
  df_iterator_default_set<const BasicBlock*> seen;
  for (const sync_point& point : points_) {
    const BasicBlock* const block = point.call->getParent();
    for (const BasicBlock* const earlier : inverse_depth_first_ext(block, seen))
      before_a_point_.insert(earlier);
  }
  for (sync_point& point : points_) point.present = attendance_at(point.call->getParent());
  are_items_in_step_ = none_of(points_, [&](const sync_point& point) {
    return point.present == attendance::some && (point.is_barrier() || can_be_lapped(point));
  });
  if (are_items_in_step_) return;
  for (sync_point& point : points_) point.present = attendance::some;
}

attendance group_analysis::attendance_at(const BasicBlock* block) const {
  const BitVector& others = shapes_.waiting_during(block);
  if (others.none()) return attendance::everyone;
  const auto waits_again = [&](unsigned index) { return before_a_point_.contains(shapes_.order()[index]); };
  return any_of(others.set_bits(), waits_again) ? attendance::some : attendance::all_that_remain;
}

/// The scheduler releases the earliest point with only some items first. That keeps to lockstep unless the
/// items that pass the point by can go round its loop, and stop at such a point in the next round.
/// They do in `for (k...) if (wave.id() == k) shuffle();`, where wavefronts wait with different values of
/// `k`.
bool group_analysis::can_be_lapped(const sync_point& point) const {
  const BasicBlock* const own = point.call->getParent();
  SetVector<std::pair<const BasicBlock*, unsigned>> reached;
  for (const unsigned index : shapes_.waiting_during(own).set_bits())
    reached.insert({shapes_.order()[index], 0});
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const auto [block, laps] = reached[next];
    if (const sync_point* const stop = point_ending(block)) {
      if (laps != 0 && stop->present == attendance::some) return true;
      continue;
    }
    for (const BasicBlock* const successor : successors(block)) {
      const bool goes_round =
          shapes_.loops().isLoopHeader(successor) && shapes_.loops().getLoopFor(successor)->contains(own);
      reached.insert({successor, goes_round ? 1 : laps});
    }
  }
  return false;
}

BitVector group_analysis::points_crossed_by(const Instruction& value) const {
  SetVector<const BasicBlock*> live_on_entry;
  const auto add = [&](const BasicBlock* block) {
    if (block != value.getParent()) live_on_entry.insert(block);
  };
  for (const Use& use : value.uses()) {
    const auto* const phi = dyn_cast<PHINode>(use.getUser());
    add(phi != nullptr ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
  }
  BitVector crossed(points_.size());
  for (std::size_t next = 0; next < live_on_entry.size(); ++next) {
    for (const BasicBlock* const earlier : predecessors(live_on_entry[next])) {
      if (const sync_point* const point = point_ending(earlier)) crossed.set(point - points_.data());
      add(earlier);
    }
  }
  return crossed;
}

const sync_point* group_analysis::point_ending(const BasicBlock* block) const {
  const auto found = point_indices_.find(block);
  return found != point_indices_.end() ? &points_[found->second] : nullptr;
}

}  // namespace hc::compiler
