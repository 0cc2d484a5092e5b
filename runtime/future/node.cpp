#include "future/node.hpp"

#include "base/block_cache.hpp"
#include "base/interpreter_lock.hpp"
#include "base/thread_context.hpp"
#include "base/user_code.hpp"
#include "future/wait_cycle.hpp"
#include "future/work_owner.hpp"
#include "profile/host_call.hpp"

#include <algorithm>
#include <bit>
#include <span>
#include <vector>

namespace hc::detail {
namespace {

constinit atomic<std::uint64_t> failing_nodes = 0;
thread_local bool is_destroying_value = false;

/// Each node stands behind the next. Comparing the last with one checkpoint finds any cycle, as in Brent's
/// algorithm.
void break_any_cycle(std::vector<ref<node>>& path) noexcept {
  if (path.size() < 2) return;
  const std::size_t checkpoint = std::bit_floor(path.size() - 1) - 1;
  if (path[checkpoint].get() != path.back().get()) return;
  for (const ref<node>& member : std::span(path).subspan(checkpoint)) break_cycle_behind(*member);
  path.clear();
}

}  // namespace

node::node(kind type, work_owner& owner, bool has_timestamps, bool borrows_owner) noexcept
    : completion(one_handle + one_reference),
      has_timestamps_(has_timestamps),
      kind_(type),
      borrows_owner_(borrows_owner),
      owner_(&owner) {
  if (!borrows_owner) owner.retain();
}

node::~node() {
  if (!borrows_owner_) owner_->release();
}

void node::retain_owner(node* dying) noexcept {
  if (!std::exchange(borrows_owner_, false)) return;
  if (dying != nullptr) {
    dying->borrows_owner_ = true;
  } else {
    owner_->retain();
  }
}

void node::destroy() noexcept {
  const std::size_t bytes = block_bytes_;
  if (bytes == 0) return delete this;
  void* const block = dynamic_cast<void*>(this);
  this->~node();
  free_block(block, bytes);
}

bool node::can_destroy_value() noexcept {
  return !this_thread_context.in_bookkeeping && !is_destroying_value;
}

void node::destroy_with_value() noexcept {
  is_destroying_value = true;
  node::destroy();
  is_destroying_value = false;
}

void node::release_handle() noexcept {
  std::uint64_t counts = counts_.load(std::memory_order_acquire);
  if (counts == one_handle && !watches_handles_) return destroy();
  bool has_more_to_do = false;
  std::uint64_t rest = 0;
  do {
    // Then the handle becomes a reference, which keeps the node alive for that.
    has_more_to_do =
        (counts & handle_mask) == one_handle && (watches_handles_ || (counts & has_failure) != 0);
    rest = counts - one_handle + (has_more_to_do ? one_reference : 0);
  } while (
      !counts_.compare_exchange_weak(counts, rest, std::memory_order_acq_rel, std::memory_order_relaxed));

  if (has_more_to_do) {
    if ((counts & has_failure) != 0) failure_->observers.fetch_sub(1);
    on_last_handle();
    release();
  } else if (rest == 0) {
    destroy();
  }
}

void node::revive_handle() noexcept {
  const std::uint64_t counts = counts_.fetch_add(one_handle, std::memory_order_acq_rel);
  if ((counts & has_failure) != 0 && (counts & handle_mask) == 0) failure_->observers.fetch_add(1);
}

void node::set_failure(const failure_ptr& failed) noexcept {
  if (!failed) return;
  failure_ = failed;
  outcome_ = failed->loses_data ? outcome::lost_data : outcome::failed;
  // Counted ahead of the mark, and not even for a moment if there is no handle.
  const int assumed = has_handles() ? 1 : 0;
  failed->observers.fetch_add(assumed);
  const int actual = (counts_.fetch_or(has_failure, std::memory_order_acq_rel) & handle_mask) != 0 ? 1 : 0;
  failed->observers.fetch_add(actual - assumed);
  failing_nodes.fetch_add(1);
  if (!failed->has_been_noted()) failed->note_unobserved(try_describe());
  owner_->failures().add(failed);
}

std::uint64_t node::failures_so_far() noexcept { return failing_nodes.load(); }

std::string node::try_describe() const noexcept try { return description(); } catch (const std::bad_alloc&) {
  return {};
}

void node::append_prerequisites(std::vector<ref<node>>& out) const {
  if (ref<node> input = unfinished_input()) out.push_back(std::move(input));
}

listener* node::become_ready() noexcept {
  for (listener* next = kind_ != kind::continuation ? before_ready_.close() : nullptr; next != nullptr;)
    std::exchange(next, next->next_listener)->notified();
  mark_ready();
  if (pending_hook.number != 0) owner_->pending().remove(*this);
  return end_waits();
}

failure_ptr inherited_failure(const node* input, const dependency_list& earlier) noexcept {
  failure_ptr first = input != nullptr ? input->failed() : nullptr;
  for (const dependency& each : earlier) {
    if (!each.carries_data || !each.earlier->has_failed()) continue;
    if (each.earlier->has_lost_data()) return node_of(*each.earlier).failed();
    if (!first) first = node_of(*each.earlier).failed();
  }
  return first;
}

bool node::wait(const wait_options& how) {
  if (is_ready()) return true;
  if (how.helps && this_thread_context.in_bookkeeping) {
    throw runtime_exception(
        "a wait in the destructor of something that a kernel captured: it would stall the queue");
  }
  const profile::bookkeeping_clock::pause waiting;
  const interpreter_release others_run;
  const user_code_scope::wait_scope resumed;
  const recording_scope helped_work_runs(nullptr);
  const auto next_limit = [&] {
    return how.gives_up ? std::min(how.deadline, now() + how.check_interval) : how.deadline;
  };
  std::vector<ref<node>> prerequisites;
  for (ticks limit = next_limit(); !is_ready();) {
    node& current = prerequisites.empty() ? *this : *prerequisites.back();
    if (limit != forever && now() >= limit) {
      if (limit == how.deadline || how.gives_up()) return is_ready();
      limit = next_limit();
    } else if (!how.helps) {
      sleep_until_ready(limit);
    } else if (current.is_ready()) {
      if (!prerequisites.empty()) prerequisites.pop_back();
    } else if (ref<node> first = current.advance(); first.get() == &current) {
      sleep_unless_in_cycle(current, limit);
    } else if (first) {
      prerequisites.push_back(std::move(first));
      break_any_cycle(prerequisites);
    }
  }
  return true;
}

}  // namespace hc::detail
