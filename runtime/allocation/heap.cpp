#include "allocation/heap.hpp"

#include "allocation/device_pool.hpp"
#include "allocation/thread_cache.hpp"
#include "base/fork.hpp"
#include "base/thread_end.hpp"

#include <memory>
#include <mutex>
#include <utility>

namespace hc::detail {
namespace {

/// @{ These need the heap's lock and that of the block's home.

void leave_home(block& used) noexcept {
  if (used.home != nullptr) used.home->remove(used);
}

/// False if it has no home, or has had to leave it.
bool return_home(block& idle) noexcept {
  if (idle.home != nullptr && idle.home->keep(idle)) return true;
  leave_home(idle);
  return false;
}

void defer(block& dropped) noexcept {
  leave_home(dropped);
  dropped.held_by = holder::deferred_free;
  ++dropped.pool->deferred_count;
}
/// @}

/// Before the peak rises, the calling thread reports what it has freed, so that one thread's peak is exact.
void count_use(device_pool& pool, std::size_t capacity) noexcept {
  if (pool.counts.bytes_in_use + capacity > pool.counts.peak_bytes_in_use) {
    if (thread_cache* const own = thread_cache::find_own(*pool.owner)) own->report();
  }
  pool.count_use(capacity);
}

}  // namespace

block*& heap::recent_slot(const void* start) noexcept {
  return recently_taken_[reinterpret_cast<std::uintptr_t>(start) * 0x9E3779B97F4A7C15U >> 54];
}

device_pool& heap::pool_of(device& owner) {
  for (device_pool* const pool : pools_) {
    if (pool->owner == &owner) return *pool;
  }
  auto created = std::make_unique<device_pool>();
  created->owner = &owner;
  created->counts.limit = owner.capabilities().pool_limit;
  pools_.push_back(created.get());
  return *created.release();
}

/// Null if the calling thread cannot have one.
__attribute__((noinline)) thread_cache* heap::own_cache(device_pool& pool) noexcept {
  if (thread_cache* const own = thread_cache::find_own(*pool.owner)) return own;
  return call_at_thread_end<close_own_caches>() ? thread_cache::open_own(pool) : nullptr;
}

void heap::close_own_caches() noexcept {
  if (is_locked_out()) return;
  const std::lock_guard guard(instance().lock_);
  thread_cache::close_own();
}

block* heap::take(const block_request& request) {
  block* const own = thread_cache::try_take(request);
  return own != nullptr ? own : take_from_pool(request);
}

__attribute__((flatten, noinline)) block* heap::take_from_pool(const block_request& request) {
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
  if (thread_cache* const own =
          thread_cache::serves(request) ? thread_cache::find_own(request.owner) : nullptr) {
    if (block* const kept = own->take_reported(request)) return kept;
  }
  block* found = size_class >= 0 ? pool.uncache(request.kind, size_class) : nullptr;
  if (found != nullptr) {
    count_use(pool, capacity);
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
  hand_out(*found, request);
  note_taken(*found);
  return found;
}

/// Lets the block's free find it quickly.
void heap::note_taken(block& taken) noexcept {
  recent_slot(taken.start) = &taken;
  if (taken.size_class < 0 || taken.capacity > thread_cache::largest_block) return;
  if (thread_cache* const own = own_cache(*taken.pool)) own->adopt(taken);
}

__attribute__((noinline)) block* heap::create(device_pool& pool, const block_request& request, int size_class,
                                              std::size_t capacity) {
  void* const base = request.held_by == holder::user ? request.owner.allocate_for_user(capacity, request.kind)
                                                     : request.owner.allocate(capacity, request.kind);
  if (base == nullptr) return nullptr;
  void* start = base;
  std::size_t room = capacity;
  std::align(request.alignment, request.bytes, start, room);
  request.owner.place(start, request.bytes);
  auto* const created = new block{{start, request.bytes, request.kind, &request.owner},
                                  base,
                                  capacity,
                                  size_class,
                                  request.held_by,
                                  &pool};

  const std::lock_guard guard(lock_);
  in_address_order_.emplace(start, created);
  note_taken(*created);
  ++pool.counts.misses;
  count_use(pool, capacity);
  return created;
}

__attribute__((noinline)) void heap::forget(block& gone) noexcept {
  if (recent_slot(gone.start) == &gone) recent_slot(gone.start) = nullptr;
  in_address_order_.erase(gone.start);
}

/// Null if none of at least that class is cached.
__attribute__((noinline)) block* heap::uncache_largest(device_pool& pool, int least_class) noexcept {
  for (int number = decltype(pool.cached)::classes - 1; number >= least_class; --number) {
    for (const memory kind : memory_kinds) {
      block* const largest = pool.uncache(kind, number);
      if (largest == nullptr) continue;
      forget(*largest);
      return largest;
    }
  }
  return nullptr;
}

/// For a block with no home. The caller holds the heap's lock, and no cache's.
block* heap::give_back_to_pool(block& idle) noexcept {
  device_pool& pool = *idle.pool;
  pool.counts.bytes_in_use -= idle.capacity;
  const auto fits_beside = [&](std::size_t reserved) {
    return idle.size_class >= 0 && pool.counts.bytes_cached + reserved + idle.capacity <= pool.counts.limit;
  };
  // The threads may not be using all that they have reserved.
  if (!fits_beside(pool.bytes_reserved) && fits_beside(0)) thread_cache::flush_all(pool);
  block* surplus = nullptr;
  if (!fits_beside(pool.bytes_reserved)) {
    // A larger block gives way, or a full cache of old ones would turn away all that is in use now.
    surplus = idle.size_class >= 0 && idle.capacity <= pool.counts.limit
                  ? uncache_largest(pool, idle.size_class + 1)
                  : nullptr;
    if (surplus == nullptr) {
      forget(idle);
      return &idle;
    }
  }
  pool.cache(idle);
  return surplus;
}

block* heap::give_back(block& idle) noexcept {
  if (thread_cache::try_give_back(idle)) return nullptr;
  const std::lock_guard guard(lock_);
  if (const auto home_guard = thread_cache::lock_home(idle); return_home(idle)) return nullptr;
  return give_back_to_pool(idle);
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
  if (found == nullptr) return false;
  {
    const auto home_guard = thread_cache::lock_home(*found);
    if (found->held_by != holder::user) return false;
    if (!is_idle) defer(*found);
    left = is_idle && return_home(*found) ? nullptr : found;
  }
  if (is_idle && left != nullptr) left = give_back_to_pool(*left);
  return true;
}

void heap::begin_deferral(block& dropped) noexcept {
  const std::lock_guard guard(lock_);
  const auto home_guard = thread_cache::lock_home(dropped);
  defer(dropped);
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
  block* const uncached = give_back_to_pool(dropped);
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

std::optional<allocation> heap::search(const void* pointer, bool counts_deferred) const {
  const std::lock_guard guard(lock_);
  // The second try is for the end of an allocation at which an unused block starts.
  auto after = in_address_order_.upper_bound(pointer);
  for (int tries = 0; tries < 2 && after != in_address_order_.begin(); ++tries) {
    const block& before = *(--after)->second;
    if (before.offset_of(pointer) > before.capacity) continue;
    const auto home_guard = thread_cache::lock_home(before);
    const bool is_in_use =
        before.held_by != holder::cache && (counts_deferred || before.held_by != holder::deferred_free);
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
    const auto home_guard = thread_cache::lock_home(before);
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
  return thread_cache::statistics(pool_of(owner));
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
    if (pool.counts.bytes_cached + pool.bytes_reserved > keep) thread_cache::flush_all(pool);
    while (pool.counts.bytes_cached > keep) surplus.push_back(uncache_largest(pool, 0));
  }
  for (block* const each : surplus) free(*each);
  return !surplus.empty();
}

}  // namespace hc::detail
