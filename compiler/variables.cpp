#include "variables.hpp"

#include "callees.hpp"
#include "item_function.hpp"

#include <llvm/IR/ReplaceConstant.h>

namespace hc::compiler {
namespace {

/// For `tile_static` variables, and as much again for the items' arrays. A kernel can run on any thread that
/// waits for it, whose stack may be small.
constexpr std::uint64_t most_stack_bytes = std::uint64_t{48} << 10;

std::uint64_t bytes_of(const GlobalVariable& variable) {
  return variable.getParent()->getDataLayout().getTypeAllocSize(variable.getValueType());
}

AllocaInst* local_for(Function& function, const GlobalVariable& variable) {
  ir_builder b(&function.getEntryBlock(), function.getEntryBlock().begin());
  AllocaInst* const local = b.CreateAlloca(variable.getValueType(), nullptr, variable.getName());
  local->setAlignment(std::max(local->getAlign(), variable.getAlign().valueOrOne()));
  return local;
}

/// The calls that give the function the address of each `tile_static` variable.
MapVector<GlobalVariable*, SmallVector<IntrinsicInst*>> tile_static_addresses(Function& function) {
  MapVector<GlobalVariable*, SmallVector<IntrinsicInst*>> found;
  for (IntrinsicInst* const call : all<IntrinsicInst>(function)) {
    if (call->getIntrinsicID() != Intrinsic::threadlocal_address) continue;
    auto* const variable = dyn_cast<GlobalVariable>(call->getArgOperand(0));
    if (variable != nullptr && is_tile_static(*variable)) found[variable].push_back(call);
  }
  return found;
}

void replace_in(Function& function, GlobalVariable& variable, Value* address) {
  convertUsersOfConstantsToInstructions({&variable}, &function);
  variable.replaceUsesWithIf(address, [&](const Use& use) {
    const auto* const user = dyn_cast<Instruction>(use.getUser());
    return user != nullptr && user->getFunction() == &function;
  });
}

CallInst* emit_storage_request(ir_builder& b) {
  Module& module = *b.GetInsertBlock()->getModule();
  CallInst* const storage = b.CreateCall(
      module.getOrInsertFunction(item_storage_function, b.getPtrTy(), b.getInt64Ty()), b.getInt64(0));
  storage->addRetAttr(Attribute::NoAlias);
  storage->addRetAttr(Attribute::getWithAlignment(b.getContext(), Align(4096)));
  return storage;
}

}  // namespace

bool is_tile_static(const GlobalValue& variable) {
  // Each entry of llvm.global.annotations is a structure that starts with a variable and its annotation.
  return any_of(variable.users(), [](const User* user) {
    StringRef text;
    return isa<ConstantStruct>(user) && user->getNumOperands() > 1 &&
           getConstantStringInfo(user->getOperand(1), text) && text == "hc.tile_static";
  });
}

bool is_group_memory(const Value* pointer) {
  const Value* object = getUnderlyingObject(pointer);
  if (const auto* const argument = dyn_cast<Argument>(object))
    return argument->getArgNo() == parameter::group_memory;
  if (const auto* const address = dyn_cast<IntrinsicInst>(object);
      address != nullptr && address->getIntrinsicID() == Intrinsic::threadlocal_address)
    object = address->getArgOperand(0);
  return isa<GlobalValue>(object) && is_tile_static(*cast<GlobalValue>(object));
}

bool uses_group_memory(Function& function) {
  return !tile_static_addresses(function).empty() ||
         any_of(instructions(function),
                [](const Instruction& each) { return runtime_call_of(each) == runtime_call::group_memory; });
}

void make_tile_static_local(Function& function) {
  std::uint64_t used = 0;
  for (const auto& [variable, addresses] : tile_static_addresses(function)) {
    if (used + bytes_of(*variable) > most_stack_bytes) continue;
    used += bytes_of(*variable);
    AllocaInst* const local = local_for(function, *variable);
    for (IntrinsicInst* const address : addresses) {
      address->replaceAllUsesWith(local);
      address->eraseFromParent();
    }
  }
}

bool arrays_fit_the_stack(const toolkit& tools) {
  std::uint64_t bytes = 0;
  for (const GlobalVariable* const variable : tools.variables()) {
    if (role_of(variable) == variable_role::item_array) bytes += bytes_of(*variable);
  }
  return bytes <= most_stack_bytes;
}

void place_variables(toolkit& tools, Instruction& start) {
  Function& entry = *start.getFunction();
  ir_builder b(&start);
  std::uint64_t on_stack = 0;
  std::uint64_t lent = 0;
  CallInst* storage = nullptr;
  for (GlobalVariable* const variable : tools.variables()) {
    const std::uint64_t bytes = bytes_of(*variable);
    const bool is_array = role_of(variable) == variable_role::item_array;
    if (!is_array || on_stack + bytes <= most_stack_bytes) {
      if (is_array) on_stack += bytes;
      replace_in(entry, *variable, local_for(entry, *variable));
      continue;
    }
    if (storage == nullptr) storage = emit_storage_request(b);
    lent = alignTo(lent, variable->getAlign().valueOrOne());
    replace_in(entry, *variable, b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), storage, lent));
    lent += bytes;
    storage->setArgOperand(0, b.getInt64(lent));
  }
}

}  // namespace hc::compiler
