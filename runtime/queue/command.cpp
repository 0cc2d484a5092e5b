#include "queue/command.hpp"

#include "future/join.hpp"
#include "future/node_storage.hpp"
#include "queue/pending_work.hpp"
#include "queue/queue.hpp"
#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "profile/profiler.hpp"

#include <boost/container/small_vector.hpp>

#include <algorithm>
#include <cstring>
#include <mutex>

namespace hc::detail {
namespace {

std::string action_of(profile::activity activity, const profile::name& name) {
  return (activity == profile::activity::kernel ? "launch of " : "") + name.str();
}

}  // namespace

std::string describe(profile::activity activity, const profile::name& name, const queue& owner) {
  return text(action_of(activity, name), " on ", owner.accelerator().info().name);
}

completion_future submit(queue& owner, const completion_future& after, const command_request& request,
                         std::unique_ptr<data_use> uses, std::unique_ptr<command_value> result) {
  refuse_inside_kernel("a command");
  node_storage storage(sizeof(command),
                       node_storage::room_for(request.payload) + node_storage::room_for(request.name));
  void* const payload = storage.take(request.payload);
  if (request.payload.copy != nullptr ||
      (std::holds_alternative<launch_work>(request.task) && are_array_references_allowed())) {
    uses = copy_binding_views(request.payload, request.payload_source, payload, owner.accelerator());
  } else if (request.payload.move != nullptr) {
    request.payload.move(request.payload_source, payload);
  } else if (request.payload.size != 0) {
    std::memcpy(payload, request.payload_source, request.payload.size);
  }
  const profile::name name = storage.keep(request.name);
  auto& created = storage.build<command>(owner, request, name, payload);
  completion_future future = access::adopt(created);
  auto self = ref<command>::adopt(&created);
  created.uses_ = std::move(uses);
  created.value_ = std::move(result);

  owner.accelerator().prepare(created);
  created.depend_on(after);
  const bool is_resolved = created.resolve();
  owner.enqueue(created, is_resolved);
  self.detach();
  pending_work::note_submission();
  if (!is_resolved) created.await_blocker();
  return future;
}

command::command(queue& owner, const command_request& request, const profile::name& name,
                 void* payload) noexcept
    : node(kind::command, owner, owner.options().timestamps),
      activity_(request.activity),
      blocks_queue_(request.blocks_queue),
      is_timed_(owner.options().timestamps || profile::is_on()),
      task_(request.task),
      payload_(payload),
      destroy_payload_(request.payload.destroy),
      name_(name) {
  track_ = owner.track();
  if (auto* launch = std::get_if<launch_work>(&task_)) launch->body = payload;
  if (auto* steps = std::get_if<routine_work>(&task_)) steps->body = payload;
  if (auto* fill = std::get_if<fill_work>(&task_)) fill->element = payload;
}

command::~command() { destroy_payload(); }

void command::destroy_payload() noexcept {
  if (destroy_payload_ != nullptr) std::exchange(destroy_payload_, nullptr)(payload_);
}

node* command::input() const noexcept { return access::node_of(input_); }

std::span<const ref<command>> command::events() const noexcept {
  if (!dependencies_) return {};
  if (dependencies_->only_event) return {&dependencies_->only_event, 1};
  return dependencies_->events;
}

node* command::blocker() noexcept {
  if (node* const first = input(); first != nullptr && !first->is_ready()) return first;
  for (const std::span<const hazard> all = hazards(); finished_hazards_ < all.size(); ++finished_hazards_) {
    if (!all[finished_hazards_].earlier->is_ready()) return all[finished_hazards_].earlier.get();
  }
  return nullptr;
}

ticks command::unblocked_at() const noexcept {
  ticks latest = input() != nullptr ? input()->times().end : 0;
  for (const hazard& each : hazards()) latest = std::max(latest, each.earlier->times().end);
  return latest;
}

std::string command::action() const { return action_of(activity_, name_); }
std::string command::description() const { return describe(activity_, name_, owner()); }

void command::doom(failure_ptr cause) noexcept {
  doom_ = std::move(cause);
  skip();
}

void command::skip() noexcept {
  task_ = marker_work{};
  is_skipped_ = true;
  will_fail_.store(true, std::memory_order_relaxed);
}

void command::depend_on(const completion_future& after) {
  node* const first = access::node_of(after);
  if (first == nullptr) return;
  input_ = after;
  if (first->is_ready()) {
    if (first->failed()) skip();
    return;
  }
  dependencies_ = std::make_unique<dependencies>();
  dependencies_->next = ref<node>(first);
}

/// Sorts the input into finished work and events that the device can wait for. False if it comes to
/// something that is neither, which it leaves in `next`.
bool command::resolve() {
  if (!dependencies_) return true;
  ref<node>& next = dependencies_->next;
  std::vector<ref<node>>& rest = dependencies_->rest;
  for (;; rest.pop_back()) {
    if (next->is_ready()) {
      if (next->failed()) skip();
    } else if (next->type() == kind::all) {
      if (dependencies_->joins_seen.insert(next.get()).second &&
          static_cast<join_node&>(*next).append_inputs(rest))
        skip();
    } else if (command* const event = as_own_event(*next);
               event != nullptr && event->followers_.is_closed()) {
      if (event->will_fail_.load(std::memory_order_relaxed)) skip();
      add_event(*event);
    } else {
      return false;
    }
    if (rest.empty()) return true;
    next = std::move(rest.back());
  }
}

void command::add_event(command& event) {
  ref<command>& only = dependencies_->only_event;
  std::vector<ref<command>>& several = dependencies_->events;
  if (only) several.push_back(std::exchange(only, nullptr));
  (several.empty() ? only : several.emplace_back()) = ref<command>(&event);
}

command* command::as_own_event(node& other) const noexcept {
  const bool same_backend = other.owner().accelerator().kind() == owner().accelerator().kind();
  return other.type() == kind::command && same_backend ? static_cast<command*>(&other) : nullptr;
}

/// A held-back command of the same back end needs only to be released, which keeps a chain off the host.
void command::await_blocker() noexcept {
  node& blocker = *dependencies_->next;
  command* const event = as_own_event(blocker);
  if (event != nullptr ? event->followers_.add(*this) : blocker.listen(*this)) return;
  next_listener = nullptr;
  notify(this);
}

void command::notified() noexcept {
  if (resolve()) {
    owner().release_held(*this);
  } else {
    await_blocker();
  }
}

listener* command::release_to_stream() noexcept {
  if (is_timed_) submitted_at_ = now();
  if (uses_) uses_->bind(*this);
  owner().commands().submit(*this);
  return followers_.close();
}

ref<node> command::advance() {
  if (followers_.is_closed()) return owner().commands().help(*this);
  {
    const std::lock_guard guard(input_lock_);
    if (node* const first = input(); first != nullptr && !first->is_ready()) return ref<node>(first);
  }
  if (ref<node> marker = owner().marker_ahead_of(*this); marker && !marker->is_ready()) return marker;
  // The thread that finished the input is about to release this.
  spinner pace(20 * microsecond);
  while (!followers_.is_closed() && pace.pause()) {
  }
  if (!followers_.is_closed()) sleep_until_ready();
  return nullptr;
}

/// What has entered a stream waits only for other commands.
void command::append_prerequisites(std::vector<ref<node>>& out) const {
  if (is_released()) return;
  if (ref<node> marker = owner().marker_ahead_of(*this)) out.push_back(std::move(marker));
  const std::lock_guard guard(input_lock_);
  if (input() != nullptr) out.emplace_back(input());
}

failure_ptr command::inherited_failure() const noexcept {
  failure_ptr first = input() != nullptr ? input()->failed() : nullptr;
  for (const hazard& each : hazards()) {
    if (!each.carries_failure) continue;
    // It marks what this command wrote as garbage, so no other failure may hide it.
    if (each.earlier->has_lost_data()) return each.earlier->failed();
    if (!first) first = each.earlier->failed();
  }
  return first ? first : doom_;
}

void command::add_to_profile() noexcept {
  boost::container::small_vector<profile::position, 4> sources;
  if (input() != nullptr) sources.push_back(input()->trace_position());
  for (const hazard& each : hazards()) {
    if (each.earlier.get() != input() && &each.earlier->owner() != &owner())
      sources.push_back(each.earlier->trace_position());
  }
  record_id_ = profile::add({.kind = activity_,
                             .title = name_,
                             .accelerator = owner().accelerator().info().name,
                             .place = trace_position(),
                             .submitted = submitted_at_,
                             .bytes = bytes_moved(task_),
                             .outcome = is_skipped_ ? profile::outcome::skipped
                                        : failed()  ? profile::outcome::failed
                                                    : profile::outcome::done,
                             .sources = {sources.data(), sources.size()},
                             .origin = uses_ ? uses_->origin() : nullptr});
}

void command::finish(time_span measured, const failure_ptr& own_failure) noexcept {
  const bookkeeping_scope no_waiting;
  times_ = measured;
  if (is_skipped_ || std::holds_alternative<marker_work>(task_)) times_.begin = times_.end;
  destroy_payload();

  const failure_ptr inherited = inherited_failure();
  set_failure(inherited ? inherited : own_failure);
  if (profile::is_on() && is_timed_) add_to_profile();
  uses_.reset();
  if (value_) value_->command_ended();
  if (input() != nullptr) {
    dependencies_.reset();
    completion_future dropped;
    const std::lock_guard guard(input_lock_);
    std::swap(dropped, input_);
  }
  owner().finished_sequence.store(in_stream.sequence, std::memory_order_relaxed);
  notify(become_ready());
}

}  // namespace hc::detail
