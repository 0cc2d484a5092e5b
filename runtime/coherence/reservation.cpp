// The part of `view_uses` that finds memory for the views.
#include "allocation/deferred_free.hpp"
#include "allocation/room.hpp"
#include "base/interpreter_lock.hpp"
#include "base/os.hpp"
#include "coherence/eviction.hpp"
#include "coherence/view_uses.hpp"
#include "transfer/copy_command.hpp"

#include <algorithm>
#include <thread>

namespace hc::detail {
namespace {

/// Views that overlap must alias in the kernel, so they share one window.
footprint dense_window(std::span<const view_use> uses, const view_use& first) {
  byte_range window = first.bytes.hull();
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (const view_use& other : uses) {
      const byte_range hull = other.bytes.hull();
      if (other.data != first.data || !hull.overlaps(window) || window.contains(hull)) continue;
      window = {std::min(window.begin, hull.begin), std::max(window.end, hull.end)};
      has_grown = true;
    }
  }
  return footprint(window);
}

/// Gives the same windows for sorted uses, which it must be asked for in their order.
class sorted_windows {
 public:
  explicit sorted_windows(std::span<const view_use> uses) noexcept : rest_(uses) {}

  footprint of(const view_use& use) noexcept {
    if (!rest_.empty() && &use >= rest_.data()) {
      rest_ = rest_.subspan(static_cast<std::size_t>(&use - rest_.data()));
      for (window_ = use.bytes.hull();
           !rest_.empty() && rest_.front().data == use.data && rest_.front().bytes.offset < window_.end;
           rest_ = rest_.subspan(1))
        window_.end = std::max(window_.end, rest_.front().bytes.hull().end);
    }
    return footprint(window_);
  }

 private:
  std::span<const view_use> rest_;  ///< Those behind the last window.
  byte_range window_ = {};
};

/// The smallest box around the view and those that overlap it. It is the dense window unless every view of
/// the storage accepts other strides, and is a box in one index space with the others.
footprint packed_window(std::span<const view_use> uses, const view_use& first) {
  std::optional<index_space> space = index_space(first.data->bytes);
  for (const view_use& each : uses) {
    if (each.data != first.data) continue;
    if (each.element_bytes == 0 || each.element_bytes != first.element_bytes ||
        each.bytes.offset % each.element_bytes != 0)
      return dense_window(uses, first);
    if (space) space = space->with_strides_of(each.bytes);
  }
  box_list boxes;
  if (!space || !space->cover(first.bytes, boxes, 1)) return dense_window(uses, first);
  for (const view_use& each : uses) {
    if (each.data == first.data && !space->cover(each.bytes, boxes, 1)) return dense_window(uses, first);
  }

  byte_box around = boxes.front();
  for (byte_box before = {}; before != around;) {
    before = around;
    for (const byte_box& other : boxes) {
      if (!space->overlap(other, around)) continue;
      for (std::size_t d = 0; d < space->rank(); ++d)
        around[d] = {std::min(around[d].begin, other[d].begin), std::max(around[d].end, other[d].end)};
    }
  }
  const footprint window = space->footprint_of(around);
  return window.is_nested() ? window : dense_window(uses, first);
}

replica* find_replica(const storage& data, const device* place, const footprint& window, bool exactly) {
  const byte_range hull = window.hull();
  replica* found = nullptr;
  data.devices.for_each_near(hull, [&](replica& each) {
    if (each.place != place || (found != nullptr && found->is_fixed)) return;
    // The widest, so that data read with a halo and written without one stays in one replica.
    const bool is_wider = !each.is_packed() && each.window.hull().contains(hull) &&
                          (found == nullptr || each.window.size() > found->window.size());
    if (each.is_fixed || (exactly ? each.window == window : is_wider)) found = &each;
  });
  return found;
}

/// The lead keeps the first byte as aligned as it is in the storage.
block_request request_for(device& place, const footprint& window) {
  return {place, window.offset % allocation_alignment + window.size(), memory::device, holder::runtime};
}

/// Memory that another thread has just allocated, or is just evicting, cannot be evicted. So a search that
/// has failed beside another is repeated.
class retry_budget {
 public:
  bool allows_another(bool is_last_resort) noexcept {
    if (is_last_resort && deadline_ == 0) deadline_ = now() + patience;
    return ++retries_ <= most_retries || now() < deadline_;
  }

 private:
  static constexpr int most_retries = 64;
  /// The system may suspend that thread for longer than those retries take.
  static constexpr ticks patience = 2'000 * millisecond;

  int retries_ = 0;
  ticks deadline_ = 0;
};

class search_for_room {
 public:
  search_for_room() noexcept = default;
  search_for_room(const search_for_room&) = delete;
  search_for_room& operator=(const search_for_room&) = delete;
  ~search_for_room() { ended_.fetch_add(1); }

  bool had_rivals() const noexcept { return begun_.load() != ended_before_ + 1; }

 private:
  static inline constinit std::atomic<std::uint64_t> begun_ = 0;
  static inline constinit std::atomic<std::uint64_t> ended_ = 0;

  const std::uint64_t ended_before_ = ended_.load();
  [[maybe_unused]] const std::uint64_t number_ = begun_.fetch_add(1);
};

bool may_pass_through_host(const view_use& use) {
  bool does = use.place == nullptr || (use.copy != nullptr && use.copy->is_packed());
  use.data->devices.for_each_near(use.bytes.hull(), [&](const replica& other) {
    does = does || needs_host_between(other.place, use.place);
  });
  return does;
}

}  // namespace

std::byte* view_use::locate(const view_shape& shape, std::int64_t* strides) const noexcept {
  for (int d = 0; copy->is_packed() && d < shape.rank; ++d) {
    if (shape.extents[d] == 1) continue;
    const std::size_t stride = static_cast<std::size_t>(shape.strides[d]) * element_bytes;
    strides[d] = static_cast<std::int64_t>(copy->stride_of(bytes.offset, stride) / element_bytes);
  }
  return copy->address_of(bytes.offset);
}

/// Under the locks. Gives a use on a device its replica, or returns the window that it lacks.
std::optional<footprint> view_uses::assign_replica(view_use& use, fit wanted, const footprint& dense) const {
  const storage& data = *use.data;
  use.copy = wanted == fit::packed ? nullptr : find_replica(data, use.place, dense, wanted == fit::tight);
  if (use.copy != nullptr) return std::nullopt;
  footprint packed = is_sorted_ ? dense : packed_window(uses(), use);
  use.copy = find_replica(data, use.place, packed, true);
  if (use.copy != nullptr) return std::nullopt;
  if (wanted == fit::packed) return packed;
  return wanted == fit::roomy && data.bytes <= use.place->info().memory_bytes / 2 ? data.whole() : dense;
}

/// Under the locks. Assigns all the replicas that exist, and names one that does not.
std::optional<view_uses::shortage> view_uses::assign_replicas(fit wanted) {
  std::optional<shortage> missing;
  small_vector<std::pair<storage*, footprint>, 4> absent;
  sorted_windows windows(uses());
  for (view_use& each : uses_) {
    storage& data = *each.data;
    each.copy = &data.host;
    const auto dense = [&] { return is_sorted_ ? windows.of(each) : dense_window(uses(), each); };
    if (const auto window = each.place != nullptr ? assign_replica(each, wanted, dense()) : std::nullopt) {
      missing = {&data, each.place, *window};
      const std::pair lacking(&data, *window);
      auto known = is_sorted_ && !absent.empty() ? absent.end() - 1 : absent.begin();
      if (std::find(known, absent.end(), lacking) == absent.end()) absent.push_back(lacking);
    }
    if (data.host.data.load() == nullptr && may_pass_through_host(each))
      missing = {&data, nullptr, data.whole()};
  }
  if (!missing || missing->place == nullptr) return missing;
  std::size_t bytes = 0;
  for (const auto& [data, window] : absent) bytes += window.size();
  missing->is_hopeless = wanted != fit::packed && bytes > missing->place->info().memory_bytes;
  return missing;
}

/// Without the locks.
bool view_uses::supply(const shortage& missing) {
  storage& data = *missing.data;
  if (missing.place == nullptr) {
    data.ensure_host();
    return true;
  }
  std::vector<const void*> spared;
  for (const view_use& each : uses_) spared.push_back(each.copy);
  block* const memory = find_room(request_for(*missing.place, missing.window), spared);
  if (memory == nullptr) return false;

  record_guard guard(data.lock);
  if (find_replica(data, missing.place, missing.window, true) == nullptr) {
    std::byte* const first =
        static_cast<std::byte*>(memory->start) + missing.window.offset % allocation_alignment;
    data.add_replica(*missing.place, missing.window, first, memory);
  } else {
    guard.unlock();
    free_idle(*memory);
  }
  return true;
}

/// All at once or not at all, so that two launches cannot each hold half of what both need.
void view_uses::reserve() {
  if (std::ranges::all_of(uses_, [](const view_use& each) { return each.place == nullptr; })) {
    for (view_use& each : uses_) {
      each.data->ensure_host();
      each.copy = &each.data->host;
    }
    return;
  }
  retry_budget retries;
  for (fit wanted = fit::roomy;;) {
    std::optional<storage_locks> locked(std::in_place, *this);
    const std::optional<shortage> missing = assign_replicas(wanted);
    if (!missing) {
      for (const view_use& each : uses_) {
        each.copy->reservations.fetch_add(1);
        note_use(*each.copy);
      }
      is_reserved_ = true;
      return;
    }
    locked.reset();
    if (!missing->is_hopeless) {
      const search_for_room search;
      if (supply(*missing)) continue;
      if (search.had_rivals() && retries.allows_another(wanted == fit::packed)) {
        const interpreter_release others_run;
        std::this_thread::yield();
        continue;
      }
    }
    if (wanted == fit::packed)
      throw_no_room("storage of a view", request_for(*missing->place, missing->window));
    wanted = wanted == fit::roomy ? fit::tight : fit::packed;
  }
}

void view_uses::end_reservations() noexcept {
  if (!std::exchange(is_reserved_, false)) return;
  for (const view_use& each : uses_) each.copy->reservations.fetch_sub(1);
}

void allocate_at_home(storage& data) {
  view_uses whole;
  whole.add(data, data.whole(), data.home_place, use_mode::touch);
  whole.reserve();
}

replica& fix_replica(storage& data, device& place) {
  view_uses whole;
  whole.add(data, data.whole(), &place, use_mode::touch);
  whole.reserve();
  const std::lock_guard guard(data.lock);
  replica& fixed = *whole.uses().front().copy;
  fixed.is_fixed = true;
  return fixed;
}

}  // namespace hc::detail
