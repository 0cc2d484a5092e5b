#include "future/continuation.hpp"

#include "base/thread_context.hpp"
#include "base/user_code.hpp"
#include "future/node_storage.hpp"
#include "future/wait_cycle.hpp"
#include "future/work_owner.hpp"
#include "profile/profiler.hpp"

#include <hc/exception.hpp>

#include <bit>
#include <mutex>

namespace hc::detail {
namespace {

/// Where a finishing continuation takes its first successor, to run it next without a trip through the pool.
thread_local task** successor_slot = nullptr;

}  // namespace

continuation::continuation(work_owner& owner, completion_future input, const continuation_code& code,
                           void* function, void* value, const profile::name& name, free_order order) noexcept
    : node(kind::continuation, owner, true),
      input_(std::move(input)),
      code_(code),
      function_(function),
      value_(value),
      name_(name),
      order_(order) {}

continuation::~continuation() {
  if (owns_value_ && code_.value.destroy != nullptr) code_.value.destroy(value_);
}

std::string continuation::description() const { return "continuation " + name_.str(); }

void continuation::start() noexcept {
  owner().pending().add(*this);
  owner().note_submission();
  order_.note_listed();
  await_input();
}

void continuation::await_input() noexcept {
  node* const input = access::node_of(input_);
  if (input != nullptr && input->listen(*this)) return;
  next_listener = nullptr;
  notify(this);
}

void continuation::notified() noexcept {
  if (stage_ == stage::unwrapping) {
    adopt_returned();
  } else {
    schedule();
  }
}

void continuation::schedule() noexcept {
  if (profile::is_on()) scheduled_at_ = now();
  if (successor_slot != nullptr) {
    *std::exchange(successor_slot, nullptr) = this;
  } else {
    thread_pool::instance().post(this);
  }
}

task* continuation::run() noexcept {
  if (stage_ == stage::dying) {
    const user_code_scope running(mode_);
    destroy_with_value();
    return nullptr;
  }
  const bool unwraps = run_function();

  // No user code runs from here on, so a successor cannot be stranded in the slot.
  const bookkeeping_scope no_waiting;
  task* successor = nullptr;
  successor_slot = &successor;
  if (unwraps) {
    begin_unwrapping();
  } else {
    notify(awaiting_return_.close());
    finish();
  }
  successor_slot = nullptr;
  return successor;
}

/// Returns whether the function has returned a future, which is then the input.
bool continuation::run_function() noexcept {
  const user_code_scope running(mode_);
  const node* const input = access::node_of(input_);
  const bool is_skipped = input != nullptr && input->failed() && !code_.runs_after_failure;
  completion_future returned;
  this_thread_context.continuation = this;
  this_thread_context.order = &order_;
  order_.note_call();
  times_.begin = times_.end = now();
  set_failure(is_skipped ? input->failed() : call(returned));
  if (!is_skipped) times_.end = now();
  if (code_.function.destroy != nullptr) code_.function.destroy(function_);
  if (profile::is_on()) record(input, is_skipped);
  const bool unwraps = returned.valid();
  replace_input(std::move(returned));
  this_thread_context.continuation = nullptr;
  this_thread_context.order = nullptr;
  return unwraps;
}

failure_ptr continuation::call(completion_future& returned) noexcept {
  try {
    code_.call(function_, input_, value_, returned);
  } catch (...) {
    return current_failure();
  }
  owns_value_ = code_.value.size != 0;
  if (!owns_value_) value_ = nullptr;
  if (!follows_closely(access::node_of(returned), *this)) return nullptr;
  returned = {};
  return cycle_failure();
}

void continuation::record(const node* input, bool is_skipped) noexcept {
  track_ = profile::this_thread_track();
  const profile::position source = input != nullptr ? input->trace_position() : profile::position{};
  record_id_ = profile::add({.kind = profile::activity::continuation,
                             .title = name_,
                             .accelerator = "host",
                             .place = trace_position(),
                             .submitted = scheduled_at_ != 0 ? scheduled_at_ : times_.begin,
                             .outcome = is_skipped ? profile::outcome::skipped
                                        : failed() ? profile::outcome::failed
                                                   : profile::outcome::done,
                             .sources = {&source, input != nullptr ? 1U : 0U}});
}

void continuation::replace_input(completion_future next) noexcept {
  const std::lock_guard guard(input_lock_);
  std::swap(input_, next);
}

void continuation::finish() noexcept {
  notify(become_ready());
  release();
}

ref<node> continuation::unfinished_input() const noexcept {
  const std::lock_guard guard(input_lock_);
  node* const input = access::node_of(input_);
  return ref<node>(input != nullptr && !input->is_ready() ? input : nullptr);
}

/// Waiters run no continuations, so this looks past them for work that one can help with.
ref<node> continuation::advance() {
  ref<node> earliest(this);
  ref<node> checkpoint;
  for (std::size_t links = 1; earliest && earliest->type() == kind::continuation; ++links) {
    if (earliest.get() == checkpoint.get()) {
      break_cycle_behind(*earliest);
      return nullptr;
    }
    if (std::has_single_bit(links)) checkpoint = earliest;
    if (earliest.get() == this_thread_context.continuation) {
      throw runtime_exception("a wait inside a continuation for that continuation's own end");
    }
    earliest = static_cast<continuation&>(*earliest).unfinished_input();
  }
  return earliest ? earliest : ref<node>(this);
}

void continuation::destroy() noexcept {
  if (!owns_value_ || code_.value.destroy == nullptr) return node::destroy();
  if (can_destroy_value()) return destroy_with_value();
  stage_ = stage::dying;
  next_task = nullptr;
  thread_pool::instance().post(this);
}

completion_future start_continuation(work_owner& owner, const completion_future& input,
                                     const continuation_code& code, void* function, const label& name) {
  const free_order order = free_order::inherit();
  const profile::name given = access::name_of(name);
  node_storage storage(sizeof(continuation), node_storage::room_for(code.function) +
                                                 node_storage::room_for(code.value) +
                                                 node_storage::room_for(given));
  void* const stored = storage.take(code.function);
  void* const value = storage.take(code.value);
  const profile::name kept = storage.keep(given);
  code.function.move(function, stored);
  auto& created = storage.build<continuation>(owner, input, code, stored, value, kept, order);
  completion_future future = access::adopt(created);
  created.start();
  return future;
}

}  // namespace hc::detail
