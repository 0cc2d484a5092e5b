#include "coherence/view_uses.hpp"

#include "allocation/deferred_free.hpp"
#include "allocation/room.hpp"
#include "base/block_cache.hpp"

#include <hc/exception.hpp>

#include <algorithm>

namespace hc::detail {
namespace {

/// Guarded by the coherence lock.
std::uint64_t use_clock = 0;

replica* find_replica(const storage& data, const device* place, byte_range window, bool exactly) {
  replica* found = nullptr;
  for (const std::unique_ptr<replica>& each : data.devices) {
    if (each->place != place || !each->window().contains(window)) continue;
    if (each->is_fixed) return each.get();
    // The widest, so that data read with a halo and written without one stays in one replica.
    const bool is_widest = found == nullptr || each->window().size() > found->window().size();
    if (exactly ? each->window() == window : is_widest) found = each.get();
  }
  return found;
}

/// The lead keeps each byte as aligned as it is in the storage.
block_request request_for(device& place, byte_range window) {
  return {place, window.begin % allocation_alignment + window.size(), memory::device, holder::runtime};
}

failure_ptr lack_of_memory(const command& user) noexcept try {
  release_memory_for_failures();
  return make_failure(out_of_memory(user.description() + ": the host has no memory left to track its views"));
} catch (const std::bad_alloc&) {
  return current_failure();
}

}  // namespace

void* view_uses::operator new(std::size_t bytes) { return allocate_block(bytes); }
void view_uses::operator delete(void* memory, std::size_t bytes) noexcept { free_block(memory, bytes); }

view_uses::~view_uses() {
  if (!is_reserved_) return;
  for (const use& each : uses_) {
    if (each.is_loan && has_begun_on_checked_) each.data->lent_on_checked.store({});
    each.copy->add_users(-1);
  }
}

void view_uses::add(storage& data, std::size_t offset, const view_shape& shape, device* place,
                    use_mode mode) {
  const byte_range hull = hull_of(offset, shape);
  add(data, hull, place, mode);
  if (hull.size() == 0 || is_packed(shape)) return;
  list_runs(offset, shape, *(uses_.back().pieces = std::make_unique<run_list>()));
}

void view_uses::add(storage& data, byte_range range, device* place, use_mode mode) {
  if (range.size() != 0) uses_.push_back({ref<storage>(&data), place, mode, range});
}

void view_uses::add_or_extend(storage& data, byte_range range, device* place, use_mode mode) {
  use* const last = uses_.empty() ? nullptr : &uses_.back();
  if (last == nullptr || last->data.get() != &data || last->mode != mode || last->pieces ||
      last->hull.end != range.begin) {
    return add(data, range, place, mode);
  }
  last->hull.end = range.end;
}

void view_uses::add_loan(storage& data, device* place) {
  const auto is_same = [&](const use& each) { return each.is_loan && each.data.get() == &data; };
  if (data.bytes == 0 || std::ranges::any_of(uses_, is_same)) return;
  add(data, data.whole(), place, use_mode::read_write);
  uses_.back().is_loan = true;
}

/// Under the lock.
void view_uses::note_borrower(command& user) const {
  for (const use& each : uses_) {
    if (!each.is_loan) continue;
    std::erase_if(each.data->borrowers, [](const ref<node>& old) { return old->is_ready(); });
    each.data->borrowers.emplace_back(&user);
    if (each.place == nullptr)
      std::atomic_ref(each.data->lent).store(each.data->host_start(), std::memory_order_release);
  }
}

void view_uses::note_kernel_start() noexcept {
  has_begun_on_checked_ = true;
  for (const use& each : uses_) {
    if (each.is_loan)
      each.data->lent_on_checked.store(host_address{reinterpret_cast<std::uintptr_t>(each.copy->data)});
  }
}

/// Views that overlap must alias in the kernel, so they share one window.
byte_range view_uses::window_for(const use& first) const noexcept {
  byte_range window = first.hull;
  for (bool has_grown = true; has_grown;) {
    has_grown = false;
    for (const use& other : uses_) {
      if (other.data.get() != first.data.get() || !other.hull.overlaps(window) || window.contains(other.hull))
        continue;
      window = {std::min(window.begin, other.hull.begin), std::max(window.end, other.hull.end)};
      has_grown = true;
    }
  }
  return window;
}

/// Under the lock. Assigns all the replicas that exist, and names one that does not.
std::optional<view_uses::shortage> view_uses::assign_replicas(fit wanted) {
  std::optional<shortage> missing;
  for (use& each : uses_) {
    storage& data = *each.data;
    const bool needs_host =
        each.place == nullptr || std::ranges::any_of(data.devices, [&](const auto& other) {
          return needs_host_between(other->place, each.place);
        });
    if (needs_host && data.host.data == nullptr) missing = {&each, nullptr, data.whole()};
    each.copy = &data.host;
    if (each.place == nullptr) continue;

    const byte_range window = window_for(each);
    each.copy = find_replica(data, each.place, window, wanted == fit::tight);
    const bool takes_whole = wanted == fit::roomy && data.bytes <= each.place->info().memory_bytes / 2;
    if (each.copy == nullptr) missing = {&each, each.place, takes_whole ? data.whole() : window};
  }
  return missing;
}

/// Without the lock.
bool view_uses::supply(const shortage& missing) {
  storage& data = *missing.user->data;
  if (missing.place == nullptr) {
    data.ensure_host();
    return true;
  }
  std::vector<const void*> spared;
  for (const use& each : uses_) spared.push_back(each.copy);
  block* const memory = find_room(request_for(*missing.place, missing.window), spared);
  if (memory == nullptr) return false;

  std::unique_lock guard(coherence_mutex());
  if (find_replica(data, missing.place, missing.window, true) == nullptr) {
    std::byte* const first =
        static_cast<std::byte*>(memory->start) + missing.window.begin % allocation_alignment;
    data.add_replica(*missing.place, missing.window, first, memory).last_use = ++use_clock;
  } else {
    guard.unlock();
    free_idle(*memory);
  }
  return true;
}

/// All at once or not at all, so that two launches cannot each hold half of what both need.
void view_uses::reserve() {
  for (fit wanted = fit::roomy;;) {
    std::unique_lock guard(coherence_mutex());
    const std::optional<shortage> missing = assign_replicas(wanted);
    if (!missing) {
      for (const use& each : uses_) {
        each.copy->add_users(1);
        each.copy->last_use = ++use_clock;
      }
      is_reserved_ = true;
      return;
    }
    guard.unlock();
    if (supply(*missing)) continue;
    if (std::exchange(wanted, fit::tight) == fit::tight) {
      throw_no_room("storage of a view", request_for(*missing->place, missing->window));
    }
  }
}

std::byte* view_uses::address_of(const storage& data, byte_range hull) const noexcept {
  if (hull.size() == 0) return nullptr;
  const auto found = std::ranges::find_if(
      uses_, [&](const use& each) { return each.data.get() == &data && each.hull.contains(hull); });
  return found != uses_.end() ? found->copy->address_of(hull.begin) : nullptr;
}

void view_uses::hold(command& user) noexcept try {
  const std::lock_guard guard(coherence_mutex());
  for (const use& each : uses_) {
    std::vector<ref<node>>& held = each.data->held_back;
    if (held.size() == held.capacity())
      std::erase_if(held, [](const ref<node>& old) { return old->is_ready(); });
    held.emplace_back(&user);
  }
  note_borrower(user);
} catch (const std::bad_alloc&) {
  user.cancel_with(lack_of_memory(user));
  has_failed_ = true;
}

/// A command that fails here does nothing, so the data keeps its contents.
data_use::lifetime view_uses::bind(command& user) noexcept {
  if (has_failed_) return lifetime::until_finished;
  const std::lock_guard guard(coherence_mutex());
  try {
    note_borrower(user);
    for (const use& each : uses_) {
      if (each.data->last_queue.get() != &user.home()) each.data->last_queue = ref<queue>(&user.home());
      if (each.mode == use_mode::read || each.mode == use_mode::read_write)
        make_valid(*each.copy, each.runs(), &user);
    }
    collect_hazards(user);
    for (const hazard& each : hazards_) user.add_dependency(*each.earlier, each.carries_failure);
    hazards_.clear();
    record(user);
  } catch (const std::bad_alloc&) {
    for (const use& each : uses_) each.data->end_epoch();
    user.cancel_with(lack_of_memory(user));
  } catch (...) {
    user.cancel_with(current_failure());
  }
  return lifetime::until_finished;
}

void view_uses::collect_hazards(const command& user) {
  for (const use& each : uses_) {
    find_hazards(*each.copy, each.runs(), each.mode != use_mode::overwrite, each.mode != use_mode::read,
                 hazards_);
  }
  std::erase_if(hazards_, [&](const hazard& each) {
    return !each.carries_failure && &each.earlier->owner() == &user.owner();
  });
  if (hazards_.size() > 1) remove_duplicates(hazards_);
}

void view_uses::record(command& user) {
  for (const use& each : uses_) {
    const bool sets_contents = each.mode == use_mode::read_write || each.mode == use_mode::overwrite;
    for (const byte_range run : each.runs()) {
      each.copy->state.update(run, [&](run_state& state) {
        if (each.mode == use_mode::read) return state.add_reader(user);
        state.is_valid = state.is_valid || sets_contents;
        state.set_writer(user);
      });
    }
    if (sets_contents) invalidate_others(*each.copy, each.runs());
    each.data->end_epoch();
  }
}

completion_future submit_marker(queue& owner, std::unique_ptr<view_uses> uses) {
  uses->reserve();
  return submit(owner, {}, marker_request(), std::move(uses));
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
  const std::lock_guard guard(coherence_mutex());
  replica& fixed = *whole.uses().front().copy;
  fixed.is_fixed = true;
  return fixed;
}

}  // namespace hc::detail
