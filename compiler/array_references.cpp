#include "array_references.hpp"

#include "callees.hpp"
#include "flatten.hpp"

namespace hc::compiler {
namespace {

/// A view ends in a `view_link`, which starts with its record.
constexpr std::uint64_t view_link_bytes = 24;

std::pair<const Value*, std::int64_t> base_and_offset(const Value* pointer, const DataLayout& layout) {
  APInt offset(64, 0);
  const Value* const base =
      pointer->stripAndAccumulateConstantOffsets(layout, offset, /*AllowNonInbounds=*/true);
  return {base, offset.getSExtValue()};
}

Value* emit_offset(ir_builder& b, Value* pointer, std::int64_t bytes) {
  return b.CreateGEP(b.getInt8Ty(), pointer, b.getInt64(bytes));
}

void replace_marker(CallBase& marker, Value* view) {
  marker.replaceAllUsesWith(view != nullptr ? view : Constant::getNullValue(marker.getType()));
  marker.eraseFromParent();
}

}  // namespace

lent_arrays::lent_arrays(toolkit& tools, const kernel_request& request)
    : tools_(tools), original_(request), with_views_(request), end_(alignTo(request.stored_bytes, 8)) {
  if (request.stored_bytes == 0 ||
      request.fallback->getParent()->getFunction(array_marker_function) == nullptr ||
      none_of(all<CallBase>(*request.fallback),
              [](const CallBase* call) { return leads_to(*call, is_array_marker); }))
    return;
  if (request.item != nullptr) {
    with_views_.item = &copy_with_views(*request.item);
    tools.adopt(*with_views_.item);
  }
  with_views_.fallback = &copy_with_views(*request.fallback);
}

Function& lent_arrays::copy_with_views(Function& original) {
  ValueToValueMapTy map;
  Function& copy = *CloneFunction(&original, map);
  copy.setLinkage(GlobalValue::InternalLinkage);
  copy.setComdat(nullptr);
  copy.removeParamAttr(0, Attribute::Dereferenceable);
  flatten(tools_, copy);

  DenseMap<std::uint64_t, AllocaInst*> bare_views;
  for (CallBase* const call : all<CallBase>(copy)) {
    if (!is_array_marker(*call)) continue;
    const slot* const found = slot_for(*call);
    if (found == nullptr) {
      replace_marker(*call, nullptr);
      continue;
    }
    AllocaInst*& view = bare_views[found->position];
    if (view == nullptr) {
      ir_builder b(&copy.getEntryBlock(), copy.getEntryBlock().begin());
      view = b.CreateAlloca(ArrayType::get(b.getInt64Ty(), found->bytes / 8), nullptr, "bare_view");
      b.SetInsertPointPastAllocas(&copy);
      b.CreateMemCpy(view, Align(8),
                     b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), copy.getArg(0), found->position), Align(8),
                     found->bytes);
      // The runtime has cleared the record already. As a constant, it lets the view's checks fold away.
      b.CreateStore(b.getInt64(0),
                    b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), view, found->bytes - view_link_bytes));
    }
    replace_marker(*call, view);
  }
  tools_.simplify(copy);
  tools_.finish_pass("lend-arrays", copy);
  return copy;
}

const lent_arrays::slot* lent_arrays::slot_for(const CallBase& marker) {
  const DataLayout& layout = layout_of(marker);
  const auto [pointer, array] = base_and_offset(marker.getArgOperand(0), layout);
  const auto [same_pointer, view] = base_and_offset(marker.getArgOperand(1), layout);
  const auto* const load = dyn_cast<LoadInst>(pointer);
  const auto* const bytes = dyn_cast<ConstantInt>(marker.getArgOperand(2));
  if (load == nullptr || !load->isSimple() || same_pointer != pointer || bytes == nullptr) return nullptr;
  const auto [stored, word] = base_and_offset(load->getPointerOperand(), layout);
  if (stored != marker.getFunction()->getArg(0)) return nullptr;

  for (const slot& each : slots_) {
    if (each.word == word && each.view == view && each.bytes == bytes->getZExtValue()) return &each;
  }
  slots_.push_back({word, array, view, bytes->getZExtValue(), end_});
  end_ += bytes->getZExtValue();
  return &slots_.back();
}

Function& lent_arrays::build_entry(Function& compiled) const {
  Function& entry =
      tools_.new_function(compiled, compiled.getFunctionType(), original_.fallback->getName() + ".lend");
  entry.addRetAttr(Attribute::ZExt);
  tools_.keep(entry);
  LLVMContext& context = entry.getContext();
  ir_builder b(BasicBlock::Create(context, "entry", &entry));
  const auto emit_exit = [&](const char* name, Function& target, Value* stored) {
    ir_builder exit(BasicBlock::Create(context, name, &entry));
    exit.CreateRet(exit.CreateCall(&target, {stored, entry.getArg(1), entry.getArg(2)}));
    return exit.GetInsertBlock();
  };
  Value* const stored = entry.getArg(0);
  AllocaInst* const extended = b.CreateAlloca(ArrayType::get(b.getInt8Ty(), end_));
  extended->setAlignment(Align(most_stored_alignment));
  BasicBlock* const lend = BasicBlock::Create(context, "lend", &entry);
  b.CreateCondBr(b.CreateIsNull(stored), emit_exit("query", compiled, stored), lend);

  b.SetInsertPoint(lend);
  b.CreateMemCpy(extended, Align(1), stored, Align(1), original_.stored_bytes);
  const FunctionCallee lend_view = entry.getParent()->getOrInsertFunction(
      "hc_lend_view_1", b.getInt32Ty(), b.getPtrTy(), b.getPtrTy(), b.getInt64Ty(), b.getPtrTy());
  Value* are_all_lent = b.getTrue();
  for (const slot& each : slots_) {
    Value* const pointer = b.CreateAlignedLoad(b.getPtrTy(), emit_offset(b, stored, each.word), Align(1));
    Value* const is_lent =
        b.CreateCall(lend_view, {emit_offset(b, pointer, each.array), emit_offset(b, pointer, each.view),
                                 b.getInt64(each.bytes),
                                 emit_offset(b, extended, static_cast<std::int64_t>(each.position))});
    are_all_lent = b.CreateAnd(b.CreateIsNotNull(is_lent), are_all_lent);
  }
  b.CreateCondBr(are_all_lent, emit_exit("lent", compiled, extended),
                 emit_exit("not_lent", *original_.fallback, stored));
  return entry;
}

void drop_array_markers(Module& module) {
  Function* const marker = module.getFunction(array_marker_function);
  while (marker != nullptr && !marker->use_empty())
    replace_marker(cast<CallBase>(*marker->user_back()), nullptr);
}

}  // namespace hc::compiler
