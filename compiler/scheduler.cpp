#include "scheduler.hpp"

namespace hc::compiler {
namespace {

class scheduler {
 public:
  scheduler(ir_builder& b, const kernel_request& request, const split_kernel& kernel, const item_block& items)
      : b_(b), kernel_(kernel), items_(items), done_(new_block(b, "group_done")), positions_(b.getInt64(1)) {
    for (unsigned d = 0; d < request.rank; ++d)
      positions_ = b.CreateMul(
          positions_, b.CreateZExt(request.group_size(b, items.item[parameter::shape], d), b.getInt64Ty()));
    for (const auto [index, each] : enumerate(kernel.regions)) {
      starts_.push_back(new_block(b, "region" + Twine(index)));
      ready_.push_back(is_released_together(each) ? new_local(b, b.getInt1Ty(), "is_released")
                                                  : static_cast<Value*>(each.has_waiters));
      if (index == 0) continue;
      b.CreateStore(b.getFalse(), each.has_waiters);
      b.CreateStore(b.getFalse(), ready_.back());
      if (each.exchanged) each.exchanged->emit_reset(b, positions_);
    }
  }

  void emit(ArrayRef<std::unique_ptr<item_loops>> loops) {
    b_.CreateBr(starts_.front());
    for (const auto [index, each] : enumerate(kernel_.regions)) {
      b_.SetInsertPoint(starts_[index]);
      item_block present = items_;
      if (index != 0) release(each, ready_[index]);
      if (each.present != attendance::everyone) {
        present.states = kernel_.states;
        present.state = each.state + (is_released_together(each) ? 1 : 0);
      }
      loops[index]->emit(b_, present);
      go_on_after(each);
    }
    b_.SetInsertPoint(done_);
  }

 private:
  /// Items that are out of step may wait at several barriers, which open as one. Their states then become
  /// odd, which tells them from the items that arrive later.
  bool is_released_together(const region& next) const {
    return !kernel_.are_items_in_step && next.follows_barrier;
  }

  void release(const region& next, Value* flag) {
    b_.CreateStore(b_.getFalse(), flag);
    for (const uniform_slot& slot : next.slots) {
      Type* const type = slot.saved->getValueType();
      b_.CreateStore(b_.CreateLoad(type, slot.saved), slot.restored);
      b_.CreateStore(PoisonValue::get(type), slot.saved);
    }
    if (next.exchanged) next.exchanged->emit_release(b_, positions_, emit_wavefront_size(b_, items_.item));
  }

  void go_on_after(const region& finished) {
    if (!kernel_.are_items_in_step || finished.present == attendance::some) {
      b_.CreateBr(choice_among_all());
    } else if (finished.successors.size() == 1 && !finished.may_return) {
      b_.CreateBr(starts_[finished.successors.front()]);
    } else {
      try_each(finished.successors);
      b_.CreateBr(done_);
    }
  }

  /// Starts the most urgent of those regions that has items, if any does.
  void try_each(SmallVector<unsigned> regions) {
    const auto urgency = [&](unsigned index) {
      const region& each = kernel_.regions[index];
      return is_released_together(each) ? 2 : each.present == attendance::some ? 1 : 0;
    };
    sort(regions,
         [&](unsigned a, unsigned b) { return std::pair(-urgency(a), a) < std::pair(-urgency(b), b); });
    for (const unsigned index : regions) {
      BasicBlock* const next = new_block(b_, "choose");
      b_.CreateCondBr(b_.CreateLoad(b_.getInt1Ty(), ready_[index]), starts_[index], next);
      b_.SetInsertPoint(next);
    }
  }

  BasicBlock* choice_among_all() {
    if (choice_ != nullptr) return choice_;
    const IRBuilderBase::InsertPointGuard guard(b_);
    choice_ = new_block(b_, "choose");
    b_.SetInsertPoint(choice_);
    try_each(to_vector(seq<unsigned>(1, kernel_.regions.size())));
    if (kernel_.are_items_in_step) {
      b_.CreateBr(done_);
    } else {
      open_barriers();
    }
    return choice_;
  }

  void open_barriers() {
    Value* is_anyone_waiting = b_.getFalse();
    for (const auto [each, flag] : zip(kernel_.regions, ready_)) {
      if (!is_released_together(each)) continue;
      Value* const has_waiters = b_.CreateLoad(b_.getInt1Ty(), each.has_waiters);
      b_.CreateStore(has_waiters, flag);
      b_.CreateStore(b_.getFalse(), each.has_waiters);
      is_anyone_waiting = b_.CreateOr(has_waiters, is_anyone_waiting);
    }
    BasicBlock* const open = new_block(b_, "open_barriers");
    b_.CreateCondBr(is_anyone_waiting, open, done_);
    b_.SetInsertPoint(open);
    emit_loop(b_, b_.getInt64(0), positions_, 1, [&](Value* position) {
      Value* const state = b_.CreateInBoundsGEP(b_.getInt16Ty(), kernel_.states, position);
      b_.CreateStore(b_.CreateOr(b_.CreateLoad(b_.getInt16Ty(), state), 1), state);
    });
    b_.CreateBr(choice_);
  }

  ir_builder& b_;
  const split_kernel& kernel_;
  const item_block& items_;
  BasicBlock* done_;
  BasicBlock* choice_ = nullptr;
  Value* positions_;  ///< The size of a whole group.
  std::vector<BasicBlock*> starts_;
  std::vector<Value*> ready_;  ///< For each region, the flag that says that it can run.
};

}  // namespace

void emit_group(ir_builder& b, const kernel_request& request, const split_kernel& kernel,
                ArrayRef<std::unique_ptr<item_loops>> loops, const item_block& items) {
  scheduler(b, request, kernel, items).emit(loops);
}

}  // namespace hc::compiler
