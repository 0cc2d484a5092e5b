#include "lower_runtime_calls.hpp"

#include "callees.hpp"
#include "item_function.hpp"
#include "obstacles.hpp"
#include "sync_calls.hpp"

#include <llvm/Transforms/Scalar/Scalarizer.h>

namespace hc::compiler {
namespace {

bool is_member_used(const CallBase& call, unsigned member) {
  return any_of(call.users(), [&](const User* user) {
    const auto* const part = dyn_cast<ExtractValueInst>(user);
    return part == nullptr || part->getIndices().front() == member;
  });
}

/// `exchange_on_host` gives both a shuffled word and a ballot, and its caller uses one of them.
Value* lower_exchange(ir_builder& b, const CallBase& call) {
  Value* const word = call.getArgOperand(2);
  Value* result = PoisonValue::get(call.getType());
  if (is_member_used(call, 0)) {
    const bool is_narrow = computeKnownBits(word, layout_of(call)).countMaxActiveBits() <= 32;
    Type* const type = is_narrow ? b.getInt32Ty() : b.getInt64Ty();
    Value* const received =
        emit_sync(b, sync_kind::shuffle, type, {b.CreateTrunc(word, type), call.getArgOperand(3)});
    result = b.CreateInsertValue(result, b.CreateZExt(received, b.getInt64Ty()), 0);
  }
  if (is_member_used(call, 1))
    result = b.CreateInsertValue(
        result, emit_sync(b, sync_kind::ballot, b.getInt64Ty(), {b.CreateIsNotNull(word)}), 1);
  if (call.use_empty()) emit_sync(b, sync_kind::wavefront_barrier);
  return result;
}

class runtime_lowering {
 public:
  runtime_lowering(toolkit& tools, const kernel_request& request, Function& function)
      : request_(request),
        item_(arguments_of(function)),
        b_(function.getContext()),
        unused_context_(tools.new_variable(b_.getPtrTy(), variable_role::for_scheduler, "unused_context")) {}

  void lower(CallBase& call) {
    b_.SetInsertPoint(&call);
    switch (runtime_call_of(call)) {
      case runtime_call::none:
      case runtime_call::running_coordinate: return;
      case runtime_call::running_position:
        return replace(call, b_.CreateTrunc(emit_position(b_, request_, item_), b_.getInt32Ty()));
      case runtime_call::barrier:
        emit_sync(b_, sync_kind::barrier);
        return replace(call,
                       b_.CreateInsertValue(Constant::getNullValue(call.getType()), context_home(call), 1));
      case runtime_call::fence:
      case runtime_call::wavefront_barrier: return replace(call, emit_sync(b_, sync_kind::wavefront_barrier));
      case runtime_call::exchange: return replace(call, lower_exchange(b_, call));
      case runtime_call::wavefront_size: return replace(call, emit_wavefront_size(b_, item_));
      case runtime_call::group_memory: return replace(call, item_[parameter::group_memory]);
      case runtime_call::require_shuffle_width: return skip_if(call, is_shuffle_width(call.getArgOperand(1)));
      case runtime_call::require_whole_groups: return skip_if(call, are_groups_whole(call));
      case runtime_call::require_group_position:
        call.setCalledFunction(
            call.getModule()->getOrInsertFunction(refuse_position_function, call.getFunctionType()));
        return skip_if(call, is_in_group(call.getArgOperand(1)));
    }
  }

  /// The caller of a barrier stores the context of the fiber before it.
  void drop_context_stores(Function& function) const {
    for (StoreInst* const store : all<StoreInst>(function)) {
      if (store->getPointerOperand() == &unused_context_) store->eraseFromParent();
    }
  }

 private:
  /// On Arm the result is a pair of integers.
  Value* context_home(const CallBase& call) {
    return b_.CreateBitOrPointerCast(&unused_context_, ExtractValueInst::getIndexedType(call.getType(), 1));
  }

  static void replace(CallBase& call, Value* result) {
    call.replaceAllUsesWith(result);
    auto* const invoke = dyn_cast<InvokeInst>(&call);
    (invoke != nullptr ? changeToCall(invoke) : &call)->eraseFromParent();
  }

  /// The call stays for the launches that it refuses.
  void skip_if(CallBase& call, Value* is_valid) {
    BasicBlock* const before = call.getParent();
    BasicBlock* const refusal = SplitBlock(before, &call);
    auto* const invoke = dyn_cast<InvokeInst>(&call);
    BasicBlock* const end = invoke != nullptr ? SplitEdge(refusal, invoke->getNormalDest()) : refusal;
    BasicBlock* const after = SplitBlock(end, invoke != nullptr ? end->getTerminator() : call.getNextNode());
    ReplaceInstWithInst(end->getTerminator(), new UnreachableInst(b_.getContext()));
    ReplaceInstWithInst(before->getTerminator(), BranchInst::Create(after, refusal, is_valid));
    call.addFnAttr(Attribute::Cold);
  }

  Value* is_shuffle_width(Value* width) {
    Value* const below = b_.CreateSub(width, b_.getInt32(1));
    return b_.CreateAnd(b_.CreateICmpULT(below, emit_wavefront_size(b_, item_)),
                        b_.CreateIsNull(b_.CreateAnd(width, below)));
  }

  Value* grid_size(unsigned d) {
    return load_member(b_, item_[parameter::shape], offset::grid, b_.getInt64Ty(), d);
  }
  Value* group_size(unsigned d) { return request_.group_size(b_, item_[parameter::shape], d); }
  Value* widened(Value* value) { return b_.CreateZExt(value, b_.getInt64Ty()); }

  Value* are_groups_whole(const CallBase& call) {
    Value* holds = b_.getTrue();
    for (unsigned d = 0; d < 3; ++d) {
      Value* const named = call.getArgOperand(1 + d);
      holds = b_.CreateAnd(holds, b_.CreateICmpEQ(group_size(d), named));
      holds = b_.CreateAnd(holds, b_.CreateIsNull(b_.CreateURem(grid_size(d), widened(named))));
    }
    return holds;
  }

  Value* is_in_group(Value* position) {
    Value* holds = b_.getTrue();
    for (unsigned d = 0; d < request_.rank; ++d) {
      Value* const origin = b_.CreateMul(item_[parameter::group_x + d], widened(group_size(d)));
      Value* const global = b_.CreateAdd(origin, widened(b_.CreateURem(position, group_size(d))));
      holds = b_.CreateAnd(holds, b_.CreateICmpULT(global, grid_size(d)));
      position = b_.CreateUDiv(position, group_size(d));
    }
    return b_.CreateAnd(holds, b_.CreateIsNull(position));
  }

  const kernel_request& request_;
  const item_arguments item_;
  ir_builder b_;
  GlobalVariable& unused_context_;
};

/// The copy of the kernel sets a flag of the thread and clears it. Once the copy is inlined, only the
/// clearing is left, of a flag that is clear.
void drop_clearing_of_view_flag(Function& function) {
  for (IntrinsicInst* const address : all<IntrinsicInst>(function)) {
    if (address->getIntrinsicID() != Intrinsic::threadlocal_address ||
        address->getArgOperand(0)->getName() != "_ZN2hc6detail17this_thread_viewsE")
      continue;
    const auto is_clearing = [](const User* user) {
      return PatternMatch::match(user, m_Store(PatternMatch::m_Zero(), PatternMatch::m_Value()));
    };
    if (!all_of(address->users(), is_clearing)) return;
    for (User* const store : make_early_inc_range(address->users()))
      cast<Instruction>(store)->eraseFromParent();
    address->eraseFromParent();
  }
}

/// Only fences on fibers read that mark. A kernel that could spin at a fence stays on fibers.
void drop_atomic_marks(Function& function) {
  for (IntrinsicInst* const address : all<IntrinsicInst>(function)) {
    if (address->getIntrinsicID() != Intrinsic::threadlocal_address ||
        address->getArgOperand(0)->getName() != "_ZN2hc6detail23this_thread_atomic_markE" ||
        !all_of(address->users(), IsaPred<StoreInst>))
      continue;
    for (User* const store : make_early_inc_range(address->users()))
      cast<Instruction>(store)->eraseFromParent();
    address->eraseFromParent();
  }
}

/// Reading `errno` takes an opaque call, so a kernel without one cannot tell whether it is set.
void forget_errno(toolkit& tools, Function& function) {
  for (CallInst* const call : all<CallInst>(function)) {
    if (is_math_call(*call, tools.result_of<TargetLibraryAnalysis>(function))) call->setDoesNotAccessMemory();
  }
}

/// A pair of floats is passed as a vector, which cannot be a lane of another. A kernel that has larger
/// vectors was vectorised by its author.
void split_small_vectors(toolkit& tools, Function& function) {
  const auto is_large_vector = [](const Instruction& each) {
    return each.getType()->isVectorTy() && each.getType()->getPrimitiveSizeInBits().getKnownMinValue() > 64;
  };
  if (any_of(instructions(function), is_large_vector)) return;
  ScalarizerPassOptions options;
  options.ScalarizeLoadStore = true;
  FunctionPassManager pipeline;
  pipeline.addPass(ScalarizerPass(options));
  tools.run(function, std::move(pipeline));
}

}  // namespace

void lower_runtime_calls(toolkit& tools, const kernel_request& request, Function& item) {
  runtime_lowering lowering(tools, request, item);
  for (CallBase* const call : all<CallBase>(item)) lowering.lower(*call);
  tools.run(item, "simplifycfg,instsimplify");
  lowering.drop_context_stores(item);
  drop_atomic_marks(item);
  if (!has_opaque_calls(tools, item)) {
    drop_clearing_of_view_flag(item);
    forget_errno(tools, item);
  }
  split_small_vectors(tools, item);
  tools.simplify(item);
  tools.finish_pass("lower-runtime-calls", item);
}

}  // namespace hc::compiler
