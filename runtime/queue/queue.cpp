#include "queue/queue.hpp"

#include "base/thread_context.hpp"
#include "future/promise.hpp"
#include "future/recorder.hpp"
#include "future/wait_cycle.hpp"
#include "profile/profiler.hpp"

#include <unordered_set>

namespace hc::detail {
namespace {

struct queue_registry {
  std::mutex mutex;
  std::unordered_set<queue*> alive;
};

queue_registry& registry() {
  static queue_registry& queues = *new queue_registry;
  return queues;
}

/// Binds the command. Or else it releases the queue's lock, fetches what the command lacks, and takes the
/// lock again.
bool bind_or_fetch(command& due, std::unique_lock<std::mutex>& guard) noexcept {
  if (due.try_bind()) return true;
  guard.unlock();
  due.fetch();
  guard.lock();
  return false;
}

}  // namespace

queue::queue(device& accelerator, ref<stream> commands, const view_options& options)
    : device_(accelerator),
      stream_(std::move(commands)),
      options_(options),
      track_(profile::new_queue_track()) {
  if (accelerator.info().is_gpu) promise_state::has_gpu_queues.store(true);
  const std::lock_guard guard(registry().mutex);
  registry().alive.insert(this);
}

queue::~queue() {
  const std::lock_guard guard(registry().mutex);
  registry().alive.erase(this);
}

std::vector<ref<queue>> queue::all() {
  std::vector<ref<queue>> queues;
  const std::lock_guard guard(registry().mutex);
  queues.reserve(registry().alive.size());
  for (queue* const each : registry().alive) {
    if (each->retain_if_alive()) queues.push_back(ref<queue>::adopt(each));
  }
  return queues;
}

void queue::enqueue(command& next, bool is_resolved) {
  std::unique_lock guard(order_mutex_);
  while (is_resolved && backlog_.empty()) {
    if (!bind_or_fetch(next, guard)) continue;
    next.apply(command_event::released);
    next.end_call(false);
    next.enter_stream();
    guard.unlock();
    return stream_->issue();
  }
  if (backlog_.empty() && !next.blocks_queue()) {
    next.apply(command_event::held_by_input);
  } else {
    command* const last = backlog_.empty() ? nullptr : backlog_.back();
    backlog_.push_back(&next);
    if (last != nullptr) next.marker_ahead = last->blocks_queue() ? ref<command>(last) : last->marker_ahead;
    next.apply(is_resolved ? command_event::held_by_marker : command_event::held_by_both);
  }
  pending().add(next);
  next.note_held_back();
  next.end_call(true);
}

/// For a command that is bound, under the lock, which it releases. The followers come last, so that the
/// driver has the event that they wait for.
void queue::pass_to_stream(command& due, std::unique_lock<std::mutex>& guard) noexcept {
  due.enter_stream();
  guard.unlock();
  stream_->issue();
  notify(due.take_followers());
}

void queue::note_resolved(command& held) noexcept {
  const ref<command> alive(&held);
  std::unique_lock guard(order_mutex_);
  if (held.apply(command_event::input_resolved) == command_state::entering_stream) {
    while (!bind_or_fetch(held, guard)) {
    }
    pass_to_stream(held, guard);
  } else if (backlog_.front() == &held && !std::exchange(is_draining_backlog_, true)) {
    guard.unlock();
    drain_backlog_later();
  }
}

void queue::drain_backlog_later() noexcept {
  retain();
  next_listener = nullptr;
  notify(this);
}

/// Takes one command out of the backlog. Notifications run last in, first out, so its followers come before
/// the next step, and a chain in the backlog is resolved in time to keep its order.
void queue::notified() noexcept {
  const auto self = ref<queue>::adopt(this);
  ref<command> first;
  ref<command> released_marker;
  std::unique_lock guard(order_mutex_);
  if (backlog_.empty() || (backlog_.front()->blocks_queue() &&
                           backlog_.front()->state() == command_state::awaiting_input_and_marker)) {
    is_draining_backlog_ = false;
    return;
  }
  first = ref<command>(backlog_.front());
  const bool is_due = first->state() == command_state::awaiting_marker;
  // It stays in the backlog meanwhile, so that no new command overtakes it.
  while (is_due && !bind_or_fetch(*first, guard)) {
  }
  released_marker = std::move(first->marker_ahead);
  backlog_.pop_front();
  drain_backlog_later();
  first->apply(command_event::left_backlog);
  if (is_due) pass_to_stream(*first, guard);
}

ref<node> queue::marker_ahead_of(const command& held) {
  const std::lock_guard guard(order_mutex_);
  return held.marker_ahead;
}

void queue::wait_for_host_work() {
  refuse_inside_kernel("a wait");
  if (this_thread_context.continuation != nullptr) {
    std::vector<ref<node>> held_back = pending().entries();
    std::erase_if(held_back, [](const ref<node>& each) { return each->type() != node::kind::command; });
    wait_unless_behind_caller(held_back);
  } else if (queue_snapshot earlier(*this); earlier.has_host_work()) {
    earlier.wait();
  }
}

void queue::wait() {
  refuse_inside_kernel("a wait");
  if (const recorder* const recording = recorder::current())
    recording->refuse_wait(*this, "wait() of a queue");
  const recording_scope marker_runs(nullptr);
  if (has_foreign_work_.load(std::memory_order_relaxed)) submit(*this, {}, marker_request());
  if (this_thread_context.continuation != nullptr) {
    if (const ref<command> last = last_released()) last->wait();
  } else {
    queue_snapshot(*this).wait();
  }
  failures().throw_unobserved();
}

queue_snapshot::queue_snapshot(queue& source, const node* ignored, std::optional<pending_free> freeing)
    : queue_(&source),
      ignored_number_(ignored != nullptr && &ignored->owner() == &source ? ignored->pending_hook.number : 0),
      freeing_(freeing),
      newest_pending_(source.pending().newest()),
      newest_number_(newest_pending_ ? newest_pending_->pending_hook.number : 0),
      last_released_(source.last_released()),
      was_idle_(!newest_pending_ && (!last_released_ || last_released_->is_ready())) {
  if (freeing && !source.may_use(*freeing)) last_released_ = nullptr;
}

void queue_snapshot::drop_host_work() {
  if (queue_->has_work_outside_stream) outside_stream_ = queue_->pending().entries();
  std::erase_if(outside_stream_, [](const ref<node>& each) { return !each->is_under_way(); });
  newest_pending_ = nullptr;
  newest_number_ = 0;
}

bool queue_snapshot::wait(const wait_options& how) {
  while (const ref<node> unfinished = next_unfinished()) {
    if (!unfinished->wait(how)) return false;
  }
  return true;
}

ref<node> queue_snapshot::next_unfinished() noexcept {
  const pending_free* const freeing = freeing_ ? &*freeing_ : nullptr;
  if (newest_pending_ && (newest_number_ == ignored_number_ || !newest_pending_->is_pending_for(freeing)))
    newest_pending_ = nullptr;
  if (last_released_ && !last_released_->is_ready()) return last_released_;
  while (!outside_stream_.empty() && outside_stream_.back()->is_ready()) outside_stream_.pop_back();
  if (newest_number_ == 0) return outside_stream_.empty() ? nullptr : outside_stream_.back();
  // The newest first: in a chain, all the others have ended by then.
  if (newest_pending_) return newest_pending_;
  if (ref<node> older = queue_->pending().oldest_up_to(newest_number_, ignored_number_, freeing))
    return older;

  // Once more for what those continuations launched.
  newest_number_ = 0;
  if (!freeing_ || queue_->may_use(*freeing_)) last_released_ = queue_->last_released();
  return last_released_ && !last_released_->is_ready() ? last_released_ : nullptr;
}

}  // namespace hc::detail
