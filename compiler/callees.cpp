#include "callees.hpp"

#include "kernel_request.hpp"

#include <llvm/ADT/StringSwitch.h>

namespace hc::compiler {
namespace {

/// Whether `test` holds for any call in `start` or in the functions that it leads to.
bool contains_call(const Function& start, function_ref<bool(const CallBase&)> test) {
  SetVector<const Function*> reached;
  reached.insert(&start);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    for (const Instruction& instruction : instructions(*reached[next])) {
      const auto* const call = dyn_cast<CallBase>(&instruction);
      if (call == nullptr) continue;
      if (test(*call)) return true;
      if (call->getCalledFunction() != nullptr) reached.insert(call->getCalledFunction());
    }
  }
  return false;
}

}  // namespace

runtime_call runtime_call_of(const Function* callee) {
  StringRef name = callee != nullptr ? callee->getName() : "";
  if (!name.consume_front("_ZN2hc6detail")) return runtime_call::none;
  return StringSwitch<runtime_call>(name)
      .StartsWith("12wait_on_hostE", runtime_call::barrier)
      .StartsWith("26wait_for_wavefront_on_hostE", runtime_call::wavefront_barrier)
      .StartsWith("16exchange_on_hostE", runtime_call::exchange)
      .StartsWith("21wait_at_fence_on_hostE", runtime_call::fence)
      .StartsWith("24running_position_on_hostE", runtime_call::running_position)
      .StartsWith("26running_coordinate_on_hostE", runtime_call::running_coordinate)
      .StartsWith("22wavefront_size_on_hostE", runtime_call::wavefront_size)
      .StartsWith("20group_memory_on_hostE", runtime_call::group_memory)
      .StartsWith("21require_shuffle_widthE", runtime_call::require_shuffle_width)
      .StartsWith("20require_whole_groupsE", runtime_call::require_whole_groups)
      .StartsWith("22require_group_positionE", runtime_call::require_group_position)
      .Default(runtime_call::none);
}

runtime_call runtime_call_of(const Instruction& instruction) {
  const auto* const call = dyn_cast<CallBase>(&instruction);
  return call != nullptr ? runtime_call_of(call->getCalledFunction()) : runtime_call::none;
}

bool is_array_marker(const CallBase& call) {
  return call.getCalledOperand()->getName() == array_marker_function;
}

bool is_math_call(const CallBase& call, const TargetLibraryInfo& library) {
  LibFunc known = {};
  if (!library.getLibFunc(call, known) || call.getFunctionType()->isVarArg()) return false;
  const auto is_number = [](const Type* type) { return type->isFloatingPointTy() || type->isIntegerTy(); };
  const ArrayRef<Type*> parameters = call.getFunctionType()->params();
  return is_number(call.getType()) && all_of(parameters, is_number) &&
         any_of(parameters, [](const Type* type) { return type->isFloatingPointTy(); });
}

bool is_leaf_call(const CallBase& call) {
  constexpr std::array<StringRef, 22> mathematics = {
      "sincos",    "frexp", "modf",  "remquo", "erf",       "erfc",  "tgamma", "lgamma",
      "hypot",     "cbrt",  "expm1", "log1p",  "nextafter", "ilogb", "scalbn", "fdim",
      "remainder", "j0",    "j1",    "lround", "llround",   "lrint"};
  constexpr std::array<StringRef, 8> others = {"__mulsc3", "__muldc3",     "__divsc3", "__divdc3",
                                               "printf",   "__printf_chk", "puts",     "putchar"};
  const Function* const callee = call.getCalledFunction();
  if (callee == nullptr || !callee->isDeclaration()) return false;
  const StringRef name = callee->getName();
  return is_contained(others, name) || is_contained(mathematics, name) ||
         (name.ends_with("f") && is_contained(mathematics, name.drop_back()));
}

bool is_compiler_fence(const CallBase& call) {
  const auto* const code = dyn_cast<InlineAsm>(call.getCalledOperand());
  return code != nullptr && code->getAsmString().empty() && call.arg_empty() && call.getType()->isVoidTy();
}

bool is_opaque(const CallBase& call, const TargetLibraryInfo& library) {
  return !isa<IntrinsicInst>(call) && !is_math_call(call, library) && !is_leaf_call(call) &&
         !is_compiler_fence(call) && runtime_call_of(call) == runtime_call::none;
}

bool leads_to(const CallBase& call, function_ref<bool(const CallBase&)> test) {
  return test(call) ||
         (call.getCalledFunction() != nullptr && contains_call(*call.getCalledFunction(), test));
}

bool is_recursive(const Function& function) {
  return contains_call(function, [&](const CallBase& call) { return call.getCalledFunction() == &function; });
}

bool is_own_bookkeeping(const Function* callee) {
  StringRef name = callee != nullptr ? callee->getName() : "";
  if (!name.consume_front("_ZN2hc6detail") && !name.consume_front("_ZNK2hc6detail")) return false;
  return callee->isDeclaration() || name.starts_with("16subscripted_view") ||
         name.starts_with("12acquire_part");
}

void redirect_call(CallBase& call, Function& target) {
  ir_builder b(&call);
  const SmallVector<Value*> arguments(call.arg_begin(), call.arg_begin() + target.arg_size());
  const auto* const invoke = dyn_cast<InvokeInst>(&call);
  call.replaceAllUsesWith(invoke != nullptr
                              ? static_cast<Value*>(b.CreateInvoke(&target, invoke->getNormalDest(),
                                                                   invoke->getUnwindDest(), arguments))
                              : b.CreateCall(&target, arguments));
  call.eraseFromParent();
}

}  // namespace hc::compiler
