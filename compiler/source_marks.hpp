// Records facts about the source before LLVM's optimiser can blur them.
#pragma once

#include "llvm.hpp"

namespace hc::compiler {

/// Every call that may lead to a wait becomes `convergent`. The optimiser then makes no copy of it that only
/// some items would reach.
void mark_waits(Module& module);

/// Every load and every volatile store gets an access group, except those of hc's atomics. No loop names that
/// group, so it is only a mark, which LLVM keeps when it merges accesses and drops when it moves one out of a
/// condition. Does nothing to a module in which no item waits or uses group memory.
void mark_accesses(Module& module);

/// On a CPU, an atomic at the scope of the group is made of volatile accesses.
inline bool is_group_scope_atomic(const Instruction& access) {
  return access.isVolatile() && !access.hasMetadata(LLVMContext::MD_access_group);
}

/// Whether the source makes this load wherever the code does. Only then is a write to its address by another
/// item a data race, which a valid kernel does not have.
inline bool is_as_in_source(const LoadInst& load) { return load.hasMetadata(LLVMContext::MD_access_group); }

/// Takes the mark from the loads that another item's write may precede without a race, as it may under a
/// lock. With `shares_thread_state` that is all of them.
void unmark_synchronised_loads(Function& item, bool shares_thread_state);

/// `convergent` means nothing to a CPU, and would only hinder later passes.
void forget_convergence(Module& module);

}  // namespace hc::compiler
