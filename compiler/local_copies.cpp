#include "local_copies.hpp"

namespace hc::compiler {
namespace {

/// A small group would touch a page for each element of a larger array.
constexpr std::uint64_t most_interleaved_bytes = 4096;

std::uint64_t padded_bytes(const AllocaInst& local) {
  const std::optional<TypeSize> size = local.getAllocationSize(layout_of(local));
  return alignTo(size ? size->getFixedValue() : 0, local.getAlign());
}

/// The size that all loads and stores have, if the local can be interleaved by it. Otherwise zero.
std::uint64_t element_bytes(const AllocaInst& local, const local_uses& uses) {
  const auto is_address = [](const Instruction* each) { return isa<GetElementPtrInst>(each); };
  if (uses.escapes || padded_bytes(local) > most_interleaved_bytes ||
      !all_of(drop_begin(uses.pointers), is_address))
    return 0;
  const auto* const first =
      find_if(uses.accesses, [](const Instruction* each) { return !isa<MemIntrinsic>(each); });
  if (first == uses.accesses.end()) return 0;
  const auto size_of = [&](Instruction* each) {
    return layout_of(local).getTypeStoreSize(getLoadStoreType(each)).getFixedValue();
  };
  const std::uint64_t bytes = size_of(*first);
  const auto keeps_to_elements = [&](Instruction* access) {
    const auto* const run = dyn_cast<MemIntrinsic>(access);
    if (run == nullptr) return size_of(access) == bytes && getLoadStoreAlignment(access) >= bytes;
    const auto* const length = dyn_cast<ConstantInt>(run->getLength());
    const auto* const copy = dyn_cast<MemTransferInst>(run);
    return length != nullptr && !length->isZero() && length->getZExtValue() % bytes == 0 &&
           !isa<MemMoveInst>(run) && run->getDestAlign().valueOrOne() >= bytes &&
           (copy == nullptr || copy->getSourceAlign().valueOrOne() >= bytes);
  };
  return std::has_single_bit(bytes) && bytes <= 8 && local.getAlign() >= bytes &&
                 all_of(uses.accesses, keeps_to_elements)
             ? bytes
             : 0;
}

void expand_to_elements(MemIntrinsic& run, std::uint64_t bytes) {
  ir_builder b(&run);
  Type* const element = b.getIntNTy(8 * bytes);
  Value* const count = b.getInt64(cast<ConstantInt>(run.getLength())->getZExtValue() / bytes);
  BasicBlock* const before = run.getParent();
  BasicBlock* const body = before->splitBasicBlock(&run, "element");
  BasicBlock* const after = body->splitBasicBlock(&run, "after_elements");
  body->getTerminator()->eraseFromParent();
  b.SetInsertPoint(body);
  PHINode* const index = b.CreatePHI(b.getInt64Ty(), 2);
  Value* value = nullptr;
  if (auto* const fill = dyn_cast<MemSetInst>(&run)) {
    value = b.CreateMul(b.CreateZExt(fill->getValue(), element),
                        b.getInt(APInt::getSplat(8 * bytes, APInt(8, 1))));
  } else {
    value = b.CreateAlignedLoad(
        element, b.CreateGEP(element, cast<MemTransferInst>(run).getRawSource(), index), Align(bytes));
  }
  b.CreateAlignedStore(value, b.CreateGEP(element, run.getRawDest(), index), Align(bytes));
  Value* const next = b.CreateAdd(index, b.getInt64(1));
  index->addIncoming(b.getInt64(0), before);
  index->addIncoming(next, body);
  b.CreateCondBr(b.CreateICmpULT(next, count), body, after);
  run.eraseFromParent();
}

void interleave(AllocaInst& local, Value* memory, unsigned copies, Value* index, std::uint64_t bytes) {
  const local_uses uses(local);
  ir_builder b(local.getContext());
  DenseMap<const Value*, Value*> offsets = {{&local, b.getInt64(0)}};
  for (Instruction* const address : drop_begin(uses.pointers)) {
    b.SetInsertPoint(address);
    Value* const moved = emitGEPOffset(&b, layout_of(local), address, /*NoAssumptions=*/true);
    Value* const offset = b.CreateAdd(offsets.lookup(address->getOperand(0)), moved);
    offsets[address] = offset;
  }
  for (Instruction* const access : uses.accesses) {
    b.SetInsertPoint(access);
    Use& pointer = access->getOperandUse(isa<StoreInst>(access) ? 1 : 0);
    Value* const row = b.CreatePtrAdd(memory, b.CreateMul(offsets.lookup(pointer), b.getInt64(copies)));
    pointer.set(b.CreateGEP(b.getIntNTy(8 * bytes), row, index));
    if (auto* const store = dyn_cast<StoreInst>(access)) store->setAlignment(Align(bytes));
    if (auto* const load = dyn_cast<LoadInst>(access)) load->setAlignment(Align(bytes));
  }
  for (Instruction* const address : reverse(uses.pointers)) address->eraseFromParent();
}

}  // namespace

local_uses::local_uses(AllocaInst& local) {
  pointers.insert(&local);
  for (std::size_t next = 0; next < pointers.size(); ++next) {
    for (const Use& use : pointers[next]->uses()) {
      auto* const user = cast<Instruction>(use.getUser());
      if (isa<GetElementPtrInst, PHINode, SelectInst>(user)) {
        pointers.insert(user);
      } else if (user->isLifetimeStartOrEnd()) {
        lifetime_markers.push_back(cast<IntrinsicInst>(user));
      } else if (isa<LoadInst, MemIntrinsic>(user) || (isa<StoreInst>(user) && use.getOperandNo() == 1)) {
        accesses.insert(user);
      } else {
        escapes = true;
      }
    }
  }
}

Type* byte_array(const AllocaInst& local, unsigned copies) {
  return ArrayType::get(Type::getInt8Ty(local.getContext()), padded_bytes(local) * copies);
}

void replace_by_copies(AllocaInst& local, Value* memory, unsigned copies, Value* index) {
  const local_uses uses(local);
  for (IntrinsicInst* const marker : uses.lifetime_markers) marker->eraseFromParent();
  if (const std::uint64_t bytes = element_bytes(local, uses); bytes != 0) {
    for (Instruction* const access : uses.accesses) {
      if (auto* const run = dyn_cast<MemIntrinsic>(access)) expand_to_elements(*run, bytes);
    }
    return interleave(local, memory, copies, index, bytes);
  }
  ir_builder b(&local);
  local.replaceAllUsesWith(b.CreateGEP(byte_array(local, 1), memory, index));
  local.eraseFromParent();
}

}  // namespace hc::compiler
