#include "access_checks.hpp"

#include "callees.hpp"
#include "source_locations.hpp"
#include "source_marks.hpp"
#include "variables.hpp"

#include <llvm/Support/Path.h>

namespace hc::compiler {
namespace {

/// The values of `hc::detail::access_flag`.
namespace flag {
constexpr unsigned reads = 1;
constexpr unsigned writes = 2;
constexpr unsigned is_atomic = 4;
constexpr unsigned acquires = 8;
constexpr unsigned is_speculative = 16;
constexpr unsigned names_variable = 32;
}  // namespace flag

/// The pointer that an address is an offset from.
Value* base_of(Value* address) {
  while (auto* const offset = dyn_cast<GEPOperator>(address)) address = offset->getPointerOperand();
  return address;
}

GlobalVariable* variable_at(Value* base) {
  const auto* const call = dyn_cast<IntrinsicInst>(base);
  const bool is_thread_local = call != nullptr && call->getIntrinsicID() == Intrinsic::threadlocal_address;
  return dyn_cast<GlobalVariable>(is_thread_local ? call->getArgOperand(0) : base);
}

/// A GPU has its own constants and local statics. The variables of hc and of the compiler's own
/// instrumentation are used only in code for the CPU.
bool is_harmless(const GlobalVariable& variable) {
  if (is_tile_static(variable)) return false;
  constexpr std::array<StringRef, 4> prefixes = {"_ZZ", "_ZGV", "_ZN2hc", "__"};
  return variable.isConstant() || variable.isThreadLocal() ||
         any_of(prefixes, [&](StringRef each) { return variable.getName().starts_with(each); });
}

bool is_private_or_harmless(Value* base) {
  const GlobalVariable* const variable = variable_at(base);
  return isa<AllocaInst>(base) || (variable != nullptr && is_harmless(*variable));
}

/// "cell" for a local variable of that name.
std::string source_name_of(const GlobalVariable& variable) {
  const std::string qualified = demangle(variable.getName());
  return qualified.substr(qualified.rfind(':') + 1);
}

unsigned flags_of_load(const LoadInst& load) {
  if (!load.isAtomic() && !is_group_scope_atomic(load))
    return flag::reads | (is_as_in_source(load) ? 0 : flag::is_speculative);
  return flag::reads | flag::is_atomic | (load.use_empty() ? flag::is_speculative : flag::acquires);
}

/// `exchanges` says that the new value does not depend on the old one.
unsigned flags_of_update(const Instruction& update, bool exchanges) {
  return flag::writes | flag::is_atomic | (exchanges ? 0 : flag::reads) |
         (update.use_empty() ? 0 : flag::acquires);
}

bool may_write_unseen(CallBase& call, const TargetLibraryInfo& library) {
  const auto* const intrinsic = dyn_cast<IntrinsicInst>(&call);
  const auto* const assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  if (call.onlyReadsMemory() || call.onlyAccessesInaccessibleMemory() || isa<MemIntrinsic>(call) ||
      (intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic()) ||
      (assembly != nullptr && assembly->getAsmString().empty()) || is_math_call(call, library) ||
      is_own_bookkeeping(call.getCalledFunction()))
    return false;
  if (intrinsic == nullptr && !is_leaf_call(call) && !call.onlyAccessesInaccessibleMemOrArgMem()) return true;
  return any_of(call.args(), [](Value* argument) {
    return argument->getType()->isPointerTy() && !is_private_or_harmless(base_of(argument));
  });
}

}  // namespace

void access_instrumenter::check_accesses(Instruction& instruction, bool is_entry) {
  if (instruction.hasMetadata(LLVMContext::MD_nosanitize)) return;
  const auto check_value = [&](Value* address, Type* type, unsigned flags) {
    const TypeSize bytes = module_.getDataLayout().getTypeStoreSize(type);
    ir_builder b(&instruction);
    check(instruction, address, b.CreateTypeSize(b.getInt64Ty(), bytes), flags, is_entry);
  };
  if (auto* const load = dyn_cast<LoadInst>(&instruction)) {
    check_value(load->getPointerOperand(), load->getType(), flags_of_load(*load));
  } else if (auto* const store = dyn_cast<StoreInst>(&instruction)) {
    check_value(store->getPointerOperand(), store->getValueOperand()->getType(),
                flag::writes | (store->isAtomic() || is_group_scope_atomic(*store) ? flag::is_atomic : 0));
  } else if (auto* const update = dyn_cast<AtomicRMWInst>(&instruction)) {
    check_value(update->getPointerOperand(), update->getType(),
                flags_of_update(*update, update->getOperation() == AtomicRMWInst::Xchg));
  } else if (auto* const swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
    check_value(swap->getPointerOperand(), swap->getNewValOperand()->getType(),
                flags_of_update(*swap, false));
  } else if (auto* const block = dyn_cast<MemIntrinsic>(&instruction)) {
    if (auto* const copy = dyn_cast<MemTransferInst>(block))
      check(instruction, copy->getRawSource(), copy->getLength(), flag::reads, is_entry);
    check(instruction, block->getRawDest(), block->getLength(), flag::writes, is_entry);
  }
}

void access_instrumenter::check(Instruction& access, Value* address, Value* bytes, unsigned flags,
                                bool is_entry) {
  Value* const base = base_of(address);
  if (address->getType()->getPointerAddressSpace() != 0 || is_private_or_harmless(base) ||
      (is_entry && isa<Argument>(base)))
    return;
  if (const GlobalVariable* const variable = variable_at(base);
      variable != nullptr && is_tile_static(*variable))
    flags |= flag::names_variable;
  ir_builder b(&access);
  emit(access, "hc_check_access_1",
       {address, base, b.CreateZExtOrTrunc(bytes, b.getInt64Ty()), b.getInt32(flags), site_of(access)});
}

void access_instrumenter::describe_call(CallBase& call, const TargetLibraryInfo& library) {
  if (const GlobalVariable* const variable = variable_at(&call)) {
    if (!is_tile_static(*variable)) return;
    const std::uint64_t bytes = module_.getDataLayout().getTypeAllocSize(variable->getValueType());
    emit(*call.getNextNode(), "hc_note_tile_static_1",
         {&call, ir_builder(&call).getInt64(bytes), string_constant(source_name_of(*variable))});
  } else if (call.getType()->isPointerTy() && call.hasFnAttr(Attribute::AllocSize)) {
    note_heap_block(call);
  } else if (may_write_unseen(call, library)) {
    emit(call, "hc_note_opaque_call_1", {});
  }
}

void access_instrumenter::note_heap_block(CallBase& call) {
  auto* const invoke = dyn_cast<InvokeInst>(&call);
  Instruction& next = invoke != nullptr
                          ? *SplitEdge(invoke->getParent(), invoke->getNormalDest())->getFirstInsertionPt()
                          : *call.getNextNode();
  ir_builder b(&next);
  const auto argument = [&](unsigned position) {
    return b.CreateZExtOrTrunc(call.getArgOperand(position), b.getInt64Ty());
  };
  const auto [size, count] = call.getFnAttr(Attribute::AllocSize).getAllocSizeArgs();
  emit(next, "hc_note_heap_block_1",
       {&call, count ? b.CreateMul(argument(size), argument(*count)) : argument(size)});
}

void access_instrumenter::note_call_site(CallBase& call) {
  if (Constant* const site = site_of(call); !site->isNullValue()) emit(call, "hc_note_call_1", {site});
}

void access_instrumenter::emit(Instruction& before, StringRef hook, ArrayRef<Value*> arguments) {
  ir_builder b(&before);
  const auto types = to_vector(map_range(arguments, [](const Value* each) { return each->getType(); }));
  b.CreateCall(module_.getOrInsertFunction(hook, FunctionType::get(b.getVoidTy(), types, false)), arguments)
      ->setDoesNotThrow();
}

Constant* access_instrumenter::site_of(const Instruction& instruction) {
  const DILocation* const location = users_location(instruction);
  if (location == nullptr) return ConstantPointerNull::get(PointerType::getUnqual(module_.getContext()));
  return string_constant(
      (sys::path::filename(location->getFilename()) + ":" + Twine(location->getLine())).str());
}

Constant* access_instrumenter::string_constant(const std::string& text) {
  Constant*& known = strings_[text];
  if (known == nullptr)
    known = ir_builder(module_.getContext()).CreateGlobalString(text, "hc.site", 0, &module_);
  return known;
}

}  // namespace hc::compiler
