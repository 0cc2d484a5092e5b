// What a continuation does after its function has returned a future.
#include "base/thread_context.hpp"
#include "future/access.hpp"
#include "future/continuation.hpp"
#include "future/work_owner.hpp"

#include <hc/exception.hpp>

#include <mutex>

namespace hc::detail {

void continuation::begin_unwrapping() noexcept {
  node& returned = *access::node_of(input_);
  auto* const next = returned.type() == kind::continuation ? static_cast<continuation*>(&returned) : nullptr;
  order_.note_return(next != nullptr ? &next->order_ : nullptr);
  notify(awaiting_return_.close());
  while (skip_unwrapper()) {
  }
  stage_ = stage::unwrapping;
  may_be_settled_.store(true, std::memory_order_release);
  if (next != nullptr) next->unwrapper_.store(this);
  await_input();
}

/// In an asynchronous loop, each step unwraps the next. If `outer` unwraps `middle`, and `middle` unwraps
/// this one, `middle` only passes the outcome on. Unless something else refers to it, it is removed, so that
/// a loop takes constant memory.
bool continuation::skip_unwrapper() noexcept {
  continuation* const middle = unwrapper_.load();
  if (middle == nullptr || !is_awaited_only_by(*middle) || middle->order_.future_delays_any()) return false;
  continuation* const outer = middle->unwrapper_.load();
  if (outer == nullptr || !middle->is_awaited_only_by(*outer) || !middle->is_covered_by_unwrapper())
    return false;
  {
    // Another thread can reach `middle` only as the input of `outer` or through its queue's list.
    const std::lock_guard guard(outer->input_lock_);
    const auto hand_over = [&] {
      return middle->has_one_handle_and_no_reader() && middle->is_awaited_only_by(*outer) &&
             replace_only_listener(*middle, *outer);
    };
    if (!middle->owner().pending().remove_if(*middle, hand_over)) return false;
    std::swap(outer->input_, middle->input_);
  }
  unwrapper_.store(outer);
  middle->input_ = {};
  middle->release();
  return true;
}

/// Whether a `wait` on its queue waits for one of the nearest earlier steps too, which cannot end before it.
bool continuation::is_covered_by_unwrapper() const noexcept {
  constexpr int most_steps = 16;
  const continuation* earlier = this;
  for (int step = 0; step < most_steps && (earlier = earlier->unwrapper_.load()) != nullptr; ++step) {
    if (&earlier->owner() == &owner()) return earlier->pending_hook.number < pending_hook.number;
  }
  return false;
}

/// Shares the value where it lies, so it need not be copyable and nested unwrapping keeps no chain alive.
void continuation::adopt_returned() noexcept {
  if (!may_be_settled_.exchange(false)) {
    replace_input({});
    return release();
  }
  node& returned = *access::node_of(input_);
  set_failure(returned.failed());
  if (call_) call_->returned = returned.trace_position();
  if (!returned.failed() && returned.value() != nullptr) {
    value_ = const_cast<void*>(returned.value());
    returned.value_holder().revive_handle();
    value_holder_ = access::adopt(returned.value_holder());
  }
  replace_input({});
  notify(become_ready());
  release();
}

failure_ptr continuation::cycle_failure() const {
  return make_failure(runtime_exception(description() + " returned its own future, or one behind that"));
}

/// It goes on listening to the returned future, and lets go of itself when that has ended.
void continuation::break_cycle() noexcept {
  if (!may_be_settled_.exchange(false)) return;
  const bookkeeping_scope no_waiting;
  set_failure(cycle_failure());
  notify(become_ready());
}

bool continuation::delays(const pending_free& freeing) const noexcept {
  return awaiting_return_.is_closed() ? order_.future_delays(freeing) : order_.function_delays(freeing);
}

bool continuation::listen_for_progress(listener& waiting, const pending_free& freeing) noexcept {
  // If the listeners are still open after this store, `announce_return` sees the store. Otherwise this is
  // ready.
  is_return_awaited_.store(true);
  if (listeners_.is_closed()) return false;
  return awaiting_return_.add(waiting) || (order_.future_delays(freeing) && listen(waiting));
}

}  // namespace hc::detail
