#include "future/join.hpp"

#include "base/atomic.hpp"
#include "future/access.hpp"
#include "future/work_owner.hpp"
#include "profile/profiler.hpp"

#include <algorithm>
#include <mutex>

namespace hc::detail {
namespace {

/// Listens to one unfinished input at a time.
class all_node final : public join_node, private listener {
 public:
  all_node(work_owner& owner, std::vector<completion_future> inputs)
      : join_node(kind::all, owner, std::move(inputs)) {}

  void notified() noexcept override {
    for (std::size_t position = finished_inputs_; position < inputs_.size(); ++position) {
      finished_inputs_.store(position, std::memory_order_relaxed);
      if (inputs_[position]->listen(*this)) return;
    }
    finish("when_all", inputs_);
    release();
  }

 private:
  ref<node> advance() override {
    const std::lock_guard guard(input_lock_);
    for (std::size_t position = finished_inputs_; position < inputs_.size(); ++position) {
      if (!inputs_[position]->is_ready()) return inputs_[position];
    }
    return ref<node>(this);
  }

  atomic<std::size_t> finished_inputs_ = 0;  ///< A prefix of the inputs.
};

/// A waiter helps with none of its inputs, because it could then miss the end of another.
class any_node final : public join_node {
 public:
  any_node(work_owner& owner, std::vector<completion_future> inputs)
      : join_node(kind::any, owner, std::move(inputs)), edges_(inputs_.size()) {}

  void start() {
    const auto self = ref<node>::adopt(this);
    // A copy, because the first input to end drops the node's own.
    const std::vector<ref<node>> inputs = inputs_;
    for (std::size_t position = 0; position < inputs.size(); ++position) {
      if (!inputs[position] || inputs[position]->is_ready()) return decide(position);
    }
    for (std::size_t position = 0; position < inputs.size(); ++position) {
      edges_[position].join = ref<any_node>(this);
      if (!inputs[position]->listen(edges_[position])) return edges_[position].notified();
    }
  }

  const void* value() const noexcept override { return &winner_; }

 private:
  struct edge final : listener {
    ref<any_node> join;

    void notified() noexcept override {
      const ref<any_node> alive = std::move(join);
      alive->decide(static_cast<std::size_t>(this - alive->edges_.data()));
    }
  };

  void decide(std::size_t position) noexcept {
    if (is_decided_.exchange(true)) return;
    winner_ = position;
    finish("when_any", {&inputs_[position], inputs_[position] ? 1U : 0U});
  }

  std::vector<edge> edges_;
  atomic<bool> is_decided_ = false;
  std::size_t winner_ = 0;
};

}  // namespace

join_node::join_node(kind type, work_owner& owner, std::vector<completion_future> inputs)
    : node(type, owner, true), handles_(std::move(inputs)) {
  track_ = profile::join_track;
  watches_handles_ = true;
  inputs_.reserve(handles_.size());
  for (const completion_future& input : handles_) inputs_.emplace_back(access::node_of(input));
}

bool join_node::append_inputs(std::vector<ref<node>>& out) const {
  const std::lock_guard guard(input_lock_);
  out.insert(out.end(), inputs_.begin(), inputs_.end());
  return inputs_.empty() && failed();
}

bool join_node::append_summary_or_inputs(std::vector<ref<node>>& out) const {
  std::unique_lock guard(input_lock_);
  if (summary_ && summary_->failures == failures_so_far()) {
    out.insert(out.end(), summary_->events.begin(), summary_->events.end());
    return summary_->will_fail;
  }
  guard.unlock();
  return append_inputs(out);
}

void join_node::summarize(const dependency_list& events, bool will_fail, std::uint64_t failures) {
  std::optional<summary> other = summary{{}, will_fail, failures};
  for (const dependency& each : events) other->events.emplace_back(&node_of(*each.earlier));
  const std::lock_guard guard(input_lock_);
  if (!inputs_.empty()) summary_.swap(other);
}

void join_node::finish(const char* name, std::span<const ref<node>> causes) noexcept {
  times_ = {causes.empty() ? now() : forever, 0};
  failure_ptr first_failure;
  std::vector<profile::position> sources;
  for (const ref<node>& cause : causes) {
    times_ = {std::min(times_.begin, cause->times().begin), std::max(times_.end, cause->times().end)};
    has_timestamps_ = has_timestamps_ && cause->has_timestamps();
    if (!first_failure) first_failure = cause->failed();
    if (profile::is_on()) sources.push_back(cause->trace_position());
  }
  times_.end = std::max(times_.begin, times_.end);
  // An input that was submitted before a recorder began may have no times.
  if (profile::is_on() && times_.begin != 0) {
    record_id_ = profile::add({.kind = profile::activity::join,
                               .title = {.text = name},
                               .accelerator = "host",
                               .place = trace_position(),
                               .submitted = times_.end,
                               .outcome = first_failure ? profile::outcome::failed : profile::outcome::done,
                               .sources = sources});
  }
  {
    // One step for whoever drops the last handle meanwhile, and then looks for unobserved failures.
    std::vector<ref<node>> dropped;
    std::optional<summary> outdated;
    const std::lock_guard guard(input_lock_);
    set_failure(first_failure);
    handles_.clear();
    dropped.swap(inputs_);
    outdated.swap(summary_);
  }
  notify(become_ready());
}

/// As a notification, since the inputs may be joins that lose their last handle in turn.
void join_node::on_last_handle() noexcept {
  if (is_ready()) return;
  abandonment_.join = ref<join_node>(this);
  notify(&abandonment_);
}

void join_node::abandonment::notified() noexcept {
  const ref<join_node> alive = std::move(join);
  const std::lock_guard guard(alive->input_lock_);
  alive->handles_.clear();
}

completion_future start_when_all(work_owner& owner, std::vector<completion_future> inputs) {
  std::erase_if(inputs, [](const completion_future& input) { return !input.valid(); });
  all_node& created = *new all_node(owner, std::move(inputs));
  completion_future future = access::adopt(created);
  created.notified();
  return future;
}

completion_future start_when_any(work_owner& owner, std::vector<completion_future> inputs) {
  any_node& created = *new any_node(owner, std::move(inputs));
  completion_future untyped = access::adopt(created);
  created.start();
  return untyped;
}

}  // namespace hc::detail
