// The parts of LLVM that the plugin uses, and the few places where LLVM 19 and 22 differ.
#pragma once

#include <llvm/ADT/BitVector.h>
#include <llvm/ADT/DepthFirstIterator.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/Utils/Local.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsX86.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/KnownBits.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <climits>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace hc::compiler {

using namespace llvm;

using ir_builder = IRBuilder<>;

/// Whether the processor can store some lanes of a vector without a branch for each.
inline bool has_masked_stores(const TargetTransformInfo& target, Type* vector) {
#if LLVM_VERSION_MAJOR >= 22
  return target.isLegalMaskedStore(vector, Align(4), 0);
#else
  return target.isLegalMaskedStore(vector, Align(4));
#endif
}

inline const DataLayout& layout_of(const Instruction& instruction) {
  return instruction.getModule()->getDataLayout();
}

/// The instructions of that class, in a list that stays valid while the function changes.
template <std::derived_from<Instruction> Kind>
std::vector<Kind*> all(Function& function) {
  std::vector<Kind*> found;
  for (Instruction& each : instructions(function)) {
    if (auto* const match = dyn_cast<Kind>(&each)) found.push_back(match);
  }
  return found;
}

}  // namespace hc::compiler
