#include "strided_loops.hpp"

#include "access_groups.hpp"
#include "common_rounds.hpp"
#include "sync_points.hpp"
#include "variables.hpp"

namespace hc::compiler {
namespace {

constexpr unsigned typical_lanes = 16;
constexpr std::uint64_t least_far_bytes = 512;

/// Each costs a load and a store in every round.
constexpr int most_carried_values = 4;

/// Nothing if it is not known until the launch.
std::optional<std::uint64_t> bytes_between_rounds(const SCEV* address, const Loop& loop,
                                                  ScalarEvolution& evolution) {
  if (evolution.isLoopInvariant(address, &loop)) return 0;
  // An index that may wrap hides the recurrence behind its extension, which does not matter to an estimate.
  if (const auto* const extension = dyn_cast<SCEVCastExpr>(address))
    return bytes_between_rounds(extension->getOperand(), loop, evolution);
  if (const auto* const recurrence = dyn_cast<SCEVAddRecExpr>(address)) {
    const auto* const step = dyn_cast<SCEVConstant>(recurrence->getStepRecurrence(evolution));
    return step != nullptr ? std::optional(step->getAPInt().abs().getLimitedValue()) : std::nullopt;
  }
  if (!isa<SCEVAddExpr, SCEVMulExpr>(address)) return 0;
  const bool is_sum = isa<SCEVAddExpr>(address);
  std::uint64_t total = is_sum ? 0 : 1;
  for (const SCEV* const operand : address->operands()) {
    std::optional<std::uint64_t> part = bytes_between_rounds(operand, loop, evolution);
    if (const auto* const factor = dyn_cast<SCEVConstant>(operand); factor != nullptr && !is_sum)
      part = factor->getAPInt().abs().getLimitedValue();
    if (!part) return std::nullopt;
    total = is_sum ? total + *part : total * *part;
  }
  return total;
}

bool is_strided(const Loop& loop, const divergence& across_lanes, ScalarEvolution& evolution) {
  const auto is_carried = [&](const PHINode& phi) {
    return !across_lanes.is_uniform(&phi) && !phi.use_empty();
  };
  const auto jumps = [&](Instruction& access) {
    Value* const pointer = getLoadStorePointerOperand(&access);
    return pointer != nullptr && !is_group_memory(pointer) &&
           !isa<AllocaInst>(getUnderlyingObject(pointer)) && element_stride(access, across_lanes) > 0 &&
           bytes_between_rounds(evolution.getSCEV(pointer), loop, evolution).value_or(least_far_bytes) >=
               least_far_bytes;
  };
  return loop.isInnermost() && count_if(loop.getHeader()->phis(), is_carried) <= most_carried_values &&
         none_of(loop.blocks(), [](const BasicBlock* block) { return any_of(*block, is_sync); }) &&
         any_of(loop.blocks(), [&](BasicBlock* block) { return any_of(*block, jumps); });
}

SmallVector<Loop*, 4> strided_loops_of(toolkit& tools, Function& item) {
  const divergence across_lanes(item, item_span::vector(typical_lanes));
  tools.forget_analyses(item);
  ScalarEvolution& evolution = tools.result_of<ScalarEvolutionAnalysis>(item);
  SmallVector<Loop*, 4> loops = tools.result_of<LoopAnalysis>(item).getLoopsInPreorder();
  erase_if(loops, [&](const Loop* loop) { return !is_strided(*loop, across_lanes, evolution); });
  return loops;
}

/// The first block after the loop in which all items have something to do, or null.
BasicBlock* find_join(const group_analysis& group, const Loop& loop) {
  const auto later = group.shapes().order().drop_front(group.shapes().index_of(loop.getLoopLatch()) + 1);
  const auto* const join = find_if(later, [&](const BasicBlock* block) {
    return group.attendance_at(block) == attendance::everyone && !group.shapes().is_failing(block) &&
           (isa<ReturnInst>(block->getTerminator()) ||
            block->getFirstNonPHIIt() != block->getTerminator()->getIterator());
  });
  return join != later.end() && !isa<ReturnInst>((*join)->getFirstNonPHIIt()) ? *join : nullptr;
}

CallInst* add_sync(BasicBlock& block, sync_kind kind) {
  ir_builder b(&block, block.getFirstInsertionPt());
  return emit_sync(b, kind);
}

}  // namespace

bool has_strided_loop(toolkit& tools, Function& item) {
  normalise_control_flow(tools, item);
  return !strided_loops_of(tools, item).empty();
}

void interchange_strided_loops(toolkit& tools, const kernel_request& request, Function& item,
                               traversal order) {
  const group_analysis group(tools, item);
  if (!group.are_items_in_step()) return;
  SetVector<BasicBlock*> headers;
  SetVector<BasicBlock*> joins;
  std::vector<common_rounds> planned;
  for (const Loop* const loop : strided_loops_of(tools, item)) {
    // The items then run what follows the loop together, and only one region holds it.
    if (BasicBlock* const join = find_join(group, *loop)) joins.insert(join);
    // A run of a row has no size to bound the positions with.
    if (const std::optional<common_rounds> rounds = order == traversal::by_groups
                                                        ? common_rounds::plan(request, group.shapes(), *loop)
                                                        : std::nullopt) {
      planned.push_back(*rounds);
    } else {
      headers.insert(loop->getHeader());
    }
  }
  for (const common_rounds& rounds : planned) {
    const auto [header, exit] = rounds.split_off();
    headers.insert(header);
    joins.insert(exit);
  }
  if (!planned.empty()) tools.run(item, "mem2reg,instsimplify,dce");

  // A wavefront's barrier holds up nobody else, so it may stand where only some items come.
  // The analysis removes the blocks that can no longer be reached, and their sync points with them.
  std::vector<WeakVH> added;
  for (BasicBlock* const block : concat<BasicBlock* const>(headers, joins))
    added.emplace_back(add_sync(*block, sync_kind::wavefront_barrier));
  if (!added.empty() && !group_analysis(tools, item).are_items_in_step()) {
    for (Value* const sync : added) {
      if (sync != nullptr) cast<CallInst>(sync)->eraseFromParent();
    }
  }
  tools.finish_pass("interchange-loops", item);
}

}  // namespace hc::compiler
