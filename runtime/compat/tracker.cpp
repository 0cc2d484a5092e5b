#include "base/fork.hpp"
#include "base/text.hpp"

#include <hc/detail/am_tracker.hpp>
#include <hc/exception.hpp>
#include <hc/memory.hpp>
#include <hc/memory_hints.hpp>
#include <hc/pinned_range.hpp>
#include <hc/pointer_info.hpp>

#include <algorithm>
#include <bit>
#include <cstdio>
#include <map>
#include <mutex>
#include <optional>
#include <span>

namespace hc {
namespace {

struct tracked {
  AmPointerInfo info;
  std::optional<pinned_range> pin;
};

/// Ranges are destroyed outside its lock, since unpinning waits.
class tracker {
 public:
  using ranges = std::map<std::uintptr_t, tracked>;

  static tracker& instance() {
    detail::refuse_if_locked_out("use of the memory tracker");
    static tracker& only = *new tracker;
    return only;
  }

  bool add(const void* start, tracked range) {
    const auto first = reinterpret_cast<std::uintptr_t>(start);
    const std::lock_guard guard(mutex_);
    const auto next = ranges_.lower_bound(first);
    if (start == nullptr || find(start) != ranges_.end() ||
        (next != ranges_.end() && next->first - first < range.info._sizeBytes))
      return false;
    range.info._allocSeqNum = ++additions_;
    return ranges_.emplace(first, std::move(range)).second;
  }

  /// Calls `use(info)` for the range that holds `inside`.
  template <class Use>
  am_status_t with(const void* inside, const Use& use) {
    const std::lock_guard guard(mutex_);
    const auto found = find(inside);
    if (found == ranges_.end()) return AM_ERROR_MISC;
    use(found->second.info);
    return AM_SUCCESS;
  }

  /// Removes the range that holds `inside`, if `is_wanted(range)`.
  template <class Test>
  ranges::node_type take(const void* inside, const Test& is_wanted) {
    const std::lock_guard guard(mutex_);
    const auto found = find(inside);
    return found != ranges_.end() && is_wanted(found->second) ? ranges_.extract(found) : ranges::node_type();
  }

  std::vector<std::pair<const void*, AmPointerInfo>> all() {
    const std::lock_guard guard(mutex_);
    std::vector<std::pair<const void*, AmPointerInfo>> listed;
    listed.reserve(ranges_.size());
    for (const auto& [start, range] : ranges_) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      listed.emplace_back(reinterpret_cast<const void*>(start), range.info);
    }
    return listed;
  }

 private:
  ranges::iterator find(const void* inside) {
    const auto position = reinterpret_cast<std::uintptr_t>(inside);
    auto found = ranges_.upper_bound(position);
    if (found == ranges_.begin()) return ranges_.end();
    --found;
    return position - found->first < found->second.info._sizeBytes ? found : ranges_.end();
  }

  std::mutex mutex_;
  ranges ranges_;
  std::uint64_t additions_ = 0;
};

am_status_t status_of(bool has_worked) { return has_worked ? AM_SUCCESS : AM_ERROR_MISC; }

/// Turns hc's errors into a status.
template <class Step>
am_status_t attempt(const Step& step) {
  try {
    return status_of(step());
  } catch (const runtime_exception&) {
    return AM_ERROR_MISC;
  }
}

void print(const void* start, const AmPointerInfo& info) {
  const std::string line =
      detail::text(start, ": ", info._sizeBytes, " bytes of ", info._isInDeviceMem ? "device" : "host",
                   " memory on ", info._acc.name(), info._isAmManaged ? ", from am_alloc" : "", "\n");
  std::fputs(line.c_str(), stderr);
}

}  // namespace

auto_voidp am_aligned_alloc(std::size_t bytes, const accelerator& owner, unsigned flags,
                            std::size_t alignment) {
  void* start = nullptr;
  if (alignment != 0 && !std::has_single_bit(alignment)) return start;
  attempt([&] {
    start = detail::allocate(bytes, 1, std::max<std::size_t>(alignment, 1),
                             flags == 0 ? memory::device : memory::pinned, &owner);
    return tracker::instance().add(
        start, {{flags == 0 ? nullptr : start, start, bytes, owner, flags == 0, true}, {}});
  });
  return start;
}

am_status_t am_free(void* memory) {
  if (memory == nullptr || detail::is_locked_out()) return AM_SUCCESS;
  const auto is_allocation = [&](const tracked& range) {
    return range.info._isAmManaged && range.info._devicePointer == memory;
  };
  if (!tracker::instance().take(memory, is_allocation)) return AM_ERROR_MISC;
  return attempt([&] {
    deallocate(memory);
    return true;
  });
}

am_status_t am_copy(void* destination, const void* source, std::size_t bytes) {
  return attempt([&] {
    std::optional<pointer_info> mover = query_pointer(destination);
    if (!mover || mover->kind != memory::device) {
      if (const std::optional<pointer_info> from = query_pointer(source)) mover = from;
    }
    (mover ? mover->owner : accelerator()).get_default_view().copy(source, destination, bytes);
    return true;
  });
}

am_status_t am_memory_host_lock(const accelerator& owner, void* memory, std::size_t bytes,
                                const accelerator* /*visible_to*/, std::size_t /*count*/) {
  return attempt([&] {
    return tracker::instance().add(memory,
                                   {{memory, memory, bytes, owner}, pinned_range(memory, bytes, owner)});
  });
}

am_status_t am_memory_host_unlock(const accelerator& /*owner*/, void* memory) {
  return status_of(
      !tracker::instance().take(memory, [](const tracked& range) { return range.pin.has_value(); }).empty());
}

am_status_t am_map_to_peers(void* memory, std::size_t count, const accelerator* peers) {
  AmPointerInfo info;
  if (peers == nullptr || am_memtracker_getinfo(&info, memory) != AM_SUCCESS) return AM_ERROR_MISC;
  return status_of(!info._isInDeviceMem ||
                   std::ranges::all_of(std::span(peers, count),
                                       [&](const accelerator& each) { return info._acc.get_is_peer(each); }));
}

am_status_t am_memtracker_getinfo(AmPointerInfo* info, const void* inside) {
  return tracker::instance().with(inside, [&](const AmPointerInfo& known) {
    if (info != nullptr) *info = known;
  });
}

am_status_t am_memtracker_update(const void* inside, int app_id, unsigned app_flags, void* app_pointer) {
  return tracker::instance().with(inside, [&](AmPointerInfo& known) {
    known._appId = app_id;
    known._appAllocationFlags = app_flags;
    known._appPtr = app_pointer;
  });
}

am_status_t am_memtracker_add(void* memory, const AmPointerInfo& info) {
  return status_of(tracker::instance().add(memory, {info, {}}));
}

am_status_t am_memtracker_remove(void* inside) {
  return status_of(!tracker::instance().take(inside, [](const tracked& /*any*/) { return true; }).empty());
}

std::size_t am_memtracker_reset(const accelerator& owner) {
  std::size_t count = 0;
  for (const auto& [start, info] : tracker::instance().all()) {
    void* const memory = const_cast<void*>(start);
    if (info._acc == owner && (am_free(memory) == AM_SUCCESS || am_memtracker_remove(memory) == AM_SUCCESS))
      ++count;
  }
  return count;
}

void am_memtracker_sizeinfo(const accelerator& owner, std::size_t* device_bytes, std::size_t* host_bytes,
                            std::size_t* user_bytes) {
  *device_bytes = *host_bytes = *user_bytes = 0;
  for (const auto& [start, info] : tracker::instance().all()) {
    if (info._acc == owner)
      *(!info._isAmManaged ? user_bytes : info._isInDeviceMem ? device_bytes : host_bytes) += info._sizeBytes;
  }
}

void am_memtracker_print(const void* inside) {
  for (const auto& [start, info] : tracker::instance().all()) {
    const std::uintptr_t offset =
        reinterpret_cast<std::uintptr_t>(inside) - reinterpret_cast<std::uintptr_t>(start);
    if (inside == nullptr || offset < info._sizeBytes) print(start, info);
  }
}

}  // namespace hc
