#include "entry.hpp"

#include "flatten.hpp"
#include "scheduler.hpp"
#include "variables.hpp"

namespace hc::compiler {
namespace {

constexpr unsigned box_parameter = 2;
constexpr unsigned least_columns_of_group = 8;
constexpr unsigned least_columns_of_run = 16;

Function& new_entry(toolkit& tools, const kernel_request& request, const Function& model,
                    const char* suffix) {
  Function& entry =
      tools.new_function(model, request.fallback->getFunctionType(), request.fallback->getName() + suffix);
  entry.addRetAttr(Attribute::ZExt);
  tools.keep(entry);
  return entry;
}

/// Returns from the function if the condition holds.
void emit_return_if(ir_builder& b, Value* condition, function_ref<Value*()> result) {
  BasicBlock* const leave = new_block(b, "leave");
  BasicBlock* const stay = new_block(b, "stay");
  b.CreateCondBr(condition, leave, stay);
  b.SetInsertPoint(leave);
  b.CreateRet(result());
  b.SetInsertPoint(stay);
}

Value* emit_fallback_call(ir_builder& b, const kernel_request& request) {
  const Function& entry = *b.GetInsertBlock()->getParent();
  CallInst* const call =
      b.CreateCall(request.fallback, {entry.getArg(0), entry.getArg(1), entry.getArg(box_parameter)});
  if (DISubprogram* const scope = entry.getSubprogram())
    call->setDebugLoc(DILocation::get(b.getContext(), 0, 0, scope));
  return call;
}

class box_loops {
 public:
  box_loops(ir_builder& b, const kernel_request& request, const entry_plan& plan)
      : b_(b), request_(request), plan_(plan) {
    const Function& entry = *b.GetInsertBlock()->getParent();
    items_.item[parameter::stored] = entry.getArg(parameter::stored);
    items_.item[parameter::shape] = entry.getArg(parameter::shape);
    for (unsigned d = 0; d < 3; ++d) {
      first_[d] = d < request.rank
                      ? load_member(b, entry.getArg(box_parameter), offset::box_first, b.getInt64Ty(), d)
                      : b.getInt64(0);
      last_[d] = d < request.rank
                     ? load_member(b, entry.getArg(box_parameter), offset::box_last, b.getInt64Ty(), d)
                     : b.getInt64(1);
    }
  }

  /// Returns the first instruction that runs only for a box with items.
  Instruction& emit() {
    emit_return_if(b_, b_.CreateICmpSLE(last_[0], first_[0]), [&] { return b_.getTrue(); });
    if (plan_.forwards_short_rows) {
      const bool is_by_groups = plan_.order == traversal::by_groups;
      Value* const columns = is_by_groups ? group_size(0) : b_.CreateSub(last_[0], first_[0]);
      emit_return_if(b_,
                     b_.CreateICmpULT(
                         columns, b_.getInt64(is_by_groups ? least_columns_of_group : least_columns_of_run)),
                     [&] { return emit_fallback_call(b_, request_); });
    }
    items_.item[parameter::has_wide_wavefronts] =
        b_.CreateICmpEQ(ask_runtime(parameter::has_wide_wavefronts, "_ZN2hc6detail22wavefront_size_on_hostEv",
                                    b_.getInt32Ty()),
                        b_.getInt32(64));
    items_.item[parameter::group_memory] =
        ask_runtime(parameter::group_memory, "_ZN2hc6detail20group_memory_on_hostEv", b_.getPtrTy());
    BasicBlock* const loops = new_block(b_, "loops");
    Instruction* const start = b_.CreateBr(loops);
    b_.SetInsertPoint(loops);
    SmallVector<Value*> arguments = {items_.item[parameter::stored], items_.item[parameter::shape]};
    for (const Argument& unused : drop_begin(plan_.fill_closures.args(), 2))
      arguments.push_back(Constant::getNullValue(unused.getType()));
    b_.CreateCall(&plan_.fill_closures, arguments);
    const bool may_be_face = plan_.order == traversal::by_rows && request_.rank > 1 && plan_.has_vectors();
    const auto emit_nest = [&](bool is_one_column) {
      items_.is_one_column = is_one_column;
      emit_dimension(2);
    };
    emit_if(
        b_, may_be_face ? b_.CreateICmpEQ(b_.CreateSub(last_[0], first_[0]), b_.getInt64(1)) : b_.getFalse(),
        [&] { emit_nest(true); }, [&] { emit_nest(false); });
    b_.CreateRet(b_.getTrue());
    return *start;
  }

 private:
  Value* group_size(unsigned d) {
    return b_.CreateZExt(request_.group_size(b_, items_.item[parameter::shape], d), b_.getInt64Ty());
  }

  /// Asks only if a region reads that parameter.
  Value* ask_runtime(unsigned position, const char* function, Type* type) {
    if (all_of(plan_.kernel.regions,
               [&](const region& each) { return each.item->getArg(position)->use_empty(); }) &&
        (position != parameter::has_wide_wavefronts ||
         none_of(plan_.kernel.regions, [](const region& each) { return each.exchanged.has_value(); })))
      return Constant::getNullValue(type);
    return b_.CreateCall(b_.GetInsertBlock()->getModule()->getOrInsertFunction(function, type));
  }

  Value* span_of_group(unsigned d) {
    if (plan_.order == traversal::by_groups) return group_size(d);
    return b_.getInt64(d != 0 ? 1 : run_length(request_, plan_.order));
  }

  void emit_dimension(unsigned d) {
    Value* const span = span_of_group(d);
    Value* const end =
        b_.CreateAdd(b_.CreateUDiv(b_.CreateSub(last_[d], b_.getInt64(1)), span), b_.getInt64(1));
    emit_loop(b_, b_.CreateUDiv(first_[d], span), end, 1, [&](Value* group) {
      items_.item[parameter::group_x + d] = group;
      Value* const origin = b_.CreateNSWMul(group, span);
      Value* const size = b_.CreateTrunc(
          b_.CreateBinaryIntrinsic(Intrinsic::umin, b_.CreateSub(last_[d], origin), span), b_.getInt32Ty());
      if (d != 0) {
        (d == 1 ? items_.size_y : items_.size_z) =
            d < request_.rank && plan_.order == traversal::by_groups ? size : b_.getInt32(1);
        return emit_dimension(d - 1);
      }
      items_.last_x = size;
      items_.first_x = plan_.order == traversal::by_groups
                           ? b_.getInt32(0)
                           : b_.CreateTrunc(b_.CreateBinaryIntrinsic(Intrinsic::usub_sat, first_[0], origin),
                                            b_.getInt32Ty());
      emit_whole_or_cut_group();
    });
  }

  /// The loops of a whole static tile have constant bounds.
  void emit_whole_or_cut_group() {
    const auto emit = [&](const item_block& items) {
      emit_group(b_, request_, plan_.kernel, plan_.loops, items);
    };
    if (plan_.order != traversal::by_groups || request_.tile_width == 0 || !plan_.has_vectors())
      return emit(items_);
    item_block whole = items_;
    item_block cut = items_;
    whole.last_x = b_.getInt32(request_.tile_width);
    cut.is_cut = true;
    emit_if(b_, b_.CreateICmpEQ(items_.last_x, whole.last_x), [&] { emit(whole); }, [&] { emit(cut); });
  }

  ir_builder& b_;
  const kernel_request& request_;
  const entry_plan& plan_;
  std::array<Value*, 3> first_ = {};
  std::array<Value*, 3> last_ = {};
  item_block items_ = {};
};

void inline_regions(Function& entry, const kernel_request& request) {
  for (CallInst* const call : all<CallInst>(entry)) {
    const Function* const callee = call->getCalledFunction();
    if (!callee->isDeclaration() && callee != request.fallback) inline_call(*call);
  }
}

/// LLVM does not know how large the stored kernel is, so it would leave a load under its condition.
void load_arguments_first(Function& entry, Instruction& start) {
  const DominatorTree dominators(entry);
  ir_builder b(&start);
  for (LoadInst* const load : all<LoadInst>(entry)) {
    APInt offset(64, 0);
    Value* const object =
        load->getPointerOperand()->stripAndAccumulateInBoundsConstantOffsets(layout_of(*load), offset);
    if (!isa<Argument>(object) || !is_constant_load(load) || !dominators.dominates(&start, load)) continue;
    load->setOperand(0, b.CreateConstInBoundsGEP1_64(b.getInt8Ty(), object, offset.getZExtValue()));
    load->moveBefore(*start.getParent(), start.getIterator());
    load->dropUBImplyingAttrsAndMetadata();
  }
}

}  // namespace

Function& build_entry(toolkit& tools, const kernel_request& request, const entry_plan& plan,
                      DISubprogram* scope) {
  Function& entry = new_entry(tools, request, *plan.kernel.regions.front().item, ".loops");
  entry.setSubprogram(scope);
  for (const unsigned position : {0U, 1U, box_parameter}) {
    if (position == parameter::stored && !request.is_copied) continue;
    entry.addParamAttr(position, Attribute::NoAlias);
    entry.addParamAttr(position, Attribute::ReadOnly);
  }
  ir_builder b(BasicBlock::Create(entry.getContext(), "entry", &entry));
  Instruction& start = box_loops(b, request, plan).emit();
  inline_regions(entry, request);
  if (plan.has_vectors() && vector_target(tools, entry).uses_avx512)
    entry.addFnAttr("min-legal-vector-width", "512");

  load_arguments_first(entry, start);
  if (plan.owns_tile_static) make_tile_static_local(entry);
  place_variables(tools, start);
  tools.finish_pass("place-variables", entry);
  tools.simplify(entry);
  tools.finish_pass("simplify-entry", entry);
  return entry;
}

Function& build_forwarding_entry(toolkit& tools, const kernel_request& request, bool has_no_fibers) {
  Function& entry = new_entry(tools, request, *request.fallback, ".forward");
  ir_builder b(BasicBlock::Create(entry.getContext(), "entry", &entry));
  emit_return_if(b, b.CreateIsNull(entry.getArg(parameter::stored)),
                 [&] { return b.getInt1(has_no_fibers); });
  b.CreateRet(emit_fallback_call(b, request));
  return entry;
}

}  // namespace hc::compiler
