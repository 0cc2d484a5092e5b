// The calls that stand for an item's waits while its kernel is being split.
#pragma once

#include "llvm.hpp"

namespace hc::compiler {

enum class sync_kind {
  barrier,
  wavefront_barrier,
  shuffle,  ///< Takes a word and a lane, and gives that lane's word.
  ballot,   ///< Takes a condition, and gives a bit for each lane.
};

/// The kind is the call's last argument.
inline CallInst* emit_sync(ir_builder& b, sync_kind kind, Type* result = nullptr,
                           SmallVector<Value*, 3> arguments = {}) {
  arguments.push_back(b.getInt32(static_cast<std::uint32_t>(kind)));
  const auto types = to_vector(map_range(arguments, [](const Value* each) { return each->getType(); }));
  const std::string name =
      result == nullptr ? "hc.sync" : "hc.sync.i" + std::to_string(types.front()->getIntegerBitWidth());
  Module& module = *b.GetInsertBlock()->getModule();
  FunctionCallee callee = module.getOrInsertFunction(
      name, FunctionType::get(result != nullptr ? result : b.getVoidTy(), types, false));
  auto* const function = cast<Function>(callee.getCallee());
  function->setConvergent();
  function->setDoesNotThrow();
  function->addFnAttr(Attribute::NoMerge);
  return b.CreateCall(callee, arguments);
}

inline bool is_sync(const Instruction& instruction) {
  const auto* const call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && call->getCalledFunction() != nullptr &&
         call->getCalledFunction()->getName().starts_with("hc.sync");
}

inline sync_kind kind_of(const CallInst& sync) {
  return static_cast<sync_kind>(cast<ConstantInt>(sync.getArgOperand(sync.arg_size() - 1))->getZExtValue());
}

inline std::vector<CallInst*> sync_calls_of(Function& function) {
  std::vector<CallInst*> calls = all<CallInst>(function);
  std::erase_if(calls, [](const CallInst* call) { return !is_sync(*call); });
  return calls;
}

}  // namespace hc::compiler
