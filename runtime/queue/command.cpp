#include "queue/command.hpp"

#include "base/small_vector.hpp"
#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "future/access.hpp"
#include "future/join.hpp"
#include "profile/implicit_copy.hpp"
#include "profile/profiler.hpp"
#include "queue/queue.hpp"

#include <algorithm>
#include <mutex>

namespace hc::detail {
namespace {

void keep_last_of_each_stream(dependency_list& events) {
  const auto stream_of = [](const dependency& each) { return &each.earlier->source()->target(); };
  const auto place_of = [&](const dependency& each) {
    return std::pair(stream_of(each), each.earlier->source()->in_stream.sequence);
  };
  // The parts of a large join mostly come in the order of their streams, which leaves little to sort.
  const auto implies = [&](const dependency& kept, const dependency& next) {
    return stream_of(kept) == stream_of(next) && place_of(kept) >= place_of(next);
  };
  auto last = events.begin();
  for (dependency& each : events) {
    if (!implies(*last, each)) std::swap(stream_of(*last) == stream_of(each) ? *last : *++last, each);
  }
  if (last != events.end()) events.erase(last + 1, events.end());
  std::ranges::sort(events, std::greater(), place_of);
  events.erase(std::ranges::unique(events, {}, stream_of).begin(), events.end());
}

}  // namespace

std::string action_of(profile::activity activity, const profile::name& name) {
  return (activity == profile::activity::kernel      ? "launch of "
          : activity == profile::activity::host_task ? "host task "
          : activity == profile::activity::graph     ? "launch of graph "
                                                     : "") +
         name.str();
}

std::string describe(profile::activity activity, const profile::name& name, const queue& owner) {
  return text(action_of(activity, name), " on ", owner.accelerator().info().name);
}

std::optional<profile::cpu_launch> cpu_launch_of(const runnable& launch) noexcept {
  const runnable::cpu_launch_report& report = launch.cpu_report();
  if (!report.is_filled) return std::nullopt;
  return profile::cpu_launch{report.started_fibers.load(std::memory_order_relaxed), report.has_plugin};
}

command::command(queue& owner, const command_request& request, const profile::name& name,
                 void* payload) noexcept
    : node(kind::command, owner, owner.options().timestamps),
      operation(*this, owner.commands(), request.task, owner.options().timestamps || profile::is_on()),
      activity_(request.activity),
      blocks_queue_(request.blocks_queue),
      payload_(payload),
      destroy_payload_(request.payload.destroy),
      name_(name) {
  source_ = this;
  track_ = owner.track();
  watches_handles_ = activity_ == profile::activity::host_task;
  set_payload(task_, payload);
}

command::~command() { destroy_payload(); }

void command::destroy_payload() noexcept {
  if (destroy_payload_ != nullptr) std::exchange(destroy_payload_, nullptr)(payload_);
}

/// A view remembers its last writer for a long time, and must not keep a host task's result alive with it.
void command::on_last_handle() noexcept {
  std::unique_ptr<command_value> unwanted;
  const std::lock_guard guard(input_lock_);
  if (has_final_value_) unwanted = std::move(value_);
}

queue& command::home() const noexcept { return static_cast<queue&>(owner()); }

node* command::input_node() const noexcept { return access::node_of(input_future_); }

std::string command::description() const { return describe(activity_, name_, home()); }

bool command::are_times_wanted() const noexcept { return has_handles() || profile::is_on(); }

bool command::has_unaliased_views() const noexcept {
  const auto* const launch = std::get_if<launch_work>(&task_);
  return launch != nullptr && uses_ &&
         uses_->are_unaliased({static_cast<const std::byte*>(payload_), launch->code->body.size});
}

void command::note_kernel_start() const noexcept {
  if (uses_) uses_->note_kernel_start();
}

command_state command::apply(command_event event) noexcept {
  command_state before = state_.load(std::memory_order_relaxed);
  for (;;) {
    const std::optional<command_state> after = state_after(before, event);
    if (!after) std::terminate();
    // Only `accepted` can meet another event, which is `ended`, and the two lead to `finished` in either
    // order.
    if (event != command_event::accepted) {
      state_.store(*after, std::memory_order_release);
    } else if (!state_.compare_exchange_strong(before, *after, std::memory_order_release,
                                               std::memory_order_relaxed)) {
      continue;
    }
    return *after;
  }
}

void command::cancel_with(failure_ptr cause) noexcept {
  {
    const std::lock_guard guard(input_lock_);
    own_failure_.swap(cause);
  }
  skip();
}

void command::skip() noexcept {
  task_ = marker_work{};
  is_skipped_.store(true, std::memory_order_relaxed);
}

void command::report_refusal(const std::exception_ptr& error) noexcept {
  failure_ptr refusal = failure_from(error);
  const std::lock_guard guard(input_lock_);
  if (!own_failure_) own_failure_.swap(refusal);
}

failure_ptr command::known_failure() const noexcept {
  const std::lock_guard guard(input_lock_);
  return own_failure_;
}

void command::set_input(const completion_future& after) {
  node* const first = access::node_of(after);
  if (first == nullptr) return;
  input_future_ = after;
  input_ = first;
  if (first->is_ready()) {
    if (first->failed()) skip();
    return;
  }
  unresolved_ = std::make_unique<unresolved_input>();
  unresolved_->next = ref<node>(first);
}

/// Sorts the input into finished work and events that the stream can wait for. False if it comes to something
/// that is neither, which it leaves in `next`.
bool command::resolve_input() {
  if (!unresolved_) return true;
  ref<node>& next = unresolved_->next;
  std::vector<ref<node>>& rest = unresolved_->rest;
  for (;; rest.pop_back()) {
    if (next->is_ready()) {
      if (next->failed()) skip();
    } else if (next->type() == kind::all) {
      if (!open_join(static_cast<join_node&>(*next))) return false;
    } else if (command* const event = as_event(*next); event != nullptr && event->is_released()) {
      if (event->is_skipped_.load(std::memory_order_relaxed)) skip();
      dependencies_.push_back({ref<node>(event), false});
    } else {
      return false;
    }
    if (rest.empty()) break;
    next = std::move(rest.back());
  }
  if (input_node()->type() == kind::all) summarize_join();
  input_events_ = static_cast<std::uint32_t>(dependencies_.size());
  return true;
}

/// Adds its parts to those that have yet to be looked at. False if another command is still doing that.
bool command::open_join(join_node& join) {
  if (unresolved_->joins_seen.contains(&join)) return true;
  if (join.is_being_walked(home().accelerator().capabilities().family)) return false;
  unresolved_->joins_seen.insert(&join);
  if (join.append_summary_or_inputs(unresolved_->rest)) skip();
  return true;
}

void command::summarize_join() {
  const std::uint64_t failures = failures_so_far();
  if (std::ranges::any_of(dependencies_,
                          [](const dependency& each) { return node_of(*each.earlier).is_failing(); }))
    skip();
  keep_last_of_each_stream(dependencies_);
  auto& join = static_cast<join_node&>(*input_node());
  // A failure of its own says nothing about the join.
  if (!known_failure()) join.summarize(dependencies_, is_skipped_.load(), failures);
  if (unresolved_->has_claimed_walk) notify(join.end_walk());
}

bool command::delays(const pending_free& freeing) const noexcept {
  return !freeing.ignores(frees_before_) && home().may_use(freeing);
}

command* command::as_event(node& other) const noexcept {
  command* const earlier = of(other);
  return earlier != nullptr && earlier->home().accelerator().is_in_family_of(home().accelerator()) ? earlier
                                                                                                   : nullptr;
}

/// A held-back command of the same family needs only to enter its stream, which keeps a chain off the host.
void command::await_input() noexcept {
  node& awaited = *unresolved_->next;
  if (input_node()->type() == kind::all && input_node() != &awaited &&
      static_cast<join_node&>(*input_node()).claim_walk(home().accelerator().capabilities().family)) {
    unresolved_->has_claimed_walk = true;
  }
  command* const event = as_event(awaited);
  if (awaited.type() == kind::all ? static_cast<join_node&>(awaited).listen_for_summary(*this)
      : event != nullptr          ? event->followers_.add(*this)
                                  : awaited.listen(*this))
    return;
  next_listener = nullptr;
  notify(this);
}

void command::notified() noexcept {
  if (resolve_input()) {
    home().note_resolved(*this);
  } else {
    await_input();
  }
}

bool command::try_bind() noexcept {
  if (is_timed_ && submitted_at_ == 0) submitted_at_ = now();
  if (!uses_) return true;
  if (!uses_->try_bind(*this)) return false;
  if (!uses_->is_needed_after_binding()) uses_.reset();
  return true;
}

void command::enter_stream() noexcept {
  target().submit(*this);
  apply(command_event::accepted);
}

ref<node> command::advance() {
  if (is_released()) {
    ref<completion> first = target().help(*this);
    return first ? ref<node>::adopt(&node_of(*first.detach())) : nullptr;
  }
  {
    const std::lock_guard guard(input_lock_);
    if (node* const first = input_node(); first != nullptr && !first->is_ready()) return ref<node>(first);
  }
  if (ref<node> marker = home().marker_ahead_of(*this); marker && !marker->is_ready()) return marker;

  // The thread that finished the input is about to release this.
  spinner pace(20 * microsecond);
  while (!is_released() && pace.pause()) {
  }
  return ref<node>(is_released() ? nullptr : this);
}

/// What has entered a stream waits only for other commands.
void command::append_prerequisites(std::vector<ref<node>>& out) const {
  if (is_released()) return;
  if (ref<node> marker = home().marker_ahead_of(*this)) out.push_back(std::move(marker));
  const std::lock_guard guard(input_lock_);
  if (input_node() != nullptr) out.emplace_back(input_node());
}

/// An inherited failure comes before the command's own.
failure_ptr command::choose_failure(const std::exception_ptr& error) noexcept {
  if (failure_ptr inherited = inherited_failure(input_node(), dependencies_)) return inherited;
  if (!error || (own_failure_ && (is_skipped_.load() || own_failure_->error == error))) return own_failure_;
  return home().failures().failure_for(error);
}

command::position_list command::finished_sources() const noexcept {
  position_list sources;
  if (input_node() != nullptr && input_node()->is_ready()) sources.push_back(input_node()->trace_position());
  for (const dependency& each : dependencies().subspan(input_events_)) {
    const node& earlier = node_of(*each.earlier);
    if (&earlier != input_node() && &earlier.owner() != &owner() && earlier.is_ready())
      sources.push_back(earlier.trace_position());
  }
  return sources;
}

void command::add_to_profile() noexcept {
  const position_list sources = finished_sources();
  // A kernel that threw has not said whether it started fibers.
  const auto on_cpu = is_skipped_.load() || failed() ? std::nullopt : cpu_launch_of(*this);
  const profile::implicit_copy* const origin = uses_ ? uses_->origin() : nullptr;
  record_id_ = profile::add({.kind = activity_,
                             .title = name_,
                             .accelerator = home().accelerator().info().name,
                             .place = trace_position(),
                             .submitted = submitted_at_,
                             .bytes = bytes_moved(task_),
                             .outcome = is_skipped_.load() ? profile::outcome::skipped
                                        : failed()         ? profile::outcome::failed
                                                           : profile::outcome::done,
                             .sources = {sources.data(), sources.size()},
                             .origin = origin,
                             .on_cpu = on_cpu,
                             .call = call_.get(),
                             .site = origin != nullptr ? origin->site
                                     : call_           ? call_->site
                                                       : nullptr});
}

void command::finish(time_span measured, const std::exception_ptr& error) noexcept {
  const bookkeeping_scope no_waiting;
  times_ = measured;
  if (std::holds_alternative<marker_work>(task_)) times_.begin = times_.end;
  destroy_payload();
  set_failure(choose_failure(error));
  if (profile::is_on() && is_timed_) add_to_profile();

  uses_.reset();
  dependencies_.clear();
  if (value_) value_->command_ended();
  if (watches_handles_) {
    std::unique_ptr<command_value> unwanted;
    const std::lock_guard guard(input_lock_);
    has_final_value_ = true;
    if (!has_handles()) unwanted = std::move(value_);
  }
  if (input_ != nullptr) {
    unresolved_.reset();
    completion_future dropped;
    const std::lock_guard guard(input_lock_);
    std::swap(dropped, input_future_);
    input_ = nullptr;
  }
  home().finished_sequence.store(in_stream.sequence, std::memory_order_release);
  apply(command_event::ended);
  notify(become_ready());
}

}  // namespace hc::detail
