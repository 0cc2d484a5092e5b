#include "source_marks.hpp"

#include "callees.hpp"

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
  for (Function& function : module) {
    if (waits(runtime_call_of(&function))) waiting.insert(&function);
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

void forget_convergence(Module& module) {
  for (Function& function : module) {
    if (!function.isIntrinsic()) function.setNotConvergent();
    for (CallBase* const call : all<CallBase>(function)) call->setNotConvergent();
  }
}

}  // namespace hc::compiler
