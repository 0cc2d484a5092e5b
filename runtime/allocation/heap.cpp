#include "allocation/heap.hpp"

#include <algorithm>
#include <bit>
#include <mutex>

namespace hc::detail {
namespace {

struct size_class {
  int number;
  std::size_t capacity;
};

/// Wastes at most a fifth of a block.
size_class class_for(std::size_t bytes) {
  const std::size_t last = std::max(bytes, allocation_alignment) - 1;
  const int shift = static_cast<int>(std::bit_width(last)) - 3;
  const std::size_t quarters = (last >> shift) + 1;
  return {4 * (shift - 5) + static_cast<int>(quarters) - 8, quarters << shift};
}

void count_use(pool_statistics& counts, std::size_t capacity) {
  counts.bytes_in_use += capacity;
  counts.peak_bytes_in_use = std::max(counts.peak_bytes_in_use, counts.bytes_in_use);
}

std::vector<block*>& bin_of(device_pool& pool, memory kind, int size_class) {
  return pool.cached[static_cast<std::size_t>(kind)][static_cast<std::size_t>(size_class)];
}

/// False if the list is full and cannot grow.
bool has_room_for_one(std::vector<block*>& list) noexcept try {
  if (list.size() == list.capacity()) list.reserve(2 * list.size() + 1);
  return true;
} catch (const std::bad_alloc&) {
  return false;
}

}  // namespace

const char* name_of(memory kind) noexcept {
  return kind == memory::shared ? "shared" : kind == memory::device ? "device" : "pinned";
}

block*& heap::recent_slot(const void* start) noexcept {
  return recently_taken_[reinterpret_cast<std::uintptr_t>(start) * 0x9E3779B97F4A7C15U >> 54];
}

device_pool& heap::pool_of(device& owner) {
  for (const std::unique_ptr<device_pool>& pool : pools_) {
    if (pool->owner == &owner) return *pool;
  }
  device_pool& created = *pools_.emplace_back(std::make_unique<device_pool>());
  created.owner = &owner;
  created.counts.limit = owner.capabilities().pool_limit;
  return created;
}

__attribute__((flatten)) block* heap::take(const block_request& request) {
  const bool is_over_aligned = request.alignment > allocation_alignment;
  const std::size_t exact = request.bytes + (is_over_aligned ? request.alignment : 0);
  const auto [number, rounded] = class_for(request.bytes);

  std::unique_lock guard(lock_);
  device_pool& pool = pool_of(request.owner);
  const bool is_cacheable = !is_over_aligned && rounded <= pool.counts.limit;
  if (block* const reused = is_over_aligned ? nullptr
                                            : reuse(pool, request, is_cacheable ? number : -1,
                                                    is_cacheable ? rounded : exact)) {
    return reused;
  }
  guard.unlock();

  block* created = is_cacheable ? create(pool, request, number, rounded) : create(pool, request, -1, exact);
  if (created == nullptr && (trim(request.owner, 0) || is_cacheable))
    created = create(pool, request, -1, exact);
  return created;
}

block* heap::reuse(device_pool& pool, const block_request& request, int size_class,
                   std::size_t capacity) noexcept {
  block* found = nullptr;
  if (size_class >= 0 && !bin_of(pool, request.kind, size_class).empty()) {
    std::vector<block*>& bin = bin_of(pool, request.kind, size_class);
    found = bin.back();
    bin.pop_back();
    pool.counts.bytes_cached -= capacity;
    count_use(pool.counts, capacity);
  } else if (request.in_order_of != nullptr) {
    const auto fits =
        pool.deferred_on_one_queue.find(offer_key::type(request.in_order_of, request.kind, capacity, true));
    if (fits == pool.deferred_on_one_queue.end()) return nullptr;
    found = &*fits;
    pool.deferred_on_one_queue.erase(fits);
    --pool.deferred_count;
    *std::exchange(found->is_taken_back, nullptr) = true;
  } else {
    return nullptr;
  }
  ++pool.counts.hits;
  recent_slot(found->start) = found;
  found->bytes = request.bytes;
  found->held_by = request.held_by;
  found->allocated = {};
  return found;
}

__attribute__((noinline)) block* heap::create(device_pool& pool, const block_request& request, int size_class,
                                              std::size_t capacity) {
  void* const base = request.owner.allocate(capacity, request.kind);
  if (base == nullptr) return nullptr;
  void* start = base;
  std::size_t room = capacity;
  std::align(request.alignment, request.bytes, start, room);
  auto* const created = new block{{start, request.bytes, request.kind, &request.owner},
                                  base,
                                  capacity,
                                  size_class,
                                  request.held_by,
                                  &pool};

  const std::lock_guard guard(lock_);
  in_address_order_.emplace(start, created);
  recent_slot(start) = created;
  ++pool.counts.misses;
  count_use(pool.counts, capacity);
  return created;
}

__attribute__((noinline)) void heap::forget(block& gone) noexcept {
  if (recent_slot(gone.start) == &gone) recent_slot(gone.start) = nullptr;
  in_address_order_.erase(gone.start);
}

/// Null if none of at least that class is cached.
__attribute__((noinline)) block* heap::uncache_largest(device_pool& pool, int least_class) noexcept {
  for (int number = device_pool::size_classes - 1; number >= least_class; --number) {
    for (const memory kind : {memory::shared, memory::device, memory::pinned}) {
      std::vector<block*>& bin = bin_of(pool, kind, number);
      if (bin.empty()) continue;
      block* const largest = bin.back();
      bin.pop_back();
      pool.counts.bytes_cached -= largest->capacity;
      forget(*largest);
      return largest;
    }
  }
  return nullptr;
}

block* heap::give_back_locked(block& idle) noexcept {
  pool_statistics& counts = idle.pool->counts;
  counts.bytes_in_use -= idle.capacity;
  block* surplus = nullptr;
  if (idle.size_class >= 0 && !has_room_for_one(bin_of(*idle.pool, idle.kind, idle.size_class)))
    idle.size_class = -1;
  if (idle.size_class < 0 || counts.bytes_cached + idle.capacity > counts.limit) {
    // A larger block gives way, or a full cache of old ones would turn away all that is in use now.
    surplus = idle.size_class >= 0 && idle.capacity <= counts.limit
                  ? uncache_largest(*idle.pool, idle.size_class + 1)
                  : nullptr;
    if (surplus == nullptr) {
      forget(idle);
      return &idle;
    }
  }
  idle.held_by = holder::cache;
  counts.bytes_cached += idle.capacity;
  bin_of(*idle.pool, idle.kind, idle.size_class).push_back(&idle);
  return surplus;
}

block* heap::give_back(block& idle) noexcept {
  const std::lock_guard guard(lock_);
  return give_back_locked(idle);
}

void heap::free(block& uncached) noexcept {
  uncached.owner->free(uncached.base, uncached.capacity, uncached.kind);
  delete &uncached;
}

__attribute__((flatten)) bool heap::drop(const void* start, bool is_idle, block*& left) noexcept {
  const std::lock_guard guard(lock_);
  block* found = recent_slot(start);
  if (found == nullptr || found->start != start) {
    const auto entry = in_address_order_.find(start);
    found = entry != in_address_order_.end() ? entry->second : nullptr;
  }
  if (found == nullptr || found->held_by != holder::user) return false;
  left = found;
  if (is_idle) {
    left = give_back_locked(*left);
  } else {
    left->held_by = holder::deferred_free;
    ++left->pool->deferred_count;
  }
  return true;
}

void heap::begin_deferral(block& dropped) noexcept {
  const std::lock_guard guard(lock_);
  dropped.held_by = holder::deferred_free;
  ++dropped.pool->deferred_count;
}

void heap::offer_to(const queue& sole_user, block& dropped, bool& is_taken_back) noexcept {
  const std::lock_guard guard(lock_);
  dropped.sole_user = &sole_user;
  dropped.pool->deferred_on_one_queue.insert(dropped);
  dropped.is_taken_back = &is_taken_back;
}

block* heap::end_deferral(block& dropped, const bool& is_taken_back) noexcept {
  const std::lock_guard guard(lock_);
  if (is_taken_back) return nullptr;
  if (std::exchange(dropped.is_taken_back, nullptr) != nullptr)
    dropped.pool->deferred_on_one_queue.erase(dropped.pool->deferred_on_one_queue.iterator_to(dropped));
  block* const uncached = give_back_locked(dropped);
  if (uncached == nullptr) --dropped.pool->deferred_count;
  return uncached;
}

void heap::free_deferred(block& uncached) noexcept {
  device_pool& pool = *uncached.pool;
  free(uncached);
  const std::lock_guard guard(lock_);
  --pool.deferred_count;
}

bool heap::has_deferred(device& owner) {
  const std::lock_guard guard(lock_);
  return pool_of(owner).deferred_count != 0;
}

std::optional<allocation> heap::find(const void* pointer) const {
  const std::lock_guard guard(lock_);
  // The second try is for the end of an allocation at which an unused block starts.
  auto after = in_address_order_.upper_bound(pointer);
  for (int tries = 0; tries < 2 && after != in_address_order_.begin(); ++tries) {
    const block& before = *(--after)->second;
    const bool is_in_use = before.held_by != holder::cache && before.held_by != holder::deferred_free;
    if (is_in_use && before.offset_of(pointer) <= before.bytes) return static_cast<const allocation&>(before);
  }
  return std::nullopt;
}

bool heap::add_pinned_range(const allocation& range) {
  const std::lock_guard guard(lock_);
  const auto after = in_address_order_.upper_bound(range.start);
  if (after != in_address_order_.end() && range.offset_of(after->first) < range.bytes) return false;
  if (after != in_address_order_.begin()) {
    const block& before = *std::prev(after)->second;
    if (before.offset_of(range.start) < before.bytes) return false;
  }
  in_address_order_.emplace(range.start,
                            new block{range, range.start, range.bytes, -1, holder::pinned_range, nullptr});
  return true;
}

allocation heap::remove_pinned_range(const void* start) noexcept {
  const std::lock_guard guard(lock_);
  const std::unique_ptr<block> removed(in_address_order_.extract(start).mapped());
  return static_cast<const allocation&>(*removed);
}

pool_statistics heap::statistics(device& owner) {
  const std::lock_guard guard(lock_);
  return pool_of(owner).counts;
}

void heap::set_limit(device& owner, std::size_t bytes) {
  {
    const std::lock_guard guard(lock_);
    pool_of(owner).counts.limit = bytes;
  }
  trim(owner, bytes);
}

/// The largest blocks go first.
__attribute__((noinline)) bool heap::trim(device& owner, std::size_t keep) {
  std::vector<block*> surplus;
  {
    const std::lock_guard guard(lock_);
    device_pool& pool = pool_of(owner);
    while (pool.counts.bytes_cached > keep) surplus.push_back(uncache_largest(pool, 0));
  }
  for (block* const each : surplus) free(*each);
  return !surplus.empty();
}

}  // namespace hc::detail
