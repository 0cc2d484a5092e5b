#include "core/join.hpp"

#include "core/access.hpp"
#include "core/queue.hpp"
#include "core/registry.hpp"
#include "profile/profiler.hpp"

#include <hc/exception.hpp>
#include <hc/when.hpp>

#include <algorithm>
#include <mutex>

namespace hc::detail {
namespace {

/// A join belongs to the queue of its first input.
queue& owner_of(const std::vector<completion_future>& inputs) {
  const auto first = std::ranges::find_if(inputs, &completion_future::valid);
  return first != inputs.end() ? access::node_of(*first)->owner() : host_queue();
}

/// In a trace a join is the instant at which it became ready.
void trace_join(const char* name, const node& join, std::span<const profile::position> sources) {
  profile::add({.kind = profile::activity::join,
                .title = {.text = name},
                .accelerator = "host",
                .place = join.trace_position(),
                .submitted = join.times().end,
                .outcome = join.failed() ? profile::outcome::failed : profile::outcome::done,
                .sources = sources});
}

class any_node final : public node {
 public:
  explicit any_node(std::vector<completion_future> inputs)
      : node(kind::any, owner_of(inputs), true), inputs_(std::move(inputs)), edges_(inputs_.size()) {
    track_ = profile::join_track;
  }

  /// `inputs` is the caller's copy: the node's own may be dropped at any moment.
  void start(const std::vector<completion_future>& inputs) noexcept {
    const auto self = ref<node>::adopt(this);
    const auto finished = std::ranges::find_if(inputs, &completion_future::is_ready);
    if (finished != inputs.end()) return decide(static_cast<std::size_t>(finished - inputs.begin()));
    for (std::size_t position = 0; position < inputs.size(); ++position) {
      edges_[position].join = ref<any_node>(this);
      if (!access::node_of(inputs[position])->listen(edges_[position])) return edges_[position].notified();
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
    if (const node* const first = access::node_of(inputs_[position])) {
      times_ = first->times();
      has_timestamps_ = first->has_timestamps();
      set_failure(first->failed());
      const profile::position source = first->trace_position();
      if (profile::is_on()) trace_join("when_any", *this, {&source, 1});
    }
    inputs_ = {};
    notify(become_ready());
  }

  /// Helping one input could miss the end of another.
  ref<node> advance() override {
    sleep_until_ready();
    return nullptr;
  }

  std::vector<completion_future> inputs_;
  std::vector<edge> edges_;
  std::atomic<bool> is_decided_ = false;
  std::size_t winner_ = 0;
};

}  // namespace

completion_future all_node::create(std::vector<completion_future> inputs) {
  std::erase_if(inputs, [](const completion_future& input) { return !input.valid(); });
  all_node& created = *new all_node(std::move(inputs));
  completion_future future = access::adopt(created);
  created.notified();
  return future;
}

all_node::all_node(std::vector<completion_future> inputs)
    : node(kind::all, owner_of(inputs), true), inputs_(std::move(inputs)) {
  track_ = profile::join_track;
}

bool all_node::append_inputs(std::vector<ref<node>>& out) {
  const std::lock_guard guard(input_lock_);
  for (const completion_future& input : inputs_) out.emplace_back(access::node_of(input));
  // The failure is set before the inputs are dropped.
  return inputs_.empty() && failed();
}

void all_node::notified() noexcept {
  for (std::size_t position = finished_inputs_; position < inputs_.size(); ++position) {
    {
      const std::lock_guard guard(input_lock_);
      finished_inputs_ = position;
    }
    if (access::node_of(inputs_[position])->listen(*this)) return;
  }
  finish();
}

ref<node> all_node::advance() {
  {
    const std::lock_guard guard(input_lock_);
    for (std::size_t position = finished_inputs_; position < inputs_.size(); ++position) {
      if (!inputs_[position].is_ready()) return ref<node>(access::node_of(inputs_[position]));
    }
  }
  sleep_until_ready();
  return nullptr;
}

void all_node::finish() noexcept {
  const auto self = ref<node>::adopt(this);
  times_ = inputs_.empty() ? time_span{now(), 0} : time_span{forever, 0};
  std::vector<profile::position> sources;
  for (const completion_future& input : inputs_) {
    const node& finished = *access::node_of(input);
    times_ = {std::min(times_.begin, finished.times().begin), std::max(times_.end, finished.times().end)};
    has_timestamps_ = has_timestamps_ && finished.has_timestamps();
    if (!failed()) set_failure(finished.failed());
    if (profile::is_on()) sources.push_back(finished.trace_position());
  }
  times_.end = std::max(times_.begin, times_.end);
  if (profile::is_on()) trace_join("when_all", *this, sources);
  {
    std::vector<completion_future> dropped;
    const std::lock_guard guard(input_lock_);
    dropped.swap(inputs_);
  }
  notify(become_ready());
}

completion_future join_all(std::vector<completion_future> inputs) {
  return all_node::create(std::move(inputs));
}

future<std::size_t> join_any(std::vector<completion_future> inputs) {
  if (inputs.empty()) throw runtime_exception("when_any: got no futures, and needs at least 1");
  any_node& created = *new any_node(inputs);
  completion_future untyped = access::adopt(created);
  created.start(inputs);
  inputs.clear();
  return future_cast<future<std::size_t>>::from(std::move(untyped));
}

}  // namespace hc::detail
