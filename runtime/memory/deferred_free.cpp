#include "memory/deferred_free.hpp"

#include "core/pending_work.hpp"
#include "core/registry.hpp"
#include "core/thread_pool.hpp"

#include <algorithm>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace hc::detail {
namespace {

constexpr ticks host_work_patience = 250 * millisecond;

struct deferred_frees {
  /// Lists them, so that the drain at exit finds them and no user's `wait` does.
  ref<queue> list = make_ref<queue>(
      host_queue().accelerator(), host_queue().accelerator().create_stream(priority_normal), view_options{});
  std::mutex mutex;
  std::unordered_map<const device*, std::size_t> counts;
};

deferred_frees& deferred() {
  static deferred_frees& all = *new deferred_frees;
  return all;
}

void free_now(const allocation& dropped) noexcept {
  dropped.owner->free(dropped.block, dropped.block_bytes, dropped.kind);
}

std::vector<queue_snapshot> released_commands() {
  std::vector<queue_snapshot> busy = pending_work::scan();
  for (queue_snapshot& each : busy) each.drop_host_work();
  std::erase_if(busy, [](queue_snapshot& each) { return !each.next_unfinished(); });
  return busy;
}

/// Frees on a pool thread, because a driver's free may block.
class deferred_free final : public node, private listener, private task {
 public:
  static void start(const allocation& dropped, std::vector<queue_snapshot> users) {
    {
      const std::lock_guard guard(deferred().mutex);
      ++deferred().counts[dropped.owner];
    }
    deferred_free& created = *new deferred_free(dropped, std::move(users));
    created.owner().pending().add(created);
    pending_work::note_submission();
    created.notified();
    created.release_handle();
  }

 private:
  deferred_free(const allocation& dropped, std::vector<queue_snapshot> users)
      : node(kind::deallocation, *deferred().list, false),
        dropped_(dropped),
        users_(std::move(users)),
        awaits_host_work_(std::ranges::any_of(users_, &queue_snapshot::has_host_work)) {}

  void notified() noexcept override {
    while (!users_.empty()) {
      if (const ref<node> user = users_.back().next_unfinished()) {
        if (user->listen(*this)) return;
        continue;
      }
      users_.pop_back();
      // Once more for what continuations have launched, on any queue.
      if (users_.empty() && std::exchange(awaits_host_work_, false)) users_ = released_commands();
    }
    thread_pool::instance().post(this);
  }

  task* run() noexcept override {
    {
      const thread_pool::sleep_scope absent;
      free_now(dropped_);
      const std::lock_guard guard(deferred().mutex);
      --deferred().counts[dropped_.owner];
    }
    notify(become_ready());
    release();
    return nullptr;
  }

  ref<node> advance() override {
    sleep_until_ready();
    return nullptr;
  }

  const allocation dropped_;
  std::vector<queue_snapshot> users_;
  bool awaits_host_work_;
};

}  // namespace

void free_after_pending_work(const allocation& dropped) {
  if (pending_work::is_known_idle()) return free_now(dropped);
  std::vector<queue_snapshot> users = pending_work::scan();
  std::erase_if(users, [](const queue_snapshot& each) { return &each.source() == deferred().list.get(); });
  if (users.empty()) return free_now(dropped);
  deferred_free::start(dropped, std::move(users));
}

void reclaim_deferred_frees(const device& owner) {
  {
    const std::lock_guard guard(deferred().mutex);
    if (deferred().counts[&owner] == 0) return;
  }
  queue_snapshot frees(*deferred().list);
  while (const ref<node> unfinished = frees.next_unfinished()) {
    // With no command running, it stands behind host work that may be waiting for this very thread.
    if (!unfinished->sleep_until_ready(now() + host_work_patience) && released_commands().empty()) return;
  }
}

}  // namespace hc::detail
