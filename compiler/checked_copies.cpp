#include "checked_copies.hpp"

#include "access_checks.hpp"
#include "callees.hpp"

namespace hc::compiler {
namespace {

/// The others only lead to a throw or a trap, which is code for the CPU alone.
SetVector<BasicBlock*> blocks_that_may_return(Function& function) {
  SetVector<BasicBlock*> found;
  for (BasicBlock& block : function) {
    if (isa<ReturnInst>(block.getTerminator())) found.insert(&block);
  }
  for (std::size_t next = 0; next < found.size(); ++next)
    found.insert(pred_begin(found[next]), pred_end(found[next]));
  return found;
}

/// Drops what the optimiser has inferred of a function or a call, and what the checks make untrue.
template <class FunctionOrCall>
void forget_effects(FunctionOrCall& subject) {
  for (const Attribute::AttrKind each : {Attribute::Memory, Attribute::WillReturn, Attribute::Speculatable,
                                         Attribute::NoSync, Attribute::NoFree})
    subject.removeFnAttr(each);
  for (unsigned position = 0; position < subject.arg_size(); ++position) {
    subject.removeParamAttr(position, Attribute::NoAlias);
    subject.removeParamAttr(position, Attribute::WriteOnly);
  }
}

class copier {
 public:
  copier(Module& module, FunctionAnalysisManager& analyses) : instrumenter_(module), analyses_(analyses) {}

  Function& copy_of_entry(Function& entry) {
    Function& copy = copy_of(entry);
    while (!pending_.empty()) {
      Function* const next = pending_.pop_back_val();
      instrument(*next, next == &copy);
    }
    return copy;
  }

 private:
  Function& copy_of(Function& original) {
    Function*& copy = copies_[&original];
    if (copy != nullptr) return *copy;
    ValueToValueMapTy map;
    copy = CloneFunction(&original, map);
    copy->setName(original.getName() + ".checked");
    copy->setLinkage(GlobalValue::InternalLinkage);
    copy->setComdat(nullptr);
    forget_effects(*copy);
    pending_.push_back(copy);
    return *copy;
  }

  static bool is_worth_copying(const Function* callee) {
    return callee != nullptr && !callee->isDeclaration() && !callee->isInterposable() &&
           !is_own_bookkeeping(callee) &&
           none_of(*callee, [](const BasicBlock& block) { return block.hasAddressTaken(); });
  }

  void instrument(Function& copy, bool is_entry) {
    const TargetLibraryInfo& library = analyses_.getResult<TargetLibraryAnalysis>(copy);
    std::vector<Instruction*> as_copied;
    for (BasicBlock* const block : blocks_that_may_return(copy))
      append_range(as_copied, make_pointer_range(*block));
    for (Instruction* const each : as_copied) {
      instrumenter_.check_accesses(*each, is_entry);
      auto* const call = dyn_cast<CallBase>(each);
      if (call == nullptr) continue;
      if (is_worth_copying(call->getCalledFunction())) {
        instrumenter_.note_call_site(*call);
        call->setCalledFunction(&copy_of(*call->getCalledFunction()));
        forget_effects(*call);
      } else {
        instrumenter_.describe_call(*call, library);
      }
    }
  }

  access_instrumenter instrumenter_;
  FunctionAnalysisManager& analyses_;
  DenseMap<const Function*, Function*> copies_;
  SmallVector<Function*> pending_;  ///< Copies that are yet to be instrumented.
};

}  // namespace

void make_checked_copies(Module& module, FunctionAnalysisManager& analyses) {
  Function* const requested = module.getFunction(check_request_function);
  copier copies(module, analyses);
  while (!requested->use_empty()) {
    auto& request = cast<CallBase>(*requested->user_back());
    redirect_call(request, copies.copy_of_entry(cast<Function>(*request.getArgOperand(3))));
  }
}

}  // namespace hc::compiler
