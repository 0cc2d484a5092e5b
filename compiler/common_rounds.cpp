#include "common_rounds.hpp"

#include "group_bounds.hpp"
#include "sync_calls.hpp"

namespace hc::compiler {
namespace {

/// Afterwards no value leaves any of the blocks, so their edges can be changed freely.
void pass_values_through_memory(ArrayRef<BasicBlock*> blocks, BasicBlock& exit) {
  std::vector<Instruction*> leaving;
  std::vector<PHINode*> phis;
  for (BasicBlock* const block : blocks) {
    for (Instruction& each : *block) {
      if (any_of(each.users(), [&](const User* user) {
            return isa<PHINode>(user) || cast<Instruction>(user)->getParent() != block;
          }))
        leaving.push_back(&each);
    }
    append_range(phis, make_pointer_range(block->phis()));
  }
  append_range(phis, make_pointer_range(exit.phis()));
  for (Instruction* const each : leaving) DemoteRegToStack(*each);
  for (PHINode* const each : phis) DemotePHIToStack(each);
}

void copy_blocks(ArrayRef<BasicBlock*> blocks, ValueToValueMapTy& map) {
  SmallVector<BasicBlock*> copies;
  for (BasicBlock* const block : blocks) {
    copies.push_back(CloneBasicBlock(block, map, ".common", block->getParent()));
    map[block] = copies.back();
  }
  remapInstructionsInBlocks(copies, map);
  // A promise about `restrict` pointers in one round says nothing of the other loop's rounds.
  SmallVector<MDNode*> scopes;
  identifyNoAliasScopesToClone(blocks, scopes);
  cloneAndAdaptNoAliasScopes(scopes, copies, blocks.front()->getContext(), "common");
}

bool is_plain(const BasicBlock* block) {
  return isa<BranchInst>(block->getTerminator()) && none_of(*block, [](const Instruction& each) {
           const auto* const call = dyn_cast<CallBase>(&each);
           return isa<AllocaInst>(each) || is_sync(each) || (call != nullptr && call->cannotDuplicate());
         });
}

}  // namespace

std::optional<common_rounds> common_rounds::plan(const kernel_request& request, const divergence& shapes,
                                                 const Loop& loop) {
  common_rounds rounds;
  rounds.latch_ = loop.getLoopLatch();
  BasicBlock* const last = loop.getExitingBlock();
  if (last == nullptr || rounds.latch_->getSinglePredecessor() != last || !hasSingleElement(*rounds.latch_) ||
      !all_of(loop.blocks(), is_plain))
    return std::nullopt;
  rounds.exit_test_ = cast<BranchInst>(last->getTerminator());
  rounds.all_go_on_ = emit_all_go_to(request, shapes, *rounds.exit_test_, rounds.latch_);
  if (rounds.all_go_on_ == nullptr) return std::nullopt;
  rounds.blocks_ = loop.getBlocks();
  rounds.preheader_ = loop.getLoopPreheader();
  rounds.header_ = loop.getHeader();
  rounds.exit_ = loop.getExitBlock();
  rounds.plan_guard(request, shapes, loop);
  return rounds;
}

void common_rounds::plan_guard(const kernel_request& request, const divergence& shapes, const Loop& loop) {
  BasicBlock* const before = preheader_->getSinglePredecessor();
  if (before == nullptr || !isa<BranchInst>(before->getTerminator()) || !is_plain(preheader_) ||
      !preheader_->phis().empty() || shapes.loops().getLoopFor(before) != loop.getParentLoop())
    return;
  auto* const guard = cast<BranchInst>(before->getTerminator());
  all_enter_ = emit_all_go_to(request, shapes, *guard, preheader_);
  if (all_enter_ == nullptr) return;
  guard_ = guard;
  blocks_.push_back(preheader_);
}

common_rounds::copy common_rounds::split_off() const {
  pass_values_through_memory(blocks_, *exit_);
  ValueToValueMapTy map;
  copy_blocks(blocks_, map);
  const auto copy_of = [&](BasicBlock* block) { return cast<BasicBlock>(map[block]); };

  if (guard_ != nullptr) {
    BasicBlock* const before = guard_->getParent();
    BasicBlock* const each_alone = before->splitBasicBlock(guard_);
    ReplaceInstWithInst(before->getTerminator(),
                        BranchInst::Create(copy_of(preheader_), each_alone, all_enter_));
  } else {
    preheader_->getTerminator()->setSuccessor(0, copy_of(header_));
  }

  // The latch only sets the variables for the next round, so the copy may run it before it decides.
  auto* const own_test = cast<BranchInst>(map[exit_test_]);
  BasicBlock* const exit = BasicBlock::Create(header_->getContext(), "after_common", header_->getParent());
  ir_builder(exit).Insert(own_test->clone())->replaceSuccessorWith(copy_of(latch_), header_);
  ReplaceInstWithInst(own_test, BranchInst::Create(copy_of(latch_)));
  ReplaceInstWithInst(copy_of(latch_)->getTerminator(),
                      BranchInst::Create(copy_of(header_), exit, MapValue(all_go_on_, map)));
  return {copy_of(header_), exit};
}

}  // namespace hc::compiler
