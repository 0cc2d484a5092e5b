#include "control_flow.hpp"

#include "callees.hpp"
#include "sync_calls.hpp"

namespace hc::compiler {

void normalise_control_flow(toolkit& tools, Function& function) {
  removeUnreachableBlocks(function);
  tools.run(function, "lower-switch,mergereturn");
  // `loop-simplify` also moves instructions out of loops, which would undo `recompute`.
  const bool is_simplified = all_of(tools.result_of<LoopAnalysis>(function).getLoopsInPreorder(),
                                    [](const Loop* loop) { return loop->isLoopSimplifyForm(); });
  tools.run(function, is_simplified ? "lcssa" : "loop-simplify,lcssa");
  for (const Loop* const loop : tools.result_of<LoopAnalysis>(function).getLoopsInPreorder()) {
    BasicBlock* const latch = loop->getLoopLatch();
    if (latch->getSingleSuccessor() == nullptr) SplitEdge(latch, loop->getHeader());
  }
}

bool is_irreducible(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  ReversePostOrderTraversal<const Function*> order(&function);
  return containsIrreducibleCFG<const BasicBlock*>(order, loops);
}

block_set failing_blocks(const Function& function) {
  block_set failing;
  const auto is_wait = [](const Instruction& each) { return waits(runtime_call_of(each)) || is_sync(each); };
  for (const BasicBlock* const block : post_order(&function)) {
    if (!isa<ReturnInst>(block->getTerminator()) && none_of(*block, is_wait) &&
        all_of(successors(block), [&](const BasicBlock* next) { return failing.contains(next); }))
      failing.insert(block);
  }
  return failing;
}

std::vector<BasicBlock*> order_blocks(Function& function, const LoopInfo& loops) {
  // A header counts as a block of the loop around its own.
  const auto level_of = [&](const BasicBlock* block) {
    const Loop* const loop = loops.getLoopFor(block);
    return loops.isLoopHeader(block) ? loop->getParentLoop() : loop;
  };
  DenseMap<const Loop*, SmallVector<BasicBlock*>> ready;
  DenseMap<const BasicBlock*, unsigned> placed_edges;
  std::vector<BasicBlock*> order;
  const Loop* current = nullptr;
  for (ready[nullptr].push_back(&function.getEntryBlock()); current != nullptr || !ready[nullptr].empty();) {
    if (ready[current].empty()) {
      current = current->getParentLoop();
      continue;
    }
    BasicBlock* const block = ready[current].pop_back_val();
    order.push_back(block);
    current = loops.getLoopFor(block);
    for (BasicBlock* const next : reverse(successors(block))) {
      const unsigned forward_edges = loops.isLoopHeader(next) ? 1 : pred_size(next);
      if (++placed_edges[next] == forward_edges) ready[level_of(next)].push_back(next);
    }
  }
  if (order.size() != function.size())
    report_fatal_error("hc's plugin met control flow that it cannot order");
  return order;
}

void emit_loop(ir_builder& b, Value* first, Value* last, std::uint64_t step,
               function_ref<void(Value*)> body) {
  BasicBlock* const before = b.GetInsertBlock();
  BasicBlock* const header = new_block(b, "loop");
  b.CreateBr(header);
  b.SetInsertPoint(header);
  PHINode* const counter = b.CreatePHI(first->getType(), 2);
  counter->addIncoming(first, before);
  body(counter);
  Value* const next = b.CreateNSWAdd(counter, ConstantInt::get(first->getType(), step));
  counter->addIncoming(next, b.GetInsertBlock());
  BasicBlock* const after = new_block(b, "after_loop");
  b.CreateCondBr(b.CreateICmpSLT(next, last), header, after);
  b.SetInsertPoint(after);
}

void emit_if(ir_builder& b, Value* condition, function_ref<void()> then, function_ref<void()> otherwise) {
  if (const auto* const known = dyn_cast<ConstantInt>(condition)) {
    if (const function_ref<void()> taken = known->isOne() ? then : otherwise) taken();
    return;
  }
  const std::array arms = {new_block(b, "then"), new_block(b, "else")};
  BasicBlock* const after = new_block(b, "after_if");
  b.CreateCondBr(condition, arms[0], arms[1]);
  for (const auto [block, body] : zip(arms, std::array{then, otherwise})) {
    b.SetInsertPoint(block);
    if (body) body();
    b.CreateBr(after);
  }
  b.SetInsertPoint(after);
}

BasicBlock* new_block(ir_builder& b, const Twine& name) {
  return BasicBlock::Create(b.getContext(), name, b.GetInsertBlock()->getParent());
}

AllocaInst* new_local(ir_builder& b, Type* type, const Twine& name) {
  BasicBlock& entry = b.GetInsertBlock()->getParent()->getEntryBlock();
  return ir_builder(&entry, entry.begin()).CreateAlloca(type, nullptr, name);
}

}  // namespace hc::compiler
