// The unfinished work of a queue that is not in its stream.
#pragma once

#include "future/node.hpp"

#include <concepts>
#include <mutex>
#include <vector>

namespace hc::detail {

/// Held-back commands and other host work, oldest first. A node takes itself off when it is ready.
class pending_list {
 public:
  void add(node& entry) noexcept {
    const std::lock_guard guard(lock_);
    entry.pending_hook = {.older = newest_, .newer = nullptr, .number = ++count_};
    (newest_ != nullptr ? newest_->pending_hook.newer : oldest_) = &entry;
    newest_ = &entry;
    ++size_;
  }

  void remove(node& entry) noexcept {
    remove_if(entry, [] { return true; });
  }

  /// No other thread can find the entry while `condition()` runs.
  template <std::predicate Condition>
  bool remove_if(node& entry, const Condition& condition) noexcept {
    const std::lock_guard guard(lock_);
    if (!condition()) return false;
    const node::list_hook& hook = entry.pending_hook;
    (hook.older != nullptr ? hook.older->pending_hook.newer : oldest_) = hook.newer;
    (hook.newer != nullptr ? hook.newer->pending_hook.older : newest_) = hook.older;
    --size_;
    return true;
  }

  std::size_t size() noexcept {
    const std::lock_guard guard(lock_);
    return size_;
  }

  ref<node> newest() noexcept {
    const std::lock_guard guard(lock_);
    return ref<node>(newest_);
  }

  /// The oldest unfinished entry, other than number `ignored`, that was added no later than number `number`.
  /// With a free, only those count that delay it.
  ref<node> oldest_up_to(std::uint64_t number, std::uint64_t ignored = 0,
                         const pending_free* freeing = nullptr) noexcept {
    const std::lock_guard guard(lock_);
    node* entry = oldest_;
    for (; entry != nullptr && entry->pending_hook.number <= number; entry = entry->pending_hook.newer) {
      if (entry->pending_hook.number != ignored && entry->is_pending_for(freeing)) return ref<node>(entry);
    }
    return nullptr;
  }

  /// Oldest first.
  std::vector<ref<node>> entries() {
    std::vector<ref<node>> found;
    const std::lock_guard guard(lock_);
    for (node* entry = oldest_; entry != nullptr; entry = entry->pending_hook.newer)
      found.emplace_back(entry);
    return found;
  }

 private:
  spin_lock lock_;
  node* oldest_ = nullptr;
  node* newest_ = nullptr;
  std::uint64_t count_ = 0;  ///< Of all that were ever added.
  std::size_t size_ = 0;
};

}  // namespace hc::detail
