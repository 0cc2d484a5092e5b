#include "group_atomics.hpp"

#include "variables.hpp"

#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace hc::compiler {

void unlock_group_atomics(toolkit& tools, Function& item) {
  // An ordered one also orders the item's other accesses for other threads.
  for (AtomicRMWInst* const update : all<AtomicRMWInst>(item)) {
    Value* const address = update->getPointerOperand();
    if (update->getOrdering() != AtomicOrdering::Monotonic || !is_group_memory(address)) continue;
    ir_builder b(update);
    Value* const before =
        b.CreateAlignedLoad(update->getType(), address, update->getAlign(), /*isVolatile=*/true);
    b.CreateAlignedStore(buildAtomicRMWValue(update->getOperation(), b, before, update->getValOperand()),
                         address, update->getAlign(), /*isVolatile=*/true);
    update->replaceAllUsesWith(before);
    update->eraseFromParent();
  }
  tools.finish_pass("unlock-group-atomics", item);
}

}  // namespace hc::compiler
