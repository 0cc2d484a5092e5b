// Every block that hc has from a device, in use or cached.
#pragma once

#include "allocation/block.hpp"
#include "base/spin.hpp"
#include "device/allocation.hpp"
#include "device/device.hpp"

#include <hc/memory.hpp>
#include <hc/memory_pool.hpp>

#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <vector>

namespace hc::detail {

/// Thread-safe. It calls devices with no lock held. Small blocks that a thread has freed before come from
/// its `thread_cache`, without the heap's lock.
class heap final : public allocation_index {
 public:
  static heap& instance() {
    static heap& blocks = *new heap;
    return blocks;
  }

  /// A cached block, or else a new one, for which it empties the cache if it must. Null if there is no room.
  block* take(const block_request& request);

  /// For a block that no command can use any more. Returns a block for the caller to `free`, if the cache has
  /// no room: this one, or a larger one that gave way.
  [[nodiscard]] block* give_back(block& idle) noexcept;
  static void free(block& uncached) noexcept;

  /// Ends the user's hold on the allocation at `start`, and gives it back at once if `is_idle`. False if
  /// there is no such allocation. Otherwise `left` is null, or what `give_back` returned, or a block to
  /// defer.
  bool drop(const void* start, bool is_idle, block*& left) noexcept;

  /// What `drop` does for the user, for a block of the runtime.
  void begin_deferral(block& dropped) noexcept;

  /// Lets `sole_user` take a dropped block back before its free. That sets the flag, under the heap's lock.
  void offer_to(const queue& sole_user, block& dropped, bool& is_taken_back) noexcept;

  /// `give_back` for a dropped block, unless it was taken back. What it returns goes to `free_deferred`.
  [[nodiscard]] block* end_deferral(block& dropped, const bool& is_taken_back) noexcept;
  void free_deferred(block& uncached) noexcept;

  /// True until the device has the memory again, so that an allocation knows there is more to wait for.
  bool has_deferred(device& owner);

  /// The allocation in use that holds `pointer`, or that ends just before it.
  std::optional<allocation> find(const void* pointer) const override { return search(pointer, false); }
  std::optional<allocation> find_unless_cached(const void* pointer) const override {
    return search(pointer, true);
  }

  /// False if the range overlaps a known one.
  bool add_pinned_range(const allocation& range);
  allocation remove_pinned_range(const void* start) noexcept;

  pool_statistics statistics(device& owner);
  void set_limit(device& owner, std::size_t bytes);

  /// False if it freed nothing.
  bool trim(device& owner, std::size_t keep);

 private:
  heap() noexcept { install(); }

  std::optional<allocation> search(const void* pointer, bool counts_deferred) const;
  device_pool& pool_of(device& owner);
  static thread_cache* own_cache(device_pool& pool) noexcept;
  static void close_own_caches() noexcept;
  block* take_from_pool(const block_request& request);
  block* reuse(device_pool& pool, const block_request& request, int size_class,
               std::size_t capacity) noexcept;
  block* create(device_pool& pool, const block_request& request, int size_class, std::size_t capacity);
  void note_taken(block& taken) noexcept;
  block* give_back_to_pool(block& idle) noexcept;
  block*& recent_slot(const void* start) noexcept;
  block* uncache_largest(device_pool& pool, int least_class) noexcept;
  void forget(block& gone) noexcept;

  mutable spin_lock lock_;
  std::vector<device_pool*> pools_;  ///< They are never destroyed.
  std::array<block*, 1024> recently_taken_ =
      {};  ///< By a hash of the start. It spares most frees the search.
  std::map<const void*, block*> in_address_order_;
};

}  // namespace hc::detail
