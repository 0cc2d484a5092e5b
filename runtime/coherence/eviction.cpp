#include "coherence/eviction.hpp"

#include "allocation/deferred_free.hpp"
#include "allocation/room.hpp"
#include "base/interpreter_lock.hpp"
#include "base/thread_context.hpp"
#include "coherence/fetch.hpp"

#include <algorithm>
#include <thread>

namespace hc::detail {
namespace {

/// A held-back command may be waiting for this very thread, so its memory is waited for only so long.
constexpr ticks held_back_patience = 10'000 * millisecond;

using list_key = std::pair<const device*, std::pair<int, std::uint64_t>>;

list_key key_of(const replica& copy) noexcept { return {copy.place, copy.listed_as}; }

std::pair<int, std::uint64_t> due_place(const replica& copy) noexcept {
  return {static_cast<int>(copy.owner.priority), copy.last_use};
}

ref<node> first_unfinished(const std::vector<ref<node>>& commands) {
  const auto found = std::ranges::find_if(commands, [](const ref<node>& each) { return !each->is_ready(); });
  return found != commands.end() ? *found : nullptr;
}

ref<node> unfinished_user(const replica& copy) {
  const dependency_list users = copy.state.users(copy.owner.region_of(copy.window));
  return ref<node>(users.empty() ? nullptr : &node_of(*users.front().earlier));
}

/// What is valid there and nowhere else.
region only_copies_in(const replica& victim) {
  region where = victim.state.validity().select(victim.owner.region_of(victim.window), true);
  victim.owner.for_each_replica(victim.window.hull(), [&](const replica& other) {
    if (&other != &victim) where = other.state.validity().select(where, false);
  });
  return where;
}

/// Takes one step towards freeing an idle replica. Returns the transfer to wait for, if it has queued one.
ref<node> save_or_free(record_guard& guard, replica& victim) {
  storage& data = victim.owner;
  const region unsaved = only_copies_in(victim);
  if (unsaved.is_empty()) {
    block* const memory = data.remove_replica(victim);
    guard.unlock();
    free_idle(*memory);
    return nullptr;
  }
  if (data.host.data.load() == nullptr) {
    guard.unlock();
    data.ensure_host();
    return nullptr;
  }
  // Another thread may free the victim while `fetch` has released the lock.
  const footprint window = victim.window;
  std::vector<footprint> pieces;
  for (const byte_box& each : unsaved.boxes) pieces.push_back(unsaved.space->footprint_of(each));
  if (unsaved.boxes == data.region_of(window).boxes) pieces = {window};
  for (const footprint& each : pieces) fetch(guard, data.host, each, "eviction");

  dependency_list transfers;
  data.host.state.find_dependencies(data.region_of(pieces.back()), {}, transfers);
  return ref<node>(transfers.empty() ? nullptr : &node_of(*transfers.front().earlier));
}

class eviction_list final : public evictable_memory {
 public:
  static eviction_list& instance() {
    static eviction_list& list = *new eviction_list;
    return list;
  }

  std::mutex mutex;  ///< Take it after a storage's lock.
  std::map<list_key, replica*> replicas;

 private:
  eviction_list() { install(); }

  bool evict(device& full, spared_list spared) override;

  /// Moves on to the next replica of that device which is not spared. False if there is none. `owner` stays
  /// null if its storage is dying.
  bool advance(list_key& position, spared_list spared, ref<storage>& owner) {
    const std::lock_guard guard(mutex);
    const auto entry = std::find_if(replicas.upper_bound(position), replicas.end(), [&](const auto& each) {
      return std::ranges::find(spared, each.second) == spared.end();
    });
    if (entry == replicas.end() || entry->first.first != position.first) return false;
    position = entry->first;
    if (entry->second->owner.retain_if_alive()) owner = ref<storage>::adopt(&entry->second->owner);
    return true;
  }

  /// Null if it has moved or gone.
  replica* at(const list_key& position) {
    const std::lock_guard guard(mutex);
    const auto entry = replicas.find(position);
    return entry != replicas.end() ? entry->second : nullptr;
  }
};

/// One step: it frees a replica, or writes one back, or waits for the users of one.
bool eviction_list::evict(device& full, spared_list spared) {
  if (this_thread_context.in_bookkeeping) return false;
  ref<node> running;
  ref<node> held_back;
  bool is_changing = false;
  for (list_key position = {&full, {INT_MIN, 0}};;) {
    ref<storage> data;
    if (!advance(position, spared, data)) break;
    is_changing = is_changing || !data;
    if (!data) continue;
    record_guard guard(data->lock);
    replica* const found = at(position);
    if (found == nullptr) return true;
    replica& candidate = *found;

    if (candidate.is_fixed) continue;
    const bool is_reserved = candidate.reservations.load() != 0;
    if (candidate.listed_as != due_place(candidate)) {
      list_for_eviction(candidate);
    } else if (ref<node> user = unfinished_user(candidate); !user && !is_reserved) {
      const ref<node> saving = save_or_free(guard, candidate);
      guard = {};
      return !saving || saving->wait();
    } else if (ref<node> later = is_reserved ? first_unfinished(data->held_back) : nullptr) {
      held_back = std::move(later);
    } else if (!running) {
      running = std::move(user);
      is_changing = true;
    }
  }

  if (running) return running->wait();
  if (!is_changing) return held_back && wait_unless_stuck(*held_back, held_back_patience);
  const interpreter_release others_run;
  std::this_thread::yield();
  return true;
}

}  // namespace

void note_use(replica& used) noexcept {
  static constinit std::atomic<std::uint64_t> uses = 0;
  used.last_use = uses.fetch_add(1, std::memory_order_relaxed) + 1;
}

void list_for_eviction(replica& copy) {
  eviction_list& list = eviction_list::instance();
  const std::lock_guard guard(list.mutex);
  const list_key old = key_of(copy);
  if (!list.replicas.try_emplace({copy.place, due_place(copy)}, &copy).second) return;
  copy.listed_as = due_place(copy);
  list.replicas.erase(old);
}

void unlist_for_eviction(const replica& copy) noexcept {
  eviction_list& list = eviction_list::instance();
  const std::lock_guard guard(list.mutex);
  list.replicas.erase(key_of(copy));
}

}  // namespace hc::detail
