#include "item_loops.hpp"

#include "vector_cost.hpp"
#include "vectorise.hpp"

namespace hc::compiler {
namespace {

constexpr unsigned least_lanes = 4;

void emit_call(ir_builder& b, Function& version, item_arguments item, Value* x, Value* mask = nullptr) {
  item[parameter::x] = x;
  SmallVector<Value*> arguments(item.begin(), item.end());
  if (mask != nullptr) arguments.push_back(mask);
  b.CreateCall(&version, arguments);
}

/// The inliner would turn these into scopes, and the entry has them already.
void forget_parameter_aliasing(Function* version) {
  if (version == nullptr) return;
  for (const unsigned position : {parameter::stored, parameter::shape})
    version->removeParamAttr(position, Attribute::NoAlias);
}

}  // namespace

item_loops::item_loops(toolkit& tools, const kernel_request& request, const region& code,
                       vector_policy policy, unsigned most_columns)
    : request_(request),
      guarded_(*code.item),
      most_columns_(most_columns),
      runs_once_(!reads_position(guarded_) && none_of(instructions(guarded_), has_item_effect)),
      guards_(tools, guarded_, !code.changes_states),
      unguarded_(guards_.empty() ? &guarded_ : &guards_.without_guards(tools)) {
  if (const std::optional<unsigned> end = guards_.constant_end())
    most_columns_ = most_columns_ != 0 ? std::min(most_columns_, *end) : *end;
  if (!runs_once_ && policy != vector_policy::never && !guards_.selects_one_item())
    vectorise_if_worthwhile(tools, policy);
  for (Function* const version : {&guarded_, unguarded_, guards_.bookkeeping_alone()})
    forget_parameter_aliasing(version);
}

void item_loops::vectorise_if_worthwhile(toolkit& tools, vector_policy policy) {
  const vector_target target(tools, guarded_);
  const unsigned element_bits = usual_element_bits(guarded_);
  unsigned lanes = std::max(target.register_bits / std::max(element_bits, 32U), least_lanes);
  if (most_columns_ != 0)
    lanes = std::min(lanes, target.has_masks ? std::bit_ceil(most_columns_) : std::bit_floor(most_columns_));
  if (target.register_bits == 0 || lanes < least_lanes || is_irreducible(guarded_) ||
      is_irreducible(*unguarded_))
    return;

  const lockstep_region whole(tools, *unguarded_, lanes);
  if (!whole.is_possible()) return;
  const access_groups groups = find_access_groups(tools, whole);
  const vector_cost cost = estimate_cost(whole, groups, target);
  if (cost.in_vectors >= 0.8 * cost.one_by_one) return;
  if (policy == vector_policy::if_regular) {
    // LLVM fills a vector with narrow elements, and these vectors would be partly empty.
    const bool is_narrow = element_bits < 32 && whole.shapes().loops().empty();
    if (is_narrow || cost.of_single_lanes > 0.5 * cost.in_vectors) return;
  }
  lanes_ = lanes;
  whole_vector_ = &vectorise(tools, whole, groups, target, lane_use::all);
  if (!target.has_masks) return;
  if (guards_.empty()) {
    masked_vector_ = &vectorise(tools, whole, groups, target, lane_use::masked);
  } else if (const lockstep_region part(tools, guarded_, lanes); part.is_possible()) {
    masked_vector_ = &vectorise(tools, part, find_access_groups(tools, part), target, lane_use::masked);
  }
}

void item_loops::emit(ir_builder& b, const item_block& items) const {
  item_block row = items;
  row.item[parameter::y] = row.item[parameter::z] = b.getInt32(0);
  if (runs_once_) return emit_call(b, guarded_, row.item, b.getInt32(0));
  const item_arguments any_item = row.item;
  emit_loop(b, b.getInt32(0), items.size_z, 1, [&](Value* z) {
    emit_loop(b, b.getInt32(0), items.size_y, 1, [&](Value* y) {
      row.item[parameter::y] = y;
      row.item[parameter::z] = z;
      emit_row(b, row);
    });
  });
  if (guards_.bookkeeping_alone() != nullptr)
    emit_call(b, *guards_.bookkeeping_alone(), any_item, b.getInt32(0));
}

void item_loops::emit_row(ir_builder& b, const item_block& row) const {
  if (row.is_one_column) return emit_call(b, guarded_, row.item, row.first_x);
  const item_range range = guards_.emit_range(b, row.item, row.first_x, row.last_x);
  emit_if(b, guards_.empty() ? b.getTrue() : b.CreateICmpSLT(range.first, range.last), [&] {
    if (lanes_ != 1 && row.is_cut && masked_vector_ == nullptr)
      return emit_one_by_one(b, row, guarded_, range.first, range.last);
    if (lanes_ != 1) return emit_vectors(b, row, range);
    emit_if(
        b, range.is_exact, [&] { emit_one_by_one(b, row, *unguarded_, range.first, range.last); },
        [&] { emit_one_by_one(b, row, guarded_, range.first, range.last); });
  });
}

Value* item_loops::state_address(ir_builder& b, const item_block& row, Value* x) const {
  item_arguments item = row.item;
  item[parameter::x] = x;
  return b.CreateInBoundsGEP(b.getInt16Ty(), row.states, emit_position(b, request_, item));
}

void item_loops::emit_one_by_one(ir_builder& b, const item_block& row, Function& version, Value* first,
                                 Value* last) const {
  emit_loop(b, first, last, 1, [&](Value* x) {
    Value* const is_there =
        row.states == nullptr
            ? b.getTrue()
            : b.CreateICmpEQ(b.CreateLoad(b.getInt16Ty(), state_address(b, row, x)), b.getInt16(row.state));
    emit_if(b, is_there, [&] { emit_call(b, version, row.item, x); });
  });
}

/// Runs the vectors that lie within the range in a loop of their own, and has one place for all others.
void item_loops::emit_vectors(ir_builder& b, const item_block& row, const item_range& range) const {
  Value* const low_bits = b.getInt32(lanes_ - 1);
  Value* const end_of_whole = b.CreateAnd(range.last, b.CreateNot(low_bits));
  const auto is_within = [&](Value* x) -> Value* {
    if (row.is_cut) return b.getFalse();
    return b.CreateAnd({range.is_exact, b.CreateICmpSGE(x, range.first), b.CreateICmpSLT(x, end_of_whole)});
  };
  if (most_columns_ != 0 && most_columns_ <= lanes_)
    return emit_vector(b, row, range, b.getInt32(0), is_within(b.getInt32(0)));
  Value* const start = b.CreateAnd(range.first, b.CreateNot(low_bits));
  if (row.states != nullptr || row.is_cut || (start == range.first && end_of_whole == range.last)) {
    const bool are_all_within = !row.is_cut && start == range.first && end_of_whole == range.last;
    return emit_loop(b, start, range.last, lanes_, [&](Value* x) {
      emit_vector(b, row, range, x, are_all_within ? range.is_exact : is_within(x));
    });
  }

  AllocaInst* const next = new_local(b, b.getInt32Ty(), "x");
  b.CreateStore(start, next);
  BasicBlock* const again = new_block(b, "vectors");
  b.CreateBr(again);
  b.SetInsertPoint(again);
  Value* const x = b.CreateLoad(b.getInt32Ty(), next);
  emit_if(
      b, is_within(x),
      [&] {
        emit_loop(b, x, end_of_whole, lanes_,
                  [&](Value* each) { emit_call(b, *whole_vector_, row.item, each); });
        b.CreateStore(end_of_whole, next);
      },
      [&] {
        emit_vector(b, row, range, x, b.getFalse());
        // The last row may end at the largest int.
        b.CreateStore(b.CreateBinaryIntrinsic(Intrinsic::sadd_sat, x, b.getInt32(lanes_)), next);
      });
  BasicBlock* const after = new_block(b, "after_vectors");
  b.CreateCondBr(b.CreateICmpSLT(b.CreateLoad(b.getInt32Ty(), next), range.last), again, after);
  b.SetInsertPoint(after);
}

void item_loops::emit_vector(ir_builder& b, const item_block& row, const item_range& range, Value* x,
                             Value* is_within) const {
  const auto splat = [&](Value* value) { return b.CreateVectorSplat(lanes_, value); };
  Value* const columns =
      b.CreateAdd(splat(x), b.CreateStepVector(FixedVectorType::get(b.getInt32Ty(), lanes_)));
  Value* mask =
      b.CreateAnd(b.CreateICmpSGE(columns, splat(range.first)), b.CreateICmpSLT(columns, splat(range.last)));
  Value* is_needed = b.getTrue();
  if (row.states != nullptr) {
    Value* const states =
        b.CreateAlignedLoad(FixedVectorType::get(b.getInt16Ty(), lanes_), state_address(b, row, x), Align(2));
    mask = b.CreateLogicalAnd(mask, b.CreateICmpEQ(states, splat(b.getInt16(row.state))));
    if (!row.is_cut) is_within = b.CreateAnd(is_within, b.CreateAndReduce(mask));
    is_needed = b.CreateOrReduce(mask);
  }
  const auto emit_part = [&] {
    if (masked_vector_ != nullptr) return emit_call(b, *masked_vector_, row.item, x, mask);
    Value* const end =
        b.CreateBinaryIntrinsic(Intrinsic::umin, b.CreateAdd(x, b.getInt32(lanes_)), range.last);
    emit_one_by_one(b, row, guarded_, b.CreateBinaryIntrinsic(Intrinsic::umax, x, range.first), end);
  };
  emit_if(
      b, is_within, [&] { emit_call(b, *whole_vector_, row.item, x); },
      [&] { emit_if(b, is_needed, emit_part); });
}

}  // namespace hc::compiler
