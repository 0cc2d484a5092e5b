#include "uniform_branches.hpp"

#include "recompute.hpp"

namespace hc::compiler {
namespace {

class barrier_plan {
 public:
  explicit barrier_plan(const group_analysis& group) : group_(group), shapes_(group.shapes()) {}

  void cut_loops() {
    for (const Loop* const loop : shapes_.loops().getLoopsInPreorder()) {
      if (has_wait(*loop) && group_.attendance_at(loop->getHeader()) != attendance::some)
        headers_.insert(loop->getHeader());
    }
    for (BasicBlock* const header : headers_) follow(header);
  }

  /// Looks for a uniform branch that items reach from that block with no work of their own.
  void follow(BasicBlock* block) {
    if (group_.attendance_at(block) == attendance::some ||
        !all_of(*block, [&](const Instruction& each) { return is_free(each); }))
      return;
    const bool is_branch = block->getSingleSuccessor() == nullptr;
    for (BasicBlock* const next : successors(block)) {
      if (headers_.contains(next) || shapes_.is_failing(next) ||
          (shapes_.loops().isLoopHeader(next) && !has_wait(*shapes_.loops().getLoopFor(next))))
        continue;
      if (is_branch) edges_.insert({block, next});
      if (!shapes_.is_meeting_point(next) && followed_.insert(next).second) follow(next);
    }
  }

  void add_barriers() const {
    for (const auto& [from, to] : edges_) add_barrier(SplitEdge(from, to));
    for_each(headers_, add_barrier);
  }

 private:
  bool has_wait(const Loop& loop) const {
    return any_of(group_.points(), [&](const sync_point& point) { return loop.contains(point.call); });
  }

  bool is_free(const Instruction& instruction) const {
    if (isa<PHINode>(instruction) || instruction.isLifetimeStartOrEnd()) return true;
    return !instruction.mayHaveSideEffects() &&
           (shapes_.is_uniform(&instruction) || is_recomputable(instruction, group_));
  }

  static void add_barrier(BasicBlock* block) {
    ir_builder b(block, block->getFirstInsertionPt());
    emit_sync(b, sync_kind::barrier);
  }

  const group_analysis& group_;
  const divergence& shapes_;
  SetVector<BasicBlock*> headers_;
  SetVector<std::pair<BasicBlock*, BasicBlock*>> edges_;
  block_set followed_;
};

}  // namespace

void hoist_uniform_branches(toolkit& tools, Function& item, bool may_interleave) {
  const group_analysis group(tools, item);
  if (group.are_items_in_step() && !group.points().empty()) {
    barrier_plan plan(group);
    if (may_interleave) plan.cut_loops();
    plan.follow(&item.getEntryBlock());
    for (const sync_point& point : group.points()) plan.follow(point.resume);
    plan.add_barriers();
  }
  tools.finish_pass("hoist-uniform-branches", item);
}

}  // namespace hc::compiler
