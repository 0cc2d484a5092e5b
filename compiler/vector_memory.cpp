#include "vector_memory.hpp"

#include "exchanges.hpp"

namespace hc::compiler {
namespace {

/// A value for each member of a group of loads, and none for stores.
using results = SmallVector<Value*, 4>;

results emit_choice(ir_builder& b, Value* condition, function_ref<results()> likely,
                    function_ref<results()> unlikely) {
  if (const auto* const known = dyn_cast<ConstantInt>(condition))
    return known->isOne() ? likely() : unlikely();
  const std::array arms = {new_block(b, "likely"), new_block(b, "unlikely")};
  BasicBlock* const after = new_block(b, "accessed");
  b.CreateCondBr(condition, arms[0], arms[1], MDBuilder(b.getContext()).createLikelyBranchWeights());
  results merged;
  for (const auto [block, body] : zip(arms, std::array{likely, unlikely})) {
    b.SetInsertPoint(block);
    const results own = body();
    while (merged.size() < own.size())
      merged.push_back(ir_builder(after).CreatePHI(own.front()->getType(), 2));
    for (const auto [phi, value] : zip(merged, own))
      cast<PHINode>(phi)->addIncoming(value, b.GetInsertBlock());
    b.CreateBr(after);
  }
  b.SetInsertPoint(after);
  return merged;
}

class access_emitter {
 public:
  access_emitter(lane_values& values, const access_group& group, const vector_target& target)
      : values_(values),
        b_(values.builder()),
        group_(group),
        target_(target),
        first_(*group.members.front().access),
        pointer_(getLoadStorePointerOperand(&first_)),
        element_(first_.getAccessType()),
        alignment_(getLoadStoreAlignment(&first_)),
        lanes_(values.lanes()) {
    for (const access_group::member& each : group.members) {
      alignment_ = std::min(alignment_, getLoadStoreAlignment(each.access));
      if (auto* const store = dyn_cast<StoreInst>(each.access))
        stored_.push_back(values.vector(store->getValueOperand()));
    }
    // The first lane may be one that is not active, so only what holds for every element is known.
    alignment_ = commonAlignment(alignment_, layout_of(first_).getTypeAllocSize(element_));
  }

  results emit() {
    if (Value* const shuffled = try_to_permute()) return {shuffled};
    const std::optional<int> stride = element_stride(first_, values_.shapes());
    if (!stride) return scattered();
    first_item lane = values_.first_lane();
    Value* const start = lane.value_of(pointer_);
    return emit_choice(
        b_, lane.is_linear(), [&] { return strided(start, *stride); }, [&] { return scattered(); });
  }

 private:
  bool is_load() const { return stored_.empty(); }

  /// Only the type-based aliasing of a single access still holds.
  Instruction* tagged(Instruction* access) const {
    if (group_.members.size() == 1) access->copyMetadata(first_, {LLVMContext::MD_tbaa});
    return access;
  }

  results scattered() {
    Value* const addresses = values_.vector(pointer_);
    results loaded;
    for (const auto [index, each] : enumerate(group_.members)) {
      Value* const own =
          each.offset == 0 ? addresses : b_.CreateGEP(element_, addresses, b_.getInt64(each.offset));
      if (is_load()) {
        loaded.push_back(
            tagged(b_.CreateMaskedGather(values_.vector_type(element_), own, alignment_, values_.mask())));
      } else {
        tagged(b_.CreateMaskedScatter(stored_[index], own, alignment_, values_.mask()));
      }
    }
    return loaded;
  }

  results strided(Value* start, int stride) {
    if (stride == 0) return at_one_address(start);
    if (stride == 1) return contiguous(start, is_load() ? nullptr : stored_.front(), values_.mask());
    if (stride == -1) return reversed(start);
    const bool is_dense = values_.is_mask_full() && group_.members.size() == static_cast<std::size_t>(stride);
    return is_dense || target_.has_masks ? interleaved(start, static_cast<unsigned>(stride)) : scattered();
  }

  /// Of several stores to one address, the last item's stays.
  results at_one_address(Value* address) {
    if (is_load())
      return {b_.CreateVectorSplat(lanes_, tagged(b_.CreateAlignedLoad(element_, address, alignment_)))};
    Value* const after_last =
        b_.CreateBinaryIntrinsic(Intrinsic::ctlz, values_.bits_of(values_.mask()), b_.getTrue());
    Value* const last = b_.CreateSub(b_.getIntN(lanes_, lanes_ - 1), after_last);
    tagged(b_.CreateAlignedStore(b_.CreateExtractElement(stored_.front(), last), address, alignment_));
    return {};
  }

  /// Loads if `stored` is null.
  results contiguous(Value* start, Value* stored, Value* mask) {
    Type* const type = mask->getType()->getWithNewType(element_);
    const auto whole = [&]() -> results {
      if (stored == nullptr) return {tagged(b_.CreateAlignedLoad(type, start, alignment_))};
      tagged(b_.CreateAlignedStore(stored, start, alignment_));
      return {};
    };
    const auto masked = [&]() -> results {
      if (stored == nullptr) return {tagged(b_.CreateMaskedLoad(type, start, alignment_, mask))};
      tagged(b_.CreateMaskedStore(stored, start, alignment_, mask));
      return {};
    };
    if (PatternMatch::match(mask, PatternMatch::m_AllOnes())) return whole();
    const bool is_native =
        target_.uses_avx512 || (target_.has_masks && layout_of(first_).getTypeAllocSize(element_) >= 4);
    return is_native ? masked() : emit_choice(b_, b_.CreateAndReduce(mask), whole, masked);
  }

  results reversed(Value* start) {
    Value* const lowest = b_.CreateGEP(element_, start, b_.getInt64(1 - std::int64_t{lanes_}));
    Value* const stored = is_load() ? nullptr : b_.CreateVectorReverse(stored_.front());
    const results loaded = contiguous(lowest, stored, b_.CreateVectorReverse(values_.mask()));
    return is_load() ? results{b_.CreateVectorReverse(loaded.front())} : loaded;
  }

  results interleaved(Value* start, unsigned stride) {
    const int lowest = group_.lowest_offset();
    Value* const none = Constant::getNullValue(values_.mask()->getType());
    SmallVector<Value*> masks(stride, none);
    SmallVector<Value*> columns(stride, PoisonValue::get(values_.vector_type(element_)));
    for (const auto [index, each] : enumerate(group_.members)) {
      masks[each.offset - lowest] = values_.mask();
      if (!is_load()) columns[each.offset - lowest] = stored_[index];
    }
    const auto weave = [&](ArrayRef<Value*> parts) {
      return b_.CreateShuffleVector(concatenateVectors(b_, parts), createInterleaveMask(lanes_, stride));
    };
    Value* const stored = is_load() ? nullptr : weave(columns);
    const results wide = contiguous(b_.CreateGEP(element_, start, b_.getInt64(lowest)), stored, weave(masks));
    results loaded;
    for (const access_group::member& each : group_.members) {
      if (is_load())
        loaded.push_back(
            b_.CreateShuffleVector(wide.front(), createStrideMask(each.offset - lowest, stride, lanes_)));
    }
    return loaded;
  }

  /// A wavefront's words fit four registers, and choosing among those is faster than a gather.
  Value* try_to_permute() {
    const auto source = is_load() ? shuffle_source(cast<LoadInst>(first_)) : std::nullopt;
    if (!source || !target_.uses_avx512 || lanes_ != 16 || !element_->isIntegerTy(32) ||
        values_.shapes().shape_of((*source)[0]).is_varying() ||
        values_.shapes().shape_of((*source)[0]).stride != 0)
      return nullptr;
    Type* const type = values_.vector_type(element_);
    first_item lane = values_.first_lane();
    Value* const words = lane.value_of((*source)[0]);
    Value* const lanes = b_.CreateFreeze(values_.vector((*source)[1]));
    const auto from_half = [&](unsigned half) {
      const auto quarter = [&](unsigned index) {
        return b_.CreateAlignedLoad(type, b_.CreateConstGEP1_32(type, words, index), alignment_);
      };
      Value* const low = quarter(2 * half);
      return b_.CreateIntrinsic(type, Intrinsic::x86_avx512_vpermi2var_d_512,
                                {low, lanes, quarter(2 * half + 1)});
    };
    const auto permute = [&]() -> results {
      Value* const upper = from_half(1);
      return {b_.CreateSelect(b_.CreateIsNotNull(b_.CreateAnd(lanes, 32)), upper, from_half(0))};
    };
    return emit_choice(b_, lane.is_linear(), permute, [&] { return scattered(); }).front();
  }

  lane_values& values_;
  ir_builder& b_;
  const access_group& group_;
  const vector_target& target_;
  Instruction& first_;
  Value* pointer_;
  Type* element_;
  Align alignment_;
  unsigned lanes_;
  results stored_;
};

}  // namespace

void emit_accesses(lane_values& values, const access_group& group, const vector_target& target) {
  const results loaded = access_emitter(values, group, target).emit();
  for (const auto [each, value] : zip(group.members, loaded)) values.define(*each.access, value);
}

}  // namespace hc::compiler
