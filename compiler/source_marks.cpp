#include "source_marks.hpp"

#include "callees.hpp"
#include "sync_calls.hpp"
#include "variables.hpp"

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

bool items_may_communicate(const Module& module) {
  return any_of(module.globals(), is_tile_static) || any_of(module, [](const Function& each) {
           return waits(runtime_call_of(&each)) || runtime_call_of(&each) == runtime_call::group_memory;
         });
}

}  // namespace

void mark_accesses(Module& module) {
  if (!items_may_communicate(module)) return;
  MDNode* const group = MDNode::getDistinct(module.getContext(), {});
  for (Function& function : module) {
    const bool is_of_atomics = function.getName().starts_with("_ZN2hc6detail7atomics");
    for (Instruction& each : instructions(function)) {
      const bool is_marked = each.isVolatile() ? !is_of_atomics : isa<LoadInst, MemTransferInst>(each);
      if (is_marked && !each.hasMetadata(LLVMContext::MD_access_group))
        each.setMetadata(LLVMContext::MD_access_group, group);
    }
  }
}

void mark_waits(Module& module) {
  SetVector<Function*> waiting;
  for (Function* const function : make_pointer_range(module)) {
    if (needs_its_item(runtime_call_of(function))) waiting.insert(function);
  }
  if (waiting.empty()) return;

  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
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
