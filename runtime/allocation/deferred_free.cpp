#include "allocation/deferred_free.hpp"

#include "base/thread_context.hpp"
#include "queue/pending_work.hpp"
#include "queue/registry.hpp"
#include "threads/thread_pool.hpp"

#include <algorithm>
#include <vector>

namespace hc::detail {
namespace {

/// Lists the deferred frees, so that the drain at exit finds them and no user's `wait` does.
queue& list_of_frees() {
  static queue& list =
      *new queue(host_queue().accelerator(), host_queue().accelerator().create_stream(priority_normal), {});
  return list;
}

std::vector<queue_snapshot> work_that_delays(const pending_free& freeing) {
  std::vector<queue_snapshot> users = pending_work::scan(freeing);
  std::erase_if(users, [](const queue_snapshot& each) { return &each.source() == &list_of_frees(); });
  return users;
}

/// A host task may be waiting for this very thread, and other streams may be waiting for that task.
wait_options until_stuck(ticks patience) {
  const auto is_stuck = [deadline = now() + 10'000 * millisecond] {
    const std::vector<queue_snapshot> busy = pending_work::scan_streams();
    const auto is_on_host = [](const queue_snapshot& each) { return each.source().is_in_host_task.load(); };
    return std::ranges::all_of(busy, is_on_host) ||
           (now() >= deadline && std::ranges::any_of(busy, is_on_host));
  };
  return {.helps = false, .check_interval = patience, .gives_up = is_stuck};
}

/// Frees on a pool thread, because a driver's free may block.
class deferred_free final : public node, private listener, private task {
 public:
  /// With no `users`, the block is one that the heap has forgotten already.
  static void start(block& dropped, std::vector<queue_snapshot> users, pending_free order = {}) {
    deferred_free& created = *new deferred_free(dropped, std::move(users), order);
    if (created.users_.size() == 1 && !created.awaits_host_work_) {
      heap::instance().offer_to(created.users_.front().source(), dropped, created.is_taken_back_);
    }
    created.owner().pending().add(created);
    created.owner().note_submission();
    created.notified();
    created.release_handle();
  }

 private:
  deferred_free(block& dropped, std::vector<queue_snapshot> users, pending_free order)
      : node(kind::deallocation, list_of_frees(), false),
        dropped_(dropped),
        order_(order),
        users_(std::move(users)),
        sole_user_(users_.size() == 1 ? &users_.front().source() : nullptr),
        is_forgotten_(users_.empty()),
        awaits_host_work_(std::ranges::any_of(users_, &queue_snapshot::has_host_work)) {}

  void notified() noexcept override {
    while (!users_.empty()) {
      if (const ref<node> user = users_.back().next_unfinished()) {
        if (user->listen_for_progress(*this, order_)) return;
        continue;
      }
      users_.pop_back();
      while (users_.empty() && awaits_host_work_) users_ = find_later_work();
    }
    thread_pool::instance().post(this);
  }

  /// What the continuations have submitted: the next steps of loops, and at last the commands on any queue.
  std::vector<queue_snapshot> find_later_work() {
    constexpr int most_later_steps = 2;
    const std::uint64_t before = std::exchange(order_.steps_returned, steps_returned());
    if (order_.steps_returned != before && order_.later_steps++ < most_later_steps)
      return work_that_delays(order_);
    awaits_host_work_ = false;
    return pending_work::scan_streams(pending_free{.allocated = {}, .family = order_.family});
  }

  task* run() noexcept override {
    if (block* const uncached =
            is_forgotten_ ? &dropped_ : heap::instance().end_deferral(dropped_, is_taken_back_)) {
      const thread_pool::sleep_scope absent;
      heap::instance().free_deferred(*uncached);
    }
    notify(become_ready());
    release();
    return nullptr;
  }

  block& dropped_;
  pending_free order_;
  std::vector<queue_snapshot> users_;
  const ref<queue> sole_user_;  ///< While the heap knows its address, no other queue may get that.
  const bool is_forgotten_;
  bool awaits_host_work_;
  bool is_taken_back_ = false;
};

}  // namespace

void free_after_pending_work(block& dropped) noexcept try {
  pending_free order = pending_free::begin(dropped.allocated);
  if (const device_capabilities& owner = dropped.owner->capabilities();
      dropped.kind == memory::device && !owner.works_in_host_memory)
    order.family = owner.family;
  std::vector<queue_snapshot> users = work_that_delays(order);
  if (!users.empty()) return deferred_free::start(dropped, std::move(users), order);
  heap& blocks = heap::instance();
  if (block* const uncached = blocks.end_deferral(dropped, false)) blocks.free_deferred(*uncached);
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the block stays allocated, which is safe.
}

void free_idle(block& idle) noexcept {
  block* const uncached = heap::instance().give_back(idle);
  if (uncached == nullptr) return;
  if (!this_thread_context.in_bookkeeping || !uncached->owner->info().is_gpu) return heap::free(*uncached);
  heap::instance().begin_deferral(*uncached);
  deferred_free::start(*uncached, {});
}

void reclaim_deferred_frees() { queue_snapshot(list_of_frees()).wait(until_stuck(250 * millisecond)); }

bool wait_unless_stuck(node& awaited, ticks patience) { return awaited.wait(until_stuck(patience)); }

}  // namespace hc::detail
