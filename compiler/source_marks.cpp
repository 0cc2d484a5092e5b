#include "source_marks.hpp"

#include "callees.hpp"
#include "sync_calls.hpp"

namespace hc::compiler {
namespace {

void mark_callers_convergent(SetVector<Function*>& waiting) {
  for (std::size_t next = 0; next < waiting.size(); ++next) {
    waiting[next]->setConvergent();
    for (User* const user : waiting[next]->users()) {
      if (auto* const call = dyn_cast<CallBase>(user)) waiting.insert(call->getFunction());
    }
  }
}

}  // namespace

void mark_source(Module& module) {
  SetVector<Function*> waiting;
  for (Function* const function : make_pointer_range(module)) {
    if (waits(runtime_call_of(function))) waiting.insert(function);
  }
  if (waiting.empty()) return;

  MDNode* const group = MDNode::getDistinct(module.getContext(), {});
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (isa<LoadInst, MemTransferInst>(instruction) &&
          !instruction.hasMetadata(LLVMContext::MD_access_group))
        instruction.setMetadata(LLVMContext::MD_access_group, group);
      // The optimiser may yet find out that its target waits.
      if (auto* const call = dyn_cast<CallBase>(&instruction); call != nullptr && call->isIndirectCall()) {
        call->setConvergent();
        waiting.insert(&function);
      }
    }
  }
  mark_callers_convergent(waiting);
}

void unmark_synchronised_loads(Function& item, bool shares_thread_state) {
  SetVector<Instruction*> after_atomic;
  for (Instruction* const each : all<Instruction>(item)) {
    if (shares_thread_state || ((each->isAtomic() || each->isVolatile()) && !each->use_empty()))
      after_atomic.insert(each);
  }
  for (std::size_t next = 0; next < after_atomic.size(); ++next) {
    Instruction& each = *after_atomic[next];
    each.setMetadata(LLVMContext::MD_access_group, nullptr);
    if (is_sync(each) && kind_of(cast<CallInst>(each)) == sync_kind::barrier) continue;
    if (!each.isTerminator()) {
      after_atomic.insert(each.getNextNode());
      continue;
    }
    for (BasicBlock* const block : successors(&each)) after_atomic.insert(&block->front());
  }
}

void forget_convergence(Module& module) {
  for (Function& function : module) {
    if (!function.isIntrinsic()) function.setNotConvergent();
    for (CallBase* const call : all<CallBase>(function)) call->setNotConvergent();
  }
}

}  // namespace hc::compiler
