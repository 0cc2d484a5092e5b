#include "coherence/storage.hpp"

#include "allocation/deferred_free.hpp"
#include "allocation/room.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "coherence/eviction.hpp"

#include <hc/exception.hpp>

#include <algorithm>

namespace hc::detail {
namespace {

/// A view that takes no more boxes than this fits its index space.
constexpr std::size_t few_boxes = 2 * most_dimensions;

}  // namespace

void locked_record::start_new_epoch() noexcept {
  static constinit std::atomic<std::uint64_t> last_epoch = 0;
  const std::uint64_t even = last_epoch.fetch_add(2, std::memory_order_relaxed) + 2;
  std::atomic_ref(epoch).store(view_epoch{even + (are_host_subscripts_checked() ? 1 : 0)},
                               std::memory_order_relaxed);
  for (host_address& each : granted) std::atomic_ref(each).store({}, std::memory_order_relaxed);
}

storage& storage::of(const view_link& link, const char* operation) {
  refuse_inside_kernel(operation);
  if (!link.is_tracked())
    throw runtime_exception(text(
        operation, " of a moved-from array, of a default-constructed view, or of a view made in a kernel"));
  return of(link.record);
}

region storage::region_of(const footprint& part) const {
  region where = {.space = &space_, .is_whole = is_whole(part)};
  if (space_.rank() == 1 && part.is_contiguous() && !part.is_empty()) {
    where.boxes.emplace_back().front() = {part.offset, part.offset + part.axes.front().count};
  } else {
    space_.cover(part, where.boxes);
  }
  return where;
}

bool storage::may_overlap(const footprint& a, const footprint& b) {
  if (!a.hull().overlaps(b.hull())) return false;
  if (a == b || (a.is_contiguous() && b.is_contiguous())) return true;
  const std::lock_guard guard(lock);
  adapt_to(a);
  adapt_to(b);
  return region_of(a).may_overlap(region_of(b));
}

/// Tries each choice with a growing budget, so that the search costs about as much as the best of them.
void storage::choose_space(const footprint& part) {
  const bool has_strides = space_.has_strides_of(part);
  const auto try_others = [&](std::size_t budget) {
    for_each_replica({0, bytes}, [&](replica& each) { each.state.note_waste(budget, all_); });
    return (!has_strides && try_space(space_.with_strides_of(part), part, budget)) ||
           try_space(index_space(bytes).with_strides_of(part), part, budget);
  };
  box_list boxes;
  for (std::size_t budget = has_strides ? few_boxes : 1; !space_.cover(part, boxes, budget);
       budget *= 8, boxes.clear()) {
    if (try_others(32 * budget)) return;
  }
  if (has_strides && boxes.size() <= few_boxes) return;
  // Many accesses that each fit badly can pay for a conversion that none of them could.
  const std::size_t before =
      std::exchange(surplus_boxes_, surplus_boxes_ + std::max<std::size_t>(boxes.size(), 1) - 1);
  if (std::bit_width(surplus_boxes_) != std::bit_width(before)) try_others(surplus_boxes_);
}

bool storage::try_space(const std::optional<index_space>& other, const footprint& part, std::size_t budget) {
  if (box_list boxes; !other || !other->cover(part, boxes, std::min(budget, few_boxes))) return false;
  region all = {.space = &space_, .is_whole = true};
  other->cover(whole(), all.boxes);
  std::vector<std::pair<replica*, std::optional<replica_state>>> states;
  for_each_replica({0, bytes}, [&](replica& each) {
    if (states.empty() || states.back().second)
      states.emplace_back(&each, each.state.converted(all_, *other, budget));
  });
  if (!states.back().second) return false;
  for (auto& [each, state] : states) each->state = std::move(state).value_or(replica_state());
  space_ = *other;
  all_ = std::move(all);
  surplus_boxes_ = 0;
  return true;
}

void storage::revoke_grants() noexcept {
  has_grants = false;
  start_new_epoch();
  for (locked_record* const each : followers) {
    const std::lock_guard guard(each->lock);
    each->start_new_epoch();
  }
}

void storage::grant_all(bool writes) noexcept {
  std::atomic_ref(granted[writes ? 1 : 0]).store(host_start(), std::memory_order_release);
}

replica& storage::add_replica(device& place, const footprint& window, std::byte* data, block* memory) {
  replica& added = devices.add(std::make_unique<replica>(*this, &place, window));
  added.data = data;
  added.memory = memory;
  note_use(added);
  list_for_eviction(added);
  return added;
}

block* storage::remove_replica(replica& idle) noexcept {
  block* const memory = idle.memory;
  unlist_for_eviction(idle);
  devices.erase(idle);
  return memory;
}

void storage::allocate_host() {
  if (bytes == 0) return;
  record_guard guard(lock);
  // Pinned where that speeds up the copies that are sure to come.
  device* owner = pinned_for != nullptr ? pinned_for : !devices.is_empty() ? devices.front().place : nullptr;
  if (owner == nullptr && home && home->accelerator().capabilities().is_part_of_another)
    owner = &home->accelerator();
  guard.unlock();

  block* memory = &host_block("storage of a view", owner, bytes);

  guard.lock();
  if (host.data.load() == nullptr) {
    host.data = static_cast<std::byte*>(memory->start);
    host.memory = std::exchange(memory, nullptr);
  }
  guard.unlock();
  if (memory != nullptr) free_idle(*memory);
}

/// Commands hold no count, which saves each of them traffic between two cores. So the storage takes one
/// itself until they have ended. Whatever uses a replica is in its state, or comes before something that is.
void storage::dispose() noexcept {
  for (;;) {
    node* user = nullptr;
    for_each_replica({0, bytes}, [&](const replica& each) {
      if (user == nullptr) user = each.state.late_user(space_);
    });
    if (user == nullptr) return delete this;
    const ref<node> alive(user);
    retain();
    if (user->listen_before_ready(*this) || !release_without_disposing()) return;
  }
}

storage::~storage() {
  for_each_replica({0, bytes}, [](const replica& each) {
    if (each.memory == nullptr) return;
    if (!each.is_fixed) return free_idle(*each.memory);
    // The user has its address, and may have given that to any command.
    heap::instance().begin_deferral(*each.memory);
    free_after_pending_work(*each.memory);
  });
  // Only now, so that an eviction waits for that memory.
  devices.for_each_near({0, bytes}, unlist_for_eviction);
}

}  // namespace hc::detail
