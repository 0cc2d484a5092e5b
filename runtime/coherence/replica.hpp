// One copy of a storage's data.
#pragma once

#include "allocation/heap.hpp"
#include "base/atomic.hpp"
#include "coherence/replica_state.hpp"

#include <bit>
#include <map>
#include <memory>

namespace hc::detail {

class storage;

/// The bytes of a storage, or of a window of it, in one place. The storage's lock guards it.
struct replica {
  replica(storage& whole, device* where, footprint held)
      : owner(whole), place(where), window(std::move(held)) {}

  /// A window with gaps, such as a column, is stored without them.
  bool is_packed() const noexcept { return !window.is_contiguous(); }

  /// For a byte of the window, by its offset in the storage.
  std::byte* address_of(std::size_t offset) const noexcept {
    std::size_t rest = offset - window.offset;
    if (!is_packed()) return data.load() + rest;
    std::size_t packed = 0;
    for (auto each = window.axes.rbegin(); each != window.axes.rend(); rest %= each++->stride)
      packed = packed * each->count + rest / each->stride;
    return data.load() + packed;
  }

  /// What a stride of the storage becomes here, for a step from `offset` that stays in the window.
  std::size_t stride_of(std::size_t offset, std::size_t stride) const noexcept {
    return is_packed() ? static_cast<std::size_t>(address_of(offset + stride) - address_of(offset)) : stride;
  }

  storage& owner;
  device* const place;  ///< Null on the host, which `cpu` uses too.
  const footprint window;
  replica_state state;
  atomic<std::byte*> data = nullptr;  ///< Null until the host's is allocated. Needs no lock.
  block* memory = nullptr;            ///< Null if it is the user's.
  bool is_fixed = false;              ///< The user knows its address, so it is never evicted.

  /// Commands that point into it but are not in its state yet. It is counted only on a device, and may be
  /// lowered without the lock.
  atomic<int> reservations = 0;

  /// When it was last used, and its place in the order of eviction, which is updated only on demand.
  std::uint64_t last_use = 0;
  std::pair<int, std::uint64_t> listed_as;

  /// A marker that stands behind many writers, so that each further reader on its queue needs one dependency.
  struct writer_summary {
    ref<node> marker;
    footprint bytes;
    std::uint64_t version;   ///< Of the state.
    std::uint64_t failures;  ///< `node::failures_so_far`
    dependency_list later_writers = {};
  };
  std::vector<writer_summary> summaries;
};

/// The replicas of one storage on devices. A storage that exceeds its device may have thousands.
class replica_set {
 public:
  bool is_empty() const noexcept { return replicas_.empty(); }
  std::size_t size() const noexcept { return replicas_.size(); }
  replica& front() const noexcept { return *replicas_.begin()->second; }

  replica& add(std::unique_ptr<replica> added) {
    return *replicas_.emplace(key_of(*added), std::move(added))->second;
  }

  void erase(const replica& member) noexcept {
    auto entry = replicas_.lower_bound(key_of(member));
    while (entry->second.get() != &member) ++entry;
    replicas_.erase(entry);
  }

  /// Those whose hulls overlap the range.
  template <std::invocable<replica&> Function>
  void for_each_near(byte_range range, Function function) const {
    for (auto entry = replicas_.begin(); entry != replicas_.end();) {
      const std::size_t size_class = entry->first.first;
      entry = replicas_.lower_bound({size_class, range.begin - std::min(range.begin, size_class)});
      for (; entry != replicas_.end() && entry->first < key(size_class, range.end); ++entry) {
        if (entry->second->window.hull().overlaps(range)) function(*entry->second);
      }
      entry = replicas_.lower_bound({size_class + 1, 0});
    }
  }

 private:
  /// The size of the hull rounded up to a power of two, and then its start. The first bounds the search.
  using key = std::pair<std::size_t, std::size_t>;

  static key key_of(const replica& each) noexcept {
    return {std::bit_ceil(each.window.hull().size()), each.window.offset};
  }

  std::multimap<key, std::unique_ptr<replica>> replicas_;
};

}  // namespace hc::detail
