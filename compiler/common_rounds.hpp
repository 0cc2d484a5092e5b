// Copies a loop for the rounds that all items of the group run.
//
// In `for (i = me; i < n; i += size)`, only the last round can leave some items out. The copy goes on while
// one test shows that every item has another round, so its items need no state and no mask. The original runs
// the rest. That is usually one round or none, but it is all that remain once a counter may wrap.
#pragma once

#include "divergence.hpp"
#include "item_function.hpp"

namespace hc::compiler {

class common_rounds {
 public:
  struct copy {
    BasicBlock* header;
    BasicBlock* exit;  ///< Each item decides here whether it has a round left.
  };

  /// Emits the uniform tests, and changes no control flow. So `shapes` still serves the next loop afterwards.
  /// Gives nothing unless the loop's only exit is at its end, and can be tested for the whole group.
  static std::optional<common_rounds> plan(const kernel_request& request, const divergence& shapes,
                                           const Loop& loop);

  /// Leaves values in local variables, for `mem2reg`.
  copy split_off() const;

 private:
  common_rounds() = default;

  void plan_guard(const kernel_request& request, const divergence& shapes, const Loop& loop);

  std::vector<BasicBlock*> blocks_;  ///< What is copied: the loop, and its preheader if it has a guard.
  BasicBlock* preheader_ = nullptr;
  BasicBlock* header_ = nullptr;
  BasicBlock* latch_ = nullptr;
  BasicBlock* exit_ = nullptr;
  BranchInst* exit_test_ = nullptr;
  Value* all_go_on_ = nullptr;
  BranchInst* guard_ = nullptr;  ///< Skips the loop for the items that have no round. May be null.
  Value* all_enter_ = nullptr;
};

}  // namespace hc::compiler
