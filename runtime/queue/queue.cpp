#include "queue/queue.hpp"

#include "base/thread_context.hpp"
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

}  // namespace

queue::queue(device& accelerator, ref<stream> commands, const view_options& options)
    : device_(accelerator),
      stream_(std::move(commands)),
      options_(options),
      track_(profile::new_queue_track()) {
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
  const std::lock_guard guard(order_mutex_);
  if (is_resolved && line_.empty()) {
    // Nobody has its future yet, so nothing follows it.
    static_cast<void>(next.release_to_stream());
    return;
  }
  if (!line_.empty() || next.blocks_queue()) {
    command* const last = line_.empty() ? nullptr : line_.back();
    line_.push_back(&next);
    if (last != nullptr) next.marker_ahead = last->blocks_queue() ? ref<command>(last) : last->marker_ahead;
    next.is_in_line = true;
  }
  next.is_resolved = is_resolved;
  pending_.add(next);
  next.note_held_back();
}

void queue::release_held(command& resolved) noexcept {
  const ref<command> alive(&resolved);
  std::unique_lock guard(order_mutex_);
  resolved.is_resolved = true;
  if (!resolved.is_in_line) {
    listener* const followers = resolved.release_to_stream();
    guard.unlock();
    notify(followers);
  } else if (line_.front() == &resolved && !std::exchange(line_is_moving_, true)) {
    guard.unlock();
    move_line_later();
  }
}

void queue::move_line_later() noexcept {
  retain();
  next_listener = nullptr;
  notify(this);
}

/// Takes one command out of the line. Its followers are notified before the next step, so that a chain in
/// the line is resolved in time to keep its order.
void queue::notified() noexcept {
  const auto self = ref<queue>::adopt(this);
  std::unique_lock guard(order_mutex_);
  if (line_.empty() || (line_.front()->blocks_queue() && !line_.front()->is_resolved)) {
    line_is_moving_ = false;
    return;
  }
  const ref<command> first(line_.front());
  const ref<command> released_marker = std::move(first->marker_ahead);
  line_.pop_front();
  first->is_in_line = false;
  listener* const followers = first->is_resolved ? first->release_to_stream() : nullptr;
  guard.unlock();
  move_line_later();
  notify(followers);
}

ref<node> queue::marker_ahead_of(const command& held) {
  const std::lock_guard guard(order_mutex_);
  return held.marker_ahead;
}

void queue::wait_for_host_work() {
  refuse_inside_kernel("a wait");
  if (this_thread_context.continuation != nullptr)
    return static_cast<void>(wait_unless_behind_caller(pending_.commands()));
  queue_snapshot earlier(*this);
  if (earlier.has_host_work()) earlier.wait();
}

void queue::wait() {
  refuse_inside_kernel("a wait");
  if (has_foreign_work_.load(std::memory_order_relaxed)) submit(*this, {}, marker_request());
  if (this_thread_context.continuation != nullptr) {
    if (const ref<command> last = stream_->last()) last->wait();
  } else {
    queue_snapshot(*this).wait();
  }
  failures_.throw_unobserved();
}

queue_snapshot::queue_snapshot(queue& source, const node* ignored, std::optional<pending_free> freeing)
    : queue_(&source),
      ignored_number_(ignored != nullptr && &ignored->owner() == &source ? ignored->pending_hook.number : 0),
      freeing_(freeing),
      newest_pending_(source.pending().newest()),
      newest_number_(newest_pending_ ? newest_pending_->pending_hook.number : 0),
      last_released_(source.commands().last()) {}

ref<node> queue_snapshot::next_unfinished() noexcept {
  const pending_free* const freeing = freeing_ ? &*freeing_ : nullptr;
  if (newest_pending_ && (newest_number_ == ignored_number_ || !newest_pending_->is_pending_for(freeing)))
    newest_pending_ = nullptr;
  if (last_released_ && !last_released_->is_ready()) return last_released_;
  if (newest_number_ == 0) return nullptr;
  // The newest first: in a chain, all the others have ended by then.
  if (newest_pending_) return newest_pending_;
  if (ref<node> older = queue_->pending().oldest_up_to(newest_number_, ignored_number_, freeing))
    return older;

  // Once more for what those continuations launched.
  newest_number_ = 0;
  last_released_ = queue_->commands().last();
  return last_released_ && !last_released_->is_ready() ? last_released_ : nullptr;
}

}  // namespace hc::detail
