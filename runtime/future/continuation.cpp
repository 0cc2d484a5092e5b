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
thread_local continuation** successor_slot = nullptr;

void prefetch_for_writing(std::uintptr_t address) noexcept {
#if defined(__x86_64__)
  // Without a flag for a newer processor, the built-in would fetch the line only for reading.
  asm volatile("prefetchw (%0)" : : "r"(address));
#else
  __builtin_prefetch(reinterpret_cast<const void*>(address), 1);
#endif
}

bool is_continuation_of(const work_owner& owner, const completion_future& future) noexcept {
  const node* const work = access::node_of(future);
  return work != nullptr && work->type() == node::kind::continuation && &work->owner() == &owner;
}

}  // namespace

[[gnu::always_inline]] inline continuation::continuation(work_owner& owner, completion_future input,
                                                         const continuation_code& code, void* function,
                                                         void* value, const profile::name& name,
                                                         free_order order) noexcept
    : node(kind::continuation, owner, true, is_continuation_of(owner, input)),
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

[[gnu::noinline]] void continuation::note_call(ticks began) noexcept {
  call_ = profile::host_call::if_traced(nullptr, began);
  if (call_) call_->hand_over(input_.valid() && !access::node_of(input_)->is_ready());
}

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
  // One scope serves the whole chain, because reading the floating-point mode is slow.
  const user_code_scope running(mode_);
  if (stage_ == stage::dying) {
    destroy_with_value();
    return nullptr;
  }
  handover last = run_step({.next = this});
  while (last.input != nullptr) {
    user_code_scope::pause_if_stopped();
    last.next->mode_.install();
    last = last.next->run_step(last);
  }
  return last.next;
}

continuation::handover continuation::run_step(const handover& given) noexcept {
  if (const listener* const follower = listeners_.newest()) prefetch_as_continuation(*follower);
  const listener* close_follower = nullptr;
  const bool unwraps = run_function(given, close_follower);

  // No user code runs from here on, so a successor cannot be stranded in the slot.
  const bookkeeping_scope no_waiting;
  continuation* next = nullptr;
  successor_slot = &next;
  if (unwraps) {
    begin_unwrapping();
    successor_slot = nullptr;
    return {.next = next};
  }
  announce_return();
  listener* const waiting = become_ready();
  // Once more, for a free that came in between and still found the listeners open.
  announce_return();
  const bool has_one_listener = waiting != nullptr && waiting->next_listener == nullptr;
  notify(waiting);
  successor_slot = nullptr;
  if (next == nullptr || access::node_of(next->input_) != this) {
    release();
    return {.next = next};
  }
  const bool follows_at_once = next == close_follower && has_one_listener && !has_had_sleepers() &&
                               !is_return_awaited_.load() && next->scheduled_at_ == 0;
  return {.next = next, .input = this, .begin = follows_at_once ? std::optional(times_.end) : std::nullopt};
}

/// Returns whether the function has returned a future, which is then the input. If nothing slow comes after
/// the function, `close_follower` is set to the newest listener from before the function's end.
bool continuation::run_function(const handover& given, const listener*& close_follower) noexcept {
  const node* const input = access::node_of(input_);
  const bool is_skipped = input != nullptr && input->failed() && !code_.runs_after_failure;
  completion_future returned;
  this_thread_context.continuation = this;
  this_thread_context.order = &order_;
  order_.note_call();
  times_.begin = times_.end = given.begin ? *given.begin : now();
  if (const failure_ptr error = is_skipped ? input->failed() : call(returned)) set_failure(error);
  if (can_end_at_once(given.input)) close_follower = listeners_.newest();
  if (!is_skipped) times_.end = now();
  if (code_.function.destroy != nullptr) code_.function.destroy(function_);
  if (profile::is_on()) record(input, is_skipped);
  const bool unwraps = returned.valid();
  drop_input(given.input, std::move(returned));
  this_thread_context.continuation = nullptr;
  this_thread_context.order = nullptr;
  return unwraps;
}

/// Whether it will run no destructor of the user's between the function's end and its own.
bool continuation::can_end_at_once(const continuation* handed_input) const noexcept {
  return code_.function.destroy == nullptr && !has_failed() && handed_input != nullptr &&
         !handed_input->has_failed() && handed_input->code_.value.destroy == nullptr;
}

/// Replaces the input with the future that the function has returned, which may be empty.
void continuation::drop_input(continuation* handed_input, completion_future returned) noexcept {
  completion_future dropped = replace_input(std::move(returned));
  // The input has left its queue's list, and now this node too. So only its owners can still reach it.
  const bool is_last_owner = handed_input != nullptr && handed_input->has_one_handle_and_no_reader();
  retain_owner(is_last_owner ? handed_input : nullptr);
  if (is_last_owner) {
    access::detach(dropped);
    handed_input->destroy();
  } else if (handed_input != nullptr) {
    handed_input->release();
  }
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
                             .sources = {&source, input != nullptr ? 1U : 0U},
                             .call = call_.get(),
                             .site = call_ ? call_->site : nullptr});
}

completion_future continuation::replace_input(completion_future next) noexcept {
  const std::lock_guard guard(input_lock_);
  return std::exchange(input_, std::move(next));
}

void continuation::announce_return() noexcept {
  if (is_return_awaited_.load() && !awaiting_return_.is_closed()) notify(awaiting_return_.close());
}

/// The submitting thread has built the follower, so its cache lines are on another core. If the listener is
/// no continuation, this only fetches some lines in vain.
void continuation::prefetch_as_continuation(const listener& follower) const noexcept {
  const auto address = [](const void* object) { return reinterpret_cast<std::uintptr_t>(object); };
  const std::uintptr_t start =
      address(&follower) - (address(static_cast<const listener*>(this)) - address(this));
  for (std::size_t offset = 0; offset <= sizeof(continuation); offset += cache_line)
    prefetch_for_writing(start + offset);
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
  const ticks began = profile::bookkeeping_clock::read();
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
  if (began != 0) [[unlikely]]
    created.note_call(began);
  created.start();
  return future;
}

}  // namespace hc::detail
