#include "flatten.hpp"

#include "callees.hpp"
#include "closure_copies.hpp"

namespace hc::compiler {
namespace {

/// A tree of calls can grow exponentially when it is inlined.
constexpr std::size_t most_inlined_instructions = 200'000;

/// Simplifying can make a call direct, or show that its argument is a local.
constexpr int most_inlining_rounds = 6;

class inliner {
 public:
  inliner(toolkit& tools, Function& caller) : tools_(tools), caller_(caller) {}

  /// Returns whether it inlined any.
  bool inline_calls() {
    const std::size_t before = inlined_instructions_;
    std::vector<CallBase*> calls = all<CallBase>(caller_);
    while (!calls.empty()) {
      CallBase& call = *calls.back();
      calls.pop_back();
      if (!can_inline(call) || !is_worth_inlining(call)) continue;
      const std::size_t size = call.getCalledFunction()->getInstructionCount();
      InlineFunctionInfo info;
      if (!InlineFunction(call, info, /*MergeAttributes=*/true).isSuccess()) continue;
      inlined_instructions_ += size;
      append_range(calls, info.InlinedCallSites);
    }
    return inlined_instructions_ != before;
  }

 private:
  bool can_inline(const CallBase& call) {
    Function* const callee = call.getCalledFunction();
    if (callee == nullptr || callee->isDeclaration() || inlined_instructions_ > most_inlined_instructions)
      return false;
    const auto [known, is_new] = is_inlinable_.try_emplace(callee);
    if (is_new) {
      known->second = !callee->isInterposable() && !callee->isPresplitCoroutine() &&
                      !callee->hasFnAttribute(Attribute::StrictFP) && isInlineViable(*callee).isSuccess() &&
                      !is_recursive(*callee) &&
                      tools_.result_of<TargetIRAnalysis>(caller_).areInlineCompatible(&caller_, callee);
    }
    return known->second;
  }

  bool is_worth_inlining(const CallBase& call) {
    const auto needs_item = [](const CallBase& each) { return needs_its_item(runtime_call_of(each)); };
    if (call.isConvergent() && leads_to(call, needs_item)) return true;
    if (call.isNoInline() || call.doesNotReturn()) return false;
    if (leads_to(call, is_array_marker)) return true;
    if (any_of(call.args(), [](const Value* each) { return isa<AllocaInst>(getUnderlyingObject(each)); }))
      return true;
    const TargetLibraryInfo& library = tools_.result_of<TargetLibraryAnalysis>(caller_);
    return !leads_to(call, [&](const CallBase& each) {
      const Function* const callee = each.getCalledFunction();
      return callee != nullptr && callee->isDeclaration() && !each.doesNotReturn() &&
             is_opaque(each, library);
    });
  }

  toolkit& tools_;
  Function& caller_;
  DenseMap<const Function*, bool> is_inlinable_;
  std::size_t inlined_instructions_ = 0;
};

}  // namespace

void flatten(toolkit& tools, Function& function) {
  inliner calls(tools, function);
  for (int round = 0;
       round < most_inlining_rounds && (calls.inline_calls() || forward_closure_members(function)); ++round)
    tools.simplify(function);
}

void inline_call(CallBase& call) {
  InlineFunctionInfo info;
  if (!InlineFunction(call, info, /*MergeAttributes=*/true).isSuccess())
    report_fatal_error("hc's plugin could not inline a function of its own");
}

}  // namespace hc::compiler
