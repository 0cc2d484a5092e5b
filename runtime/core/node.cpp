#include "core/node.hpp"

#include "core/block_cache.hpp"
#include "core/queue.hpp"
#include "core/thread_pool.hpp"

#include <vector>

namespace hc::detail {
namespace {

/// A sleep and its wake-up cost about this much.
constexpr ticks spin_before_sleep = 30 * microsecond;

}  // namespace

node::node(kind type, queue& owner, bool has_timestamps) noexcept
    : has_timestamps_(has_timestamps), kind_(type), owner_(&owner) {
  owner.retain();
}

node::~node() { owner_->release(); }

void node::destroy() noexcept {
  const std::size_t bytes = block_bytes_;
  if (bytes == 0) return delete this;
  void* const block = dynamic_cast<void*>(this);
  this->~node();
  free_block(block, bytes);
}

void node::release() noexcept {
  if ((counts_.fetch_sub(one_reference, std::memory_order_acq_rel) & ~is_witness) == one_reference) destroy();
}

void node::release_handle() noexcept {
  std::uint64_t counts = counts_.load(std::memory_order_relaxed);
  bool stops_witnessing = false;
  std::uint64_t rest = 0;
  do {
    // The last handle of a failed node becomes a reference, which keeps `failure_` alive for one more step.
    stops_witnessing = (counts & is_witness) != 0 && (counts & handle_mask) == one_handle;
    rest = counts - one_handle + (stops_witnessing ? one_reference : 0);
  } while (
      !counts_.compare_exchange_weak(counts, rest, std::memory_order_acq_rel, std::memory_order_relaxed));

  if (stops_witnessing) {
    failure_->witnesses.fetch_sub(1);
    release();
  } else if (rest == 0) {
    destroy();
  }
}

void node::set_failure(const failure_ptr& failed) noexcept {
  if (!failed) return;
  failure_ = failed;
  failed->witnesses.fetch_add(1);
  if ((counts_.fetch_or(is_witness, std::memory_order_acq_rel) & handle_mask) == 0)
    failed->witnesses.fetch_sub(1);
  owner_->failures().add(failed);
}

listener* node::become_ready() noexcept {
  if (state_.exchange(ready, std::memory_order_acq_rel) == pending_with_sleepers) wake_sleepers(state_);
  if (pending_hook.number != 0) owner_->pending().remove(*this);
  return listeners_.close();
}

bool node::sleep_until_ready(ticks deadline) noexcept {
  notify_postponed();
  spinner pace(deadline == forever ? spin_before_sleep : 0);
  while (!is_ready() && pace.pause()) {
  }
  if (is_ready()) return true;

  const thread_pool::sleep_scope absent;
  while (!is_ready()) {
    if (deadline != forever && now() >= deadline) return false;
    std::uint32_t state = pending;
    state_.compare_exchange_strong(state, pending_with_sleepers, std::memory_order_relaxed);
    sleep_on(state_, pending_with_sleepers, deadline);
  }
  return true;
}

void node::wait() {
  notify_postponed();
  std::vector<ref<node>> prerequisites;
  while (!is_ready()) {
    node& current = prerequisites.empty() ? *this : *prerequisites.back();
    if (current.is_ready()) {
      if (!prerequisites.empty()) prerequisites.pop_back();
    } else if (ref<node> first = current.advance()) {
      prerequisites.push_back(std::move(first));
    }
  }
}

}  // namespace hc::detail
