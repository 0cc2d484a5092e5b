// Every block that hc has from a device, in use or cached.
#pragma once

#include "base/spin.hpp"
#include "device/allocation.hpp"
#include "device/device.hpp"
#include "future/free_order.hpp"

#include <hc/memory.hpp>
#include <hc/memory_pool.hpp>

#include <boost/intrusive/set.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <vector>

namespace hc::detail {

class queue;

const char* name_of(memory kind) noexcept;

/// Who holds a block.
enum class holder : std::uint8_t { user, runtime, pinned_range, deferred_free, cache };

struct device_pool;

struct block : allocation {
  void* base;  ///< What the device returned. An over-aligned allocation starts later.
  std::size_t capacity;
  int size_class;  ///< -1 if it is never cached.
  holder held_by;
  device_pool* pool;
  const queue* sole_user = nullptr;  ///< While its free is deferred: the one queue that it waits for.
  bool* is_taken_back = nullptr;     ///< Tells that deferred free that the block is in use again.
  allocation_stamp allocated = {};   ///< Set only for the user's allocations.
  boost::intrusive::set_member_hook<> offer_hook = {};
};

/// Orders the blocks that queues may take back, so that an allocation finds its own in logarithmic time.
struct offer_key {
  using type = std::tuple<const queue*, memory, std::size_t, bool>;
  type operator()(const block& each) const noexcept {
    return {each.sole_user, each.kind, each.capacity, each.start == each.base};
  }
};

struct block_request {
  device& owner;
  std::size_t bytes;
  memory kind;
  holder held_by = holder::user;
  std::size_t alignment = allocation_alignment;
  const queue* in_order_of = nullptr;
};

struct device_pool {
  /// Four to each power of two.
  static constexpr int size_classes = 4 * 56;

  device* owner;
  pool_statistics counts;
  std::array<std::array<std::vector<block*>, size_classes>, 3> cached;
  boost::intrusive::multiset<
      block, boost::intrusive::key_of_value<offer_key>,
      boost::intrusive::member_hook<block, boost::intrusive::set_member_hook<>, &block::offer_hook>>
      deferred_on_one_queue;
  std::size_t deferred_count = 0;
};

/// Thread-safe. It calls devices with no lock held.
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
  std::optional<allocation> find(const void* pointer) const override;

  /// False if the range overlaps a known one.
  bool add_pinned_range(const allocation& range);
  allocation remove_pinned_range(const void* start) noexcept;

  pool_statistics statistics(device& owner);
  void set_limit(device& owner, std::size_t bytes);

  /// False if it freed nothing.
  bool trim(device& owner, std::size_t keep);

 private:
  heap() noexcept { install(); }

  device_pool& pool_of(device& owner);
  block* reuse(device_pool& pool, const block_request& request, int size_class,
               std::size_t capacity) noexcept;
  block* create(device_pool& pool, const block_request& request, int size_class, std::size_t capacity);
  block* give_back_locked(block& idle) noexcept;
  block*& recent_slot(const void* start) noexcept;
  block* uncache_largest(device_pool& pool, int least_class) noexcept;
  void forget(block& gone) noexcept;

  mutable spin_lock lock_;
  std::vector<std::unique_ptr<device_pool>> pools_;
  std::array<block*, 1024> recently_taken_ =
      {};  ///< By a hash of the start. It spares most frees the search.
  std::map<const void*, block*> in_address_order_;
};

}  // namespace hc::detail
