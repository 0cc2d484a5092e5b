#include "closure_copies.hpp"

#include "item_function.hpp"
#include "local_copies.hpp"

namespace hc::compiler {
namespace {

/// Whether it depends on nothing but the stored kernel and the launch's shape.
bool is_launch_constant(const Value* value, int depth = 0) {
  if (isa<Constant>(value) || is_constant_load(value)) return true;
  if (const auto* const argument = dyn_cast<Argument>(value)) return argument->hasNoAliasAttr();
  const auto* const instruction = dyn_cast<Instruction>(value);
  return depth < 4 && isa_and_nonnull<GetElementPtrInst, CastInst, BinaryOperator>(instruction) &&
         !instruction->isIntDivRem() &&
         all_of(
             instruction->operand_values(),
             [&](const Value* each) { return is_launch_constant(each, depth + 1); });
}

struct byte_range {
  std::uint64_t first;
  std::uint64_t last;
};

std::optional<byte_range> range_within(const AllocaInst& local, const Value* pointer, std::uint64_t bytes) {
  APInt offset(64, 0);
  if (pointer->stripAndAccumulateInBoundsConstantOffsets(layout_of(local), offset) != &local)
    return std::nullopt;
  return byte_range{offset.getZExtValue(), offset.getZExtValue() + bytes};
}

struct constant_write {
  Instruction* access;
  byte_range bytes;
};

std::optional<byte_range> range_given_constants(const AllocaInst& local, const Instruction& write) {
  if (const auto* const store = dyn_cast<StoreInst>(&write)) {
    if (!is_launch_constant(store->getValueOperand())) return std::nullopt;
    return range_within(local, store->getPointerOperand(),
                        layout_of(local).getTypeStoreSize(store->getAccessType()));
  }
  const auto* const copy = dyn_cast<MemCpyInst>(&write);
  if (copy == nullptr || !isa<ConstantInt>(copy->getLength())) return std::nullopt;
  const auto* const source = dyn_cast<Argument>(copy->getRawSource()->stripInBoundsConstantOffsets());
  if (source == nullptr || !source->hasNoAliasAttr()) return std::nullopt;
  return range_within(local, copy->getRawDest(), cast<ConstantInt>(copy->getLength())->getZExtValue());
}

/// The latest first. There are none unless the local is the copy of a kernel.
std::vector<constant_write> writes_of_closure_copy(AllocaInst& local, const local_uses& uses) {
  if (uses.escapes) return {};
  const auto is_read = [&](const Instruction* access) {
    const auto* const run = dyn_cast<MemIntrinsic>(access);
    return isa<LoadInst>(access) || (run != nullptr && !is_contained(uses.pointers, run->getRawDest()));
  };
  std::vector<constant_write> writes;
  for (Instruction* const access : uses.accesses) {
    if (is_read(access)) continue;
    const std::optional<byte_range> bytes = range_given_constants(local, *access);
    if (!bytes || access->getParent() != local.getParent()) return {};
    writes.push_back({access, *bytes});
  }
  sort(writes,
       [](const constant_write& a, const constant_write& b) { return b.access->comesBefore(a.access); });
  const auto is_early_read = [&](const Instruction* access) {
    return is_read(access) && access->getParent() == local.getParent() &&
           access->comesBefore(writes.front().access);
  };
  if (writes.empty() || any_of(uses.accesses, is_early_read)) return {};
  return writes;
}

Value* value_given_to(LoadInst& load, const AllocaInst& local, ArrayRef<constant_write> writes) {
  const std::optional<byte_range> read =
      range_within(local, load.getPointerOperand(), layout_of(load).getTypeStoreSize(load.getType()));
  if (!read || !load.isSimple()) return nullptr;
  const auto* const write = find_if(writes, [&](const constant_write& each) {
    return each.bytes.first < read->last && read->first < each.bytes.last;
  });
  if (write == writes.end() || read->first < write->bytes.first || read->last > write->bytes.last)
    return nullptr;
  if (auto* const store = dyn_cast<StoreInst>(write->access))
    return store->getAccessType() == load.getType() ? store->getValueOperand() : nullptr;
  ir_builder b(&load);
  const auto& copy = cast<MemCpyInst>(*write->access);
  const std::uint64_t offset = read->first - write->bytes.first;
  return b.CreateAlignedLoad(load.getType(),
                             b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), copy.getRawSource(), offset),
                             commonAlignment(copy.getSourceAlign().valueOrOne(), offset));
}

}  // namespace

bool forward_closure_members(Function& function) {
  bool has_changed = false;
  for (AllocaInst* const local : all<AllocaInst>(function)) {
    const local_uses uses(*local);
    const std::vector<constant_write> writes = writes_of_closure_copy(*local, uses);
    for (Instruction* const access : uses.accesses) {
      Value* const value =
          isa<LoadInst>(access) ? value_given_to(cast<LoadInst>(*access), *local, writes) : nullptr;
      if (value == nullptr) continue;
      access->replaceAllUsesWith(value);
      access->eraseFromParent();
      has_changed = true;
    }
  }
  return has_changed;
}

Function& share_closure_copies(toolkit& tools, Function& item) {
  Function& fill = tools.new_function(item, item.getFunctionType(), "fill_closures");
  ir_builder b(BasicBlock::Create(item.getContext(), "entry", &fill));
  for (AllocaInst* const local : all<AllocaInst>(item)) {
    const local_uses uses(*local);
    const std::vector<constant_write> writes = writes_of_closure_copy(*local, uses);
    if (writes.empty()) continue;
    for (IntrinsicInst* const marker : uses.lifetime_markers) marker->eraseFromParent();
    GlobalVariable& shared =
        tools.new_variable(byte_array(*local, 1), variable_role::closure_copy, "closure");
    shared.setAlignment(local->getAlign());
    local->replaceAllUsesWith(&shared);
    local->eraseFromParent();
    for (const constant_write& write : reverse(writes)) {
      emit_ahead(b, arguments_of(fill), write.access);
      write.access->eraseFromParent();
    }
  }
  b.CreateRetVoid();
  tools.finish_pass("share-closure-copies", item);
  return fill;
}

}  // namespace hc::compiler
