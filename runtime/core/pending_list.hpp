// The unfinished work of a queue that is not in its stream.
#pragma once

#include "core/node.hpp"

#include <mutex>

namespace hc::detail {

/// Held-back commands and host continuations, oldest first. A node takes itself off when it is ready.
class pending_list {
 public:
  void add(node& entry) noexcept {
    const std::lock_guard guard(lock_);
    entry.pending_hook = {.older = newest_, .newer = nullptr, .number = ++count_};
    (newest_ != nullptr ? newest_->pending_hook.newer : oldest_) = &entry;
    newest_ = &entry;
  }

  void remove(node& entry) noexcept {
    const std::lock_guard guard(lock_);
    const node::list_hook& hook = entry.pending_hook;
    (hook.older != nullptr ? hook.older->pending_hook.newer : oldest_) = hook.newer;
    (hook.newer != nullptr ? hook.newer->pending_hook.older : newest_) = hook.older;
  }

  ref<node> newest() noexcept {
    const std::lock_guard guard(lock_);
    return ref<node>(newest_);
  }

  /// The oldest unfinished entry, other than `ignored`, that was added no later than number `number`.
  ref<node> oldest_up_to(std::uint64_t number, const node* ignored) noexcept {
    const std::lock_guard guard(lock_);
    node* entry = oldest_;
    while (entry != nullptr && (entry == ignored || entry->is_ready())) entry = entry->pending_hook.newer;
    return ref<node>(entry != nullptr && entry->pending_hook.number <= number ? entry : nullptr);
  }

 private:
  spin_lock lock_;
  node* oldest_ = nullptr;
  node* newest_ = nullptr;
  std::uint64_t count_ = 0;
};

}  // namespace hc::detail
