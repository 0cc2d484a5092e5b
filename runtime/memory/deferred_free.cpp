#include "memory/deferred_free.hpp"

#include "core/queue.hpp"
#include "core/registry.hpp"
#include "core/thread_context.hpp"
#include "core/thread_pool.hpp"

#include <mutex>
#include <unordered_map>
#include <vector>

namespace hc::detail {
namespace {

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
    created.notified();
    created.release_handle();
  }

 private:
  deferred_free(const allocation& dropped, std::vector<queue_snapshot> users)
      : node(kind::deallocation, *deferred().list, false), dropped_(dropped), users_(std::move(users)) {}

  void notified() noexcept override {
    for (; !users_.empty(); users_.pop_back()) {
      while (const ref<node> user = users_.back().next_unfinished()) {
        if (user->listen(*this)) return;
      }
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
};

}  // namespace

void free_after_pending_work(const allocation& dropped) {
  std::vector<queue_snapshot> users;
  for (const ref<queue>& each : queue::all()) {
    if (each.get() == deferred().list.get()) continue;
    queue_snapshot earlier(*each);
    if (earlier.next_unfinished()) users.push_back(std::move(earlier));
  }
  if (users.empty()) return free_now(dropped);
  deferred_free::start(dropped, std::move(users));
}

void reclaim_deferred_frees(const device& owner) {
  // They may be waiting for this very continuation.
  if (this_thread_context.continuation != nullptr) return;
  {
    const std::lock_guard guard(deferred().mutex);
    if (deferred().counts[&owner] == 0) return;
  }
  deferred().list->wait();
}

}  // namespace hc::detail
