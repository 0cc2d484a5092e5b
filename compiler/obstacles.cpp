#include "obstacles.hpp"

#include "callees.hpp"
#include "control_flow.hpp"
#include "source_marks.hpp"
#include "sync_calls.hpp"
#include "variables.hpp"

namespace hc::compiler {
namespace {

std::string name_of(const Function& function) {
  const std::string name = demangle(function.getName());
  return "'" + name.substr(0, name.rfind('(')) + "'";
}

/// Whether a call that was not inlined might wait, given the item's index.
bool may_wait_unseen(const CallBase& call, const TargetLibraryInfo& library) {
  const Function* const callee = call.getCalledFunction();
  if (callee == nullptr) return !call.isInlineAsm();
  if (!callee->isDeclaration()) return callee->isInterposable();
  if (waits(runtime_call_of(callee))) return true;
  LibFunc known = {};
  const StringRef name = callee->getName();
  return !callee->isIntrinsic() && !library.getLibFunc(*callee, known) && !name.starts_with("_ZN2hc") &&
         !name.starts_with("__cxa_") && !name.starts_with("__ubsan_") && !is_leaf_call(call) &&
         !call.doesNotReturn();
}

std::optional<obstacle> find_hidden_wait(const flat_kernel& kernel, const TargetLibraryInfo& library) {
  if (all_of(kernel.loop_link()->users(),
             [](const User* user) { return waits(runtime_call_of(*cast<Instruction>(user))); }))
    return std::nullopt;
  for (const CallBase* const call : all<CallBase>(*kernel.function)) {
    if (!is_opaque(*call, library) ||
        !leads_to(*call, [&](const CallBase& each) { return may_wait_unseen(each, library); }))
      continue;
    const Function* const callee = call->getCalledFunction();
    if (callee == nullptr)
      return obstacle{call, "a barrier may be behind this call through a function pointer", true};
    const char* const reason = callee->isDeclaration() ? "is defined in another file"
                               : is_recursive(*callee) ? "is recursive"
                                                       : "cannot be inlined";
    return obstacle{call, "a barrier may be behind this call of " + name_of(*callee) + ", which " + reason,
                    true};
  }
  return std::nullopt;
}

/// Whether unwinding through it runs a destructor or a handler.
bool has_cleanup(const InvokeInst& call) {
  const auto does_work = [](const Instruction& each) {
    const auto* const inner = dyn_cast<CallBase>(&each);
    const bool terminates = inner != nullptr && inner->doesNotReturn() && inner->doesNotThrow();
    return isa<ReturnInst>(each) || (each.mayHaveSideEffects() && !each.isLifetimeStartOrEnd() &&
                                     !isa<ResumeInst>(each) && !terminates);
  };
  return any_of(depth_first(call.getUnwindDest()),
                [&](const BasicBlock* block) { return any_of(*block, does_work); });
}

bool can_throw(const CallBase& call) {
  const runtime_call known = runtime_call_of(call);
  return !call.doesNotThrow() && !waits(known) && known != runtime_call::wavefront_size &&
         known != runtime_call::group_memory && known != runtime_call::running_position;
}

/// When an item throws, fibers unwind the others, and loops only abandon them. Each fiber also has its own
/// list of the exceptions that it is handling.
std::optional<obstacle> find_exception_across_wait(Function& function) {
  const std::vector<CallBase*> calls = all<CallBase>(function);
  if (none_of(calls, [](const CallBase* call) { return can_throw(*call); })) return std::nullopt;
  for (const InvokeInst* const call : all<InvokeInst>(function)) {
    if (waits(runtime_call_of(*call)) && has_cleanup(*call))
      return obstacle{call,
                      "an item can throw while the others wait here with a destructor or a handler to run"};
  }
  const DominatorTree dominators(function);
  for (const LandingPadInst* const pad : all<LandingPadInst>(function)) {
    for (const CallBase* const call : calls) {
      if (waits(runtime_call_of(*call)) && isPotentiallyReachable(pad, call, nullptr, &dominators))
        return obstacle{call, "an item can wait here during or after the handling of an exception"};
    }
  }
  return std::nullopt;
}

bool changes_floating_point_mode(const CallBase& call) {
  const StringRef name = call.getCalledOperand()->getName();
  return name.starts_with("feset") || name == "feupdateenv" || name == "feholdexcept" ||
         name.ends_with("ableexcept") || name.starts_with("llvm.set.") || name == "llvm.x86.sse.ldmxcsr";
}

/// A compare-and-exchange that is repeated with the value that it found, until it succeeds. It waits for
/// nobody.
bool is_retried_update(const Instruction& instruction) {
  using namespace PatternMatch;
  const auto* const update = dyn_cast<AtomicCmpXchgInst>(&instruction);
  if (update == nullptr) return false;
  const BasicBlock* const block = update->getParent();
  const auto* const end = dyn_cast<BranchInst>(block->getTerminator());
  if (end == nullptr || end->isUnconditional() ||
      !match(end->getCondition(), m_ExtractValue<1>(m_Specific(update))))
    return false;
  BasicBlock* const again = end->getSuccessor(1);
  if (again != block && (again->size() != 1 || again->getSingleSuccessor() != block)) return false;
  // LLVM carries either the value that it found or the whole result round the loop.
  const Value* expected = update->getCompareOperand();
  const bool carries_result = match(expected, m_ExtractValue<0>(m_Value()));
  const auto* const phi = dyn_cast<PHINode>(carries_result ? cast<User>(expected)->getOperand(0) : expected);
  if (phi == nullptr || phi->getParent() != block) return false;
  const Value* const carried = phi->getIncomingValueForBlock(again);
  return carries_result ? carried == update : match(carried, m_ExtractValue<0>(m_Specific(update)));
}

const char* why_unsupported(const Instruction& instruction) {
  if (const auto* const local = dyn_cast<AllocaInst>(&instruction);
      local != nullptr && !local->isStaticAlloca())
    return "it has an array whose size is not known until it runs";
  if (isa<IndirectBrInst, CallBrInst>(instruction)) return "it has a computed goto";
  const auto* const call = dyn_cast<CallBase>(&instruction);
  if (call == nullptr) return nullptr;
  if (call->hasFnAttr(Attribute::ReturnsTwice)) return "it calls setjmp";
  if (call->getIntrinsicID() == Intrinsic::frameaddress) return "it asks for the address of its stack frame";
  if (call->isStrictFP()) return "it is compiled with -frounding-math or FENV_ACCESS";
  if (leads_to(*call, changes_floating_point_mode)) return "an item may change its floating-point mode";
  return nullptr;
}

/// Whether a loop's course, or what it stores, depends on a read of that kind.
bool may_spin_on(Function& function, function_ref<bool(const Instruction&)> is_shared_read) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SetVector<const Instruction*> observed;
  for (const Instruction& each : instructions(function)) {
    const unsigned enclosing_loops = loops.getLoopDepth(each.getParent()) - (is_retried_update(each) ? 1 : 0);
    if (is_shared_read(each) && enclosing_loops != 0) observed.insert(&each);
  }
  for (std::size_t next = 0; next < observed.size(); ++next) {
    for (const User* const user : observed[next]->users()) {
      // What reaches private memory or a call may reach a branch too.
      const auto* const store = dyn_cast<StoreInst>(user);
      if (cast<Instruction>(user)->isTerminator() || (isa<CallBase>(user) && !isa<IntrinsicInst>(user)) ||
          (store != nullptr && !store->isVolatile()))
        return true;
      observed.insert(cast<Instruction>(user));
    }
  }
  return false;
}

/// For the functions that find the running item by themselves.
std::optional<obstacle> find_search_for_item(Function& function) {
  const auto needs_item = [](const CallBase& each) { return needs_its_item(runtime_call_of(each)); };
  for (const CallBase* const call : all<CallBase>(function)) {
    const runtime_call known = runtime_call_of(*call);
    if (known == runtime_call::running_coordinate)
      return obstacle{call, "it asks for its position through a function such as amp_get_global_id", true};
    if (known == runtime_call::none && leads_to(*call, needs_item))
      return obstacle{call, "a lane function is behind this call, which cannot be inlined", true};
  }
  return std::nullopt;
}

/// The loops treat an old kernel's fence as a wavefront's barrier. Only fibers let it go ahead of a shuffle,
/// and skip it where the item may hold a lock.
std::optional<obstacle> find_fence_for_fibers(toolkit& tools, Function& function) {
  const std::vector<CallBase*> calls = all<CallBase>(function);
  const auto find_call = [&](runtime_call kind) {
    const auto found = find_if(calls, [&](const CallBase* each) { return runtime_call_of(*each) == kind; });
    return found != calls.end() ? *found : nullptr;
  };
  const CallBase* const fence = find_call(runtime_call::fence);
  if (fence == nullptr) return std::nullopt;
  if (find_call(runtime_call::exchange) != nullptr || find_call(runtime_call::wavefront_barrier) != nullptr)
    return obstacle{fence, "it has both a wavefront operation and this fence of HC or C++ AMP"};
  const auto is_atomic = [](const Instruction& each) {
    return each.isAtomic() || is_group_scope_atomic(each);
  };
  if (has_opaque_calls(tools, function) || may_spin_on(function, is_atomic))
    return obstacle{fence, "an item may hold a lock at this fence of HC or C++ AMP"};
  return std::nullopt;
}

}  // namespace

std::optional<obstacle> find_obstacle(toolkit& tools, const flat_kernel& kernel) {
  Function& function = *kernel.function;
  if (auto found = find_hidden_wait(kernel, tools.result_of<TargetLibraryAnalysis>(function))) return found;
  if (auto found = find_search_for_item(function)) return found;
  if (auto found = find_fence_for_fibers(tools, function)) return found;
  if (auto found = find_exception_across_wait(function)) return found;
  for (const Instruction& instruction : instructions(function)) {
    if (const char* const why = why_unsupported(instruction)) return obstacle{&instruction, why};
  }
  if (is_irreducible(function))
    return obstacle{function.back().getTerminator(), "a goto enters one of its loops"};
  return std::nullopt;
}

bool has_opaque_calls(toolkit& tools, Function& function) {
  const block_set failing = failing_blocks(function);
  const TargetLibraryInfo& library = tools.result_of<TargetLibraryAnalysis>(function);
  return any_of(all<CallBase>(function), [&](const CallBase* call) {
    return !failing.contains(call->getParent()) && !is_sync(*call) && is_opaque(*call, library);
  });
}

bool may_throw(Function& function) {
  return any_of(all<CallBase>(function), [](const CallBase* call) {
    return can_throw(*call) && runtime_call_of(*call) == runtime_call::none &&
           call->getCalledOperand()->getName() != refuse_position_function;
  });
}

bool may_spin(Function& function) {
  return may_spin_on(function, [](const Instruction& each) { return each.isAtomic() || each.isVolatile(); });
}

bool may_use_thread_state(toolkit& tools, Function& function) {
  const auto is_thread_state = [](const Value* operand) {
    const auto* const variable = dyn_cast<GlobalValue>(operand->stripInBoundsOffsets());
    return variable != nullptr && variable->isThreadLocal() && !is_tile_static(*variable);
  };
  return has_opaque_calls(tools, function) || any_of(instructions(function), [&](const Instruction& each) {
           return any_of(each.operand_values(), is_thread_state);
         });
}

}  // namespace hc::compiler
