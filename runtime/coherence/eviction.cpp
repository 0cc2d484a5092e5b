#include "coherence/eviction.hpp"

#include "allocation/deferred_free.hpp"
#include "base/thread_context.hpp"
#include "coherence/coherence.hpp"

#include <algorithm>
#include <thread>
#include <tuple>

namespace hc::detail {
namespace {

/// A held-back command may be waiting for this very thread, so its memory is waited for only so long.
constexpr ticks held_back_patience = 10'000 * millisecond;

ref<node> first_unfinished(const std::vector<ref<node>>& commands) {
  const auto found = std::ranges::find_if(commands, [](const ref<node>& each) { return !each->is_ready(); });
  return found != commands.end() ? *found : nullptr;
}

replica* choose_victim(const device& full, std::span<const void* const> spared) {
  const auto reluctance = [](const replica* each) {
    const bool is_busy = each->users.load() != 0;
    return std::tuple(is_busy && first_unfinished(each->owner.held_back), is_busy, each->owner.priority,
                      each->last_use);
  };
  replica* victim = nullptr;
  for (replica* const each : device_replicas()) {
    if (each->place != &full || each->is_fixed || std::ranges::find(spared, each) != spared.end()) continue;
    if (victim == nullptr || reluctance(each) < reluctance(victim)) victim = each;
  }
  return victim;
}

ref<node> unfinished_user(const replica& busy) {
  const byte_range window = busy.window();
  hazard_list users;
  find_hazards(busy, {&window, 1}, false, true, users);
  return users.empty() ? nullptr : users.front().earlier;
}

/// What is valid there and nowhere else.
run_list only_copies_in(const replica& victim) {
  const byte_range window = victim.window();
  run_list runs = select(victim, {&window, 1}, true);
  victim.owner.for_each_replica([&](const replica& other) {
    if (&other != &victim) runs = select(other, runs, false);
  });
  return runs;
}

}  // namespace

bool evict_one(device& full, std::span<const void* const> spared) {
  if (this_thread_context.in_bookkeeping) return false;
  ref<storage> data;
  std::unique_lock guard(coherence_mutex());
  replica* const victim = choose_victim(full, spared);
  if (victim == nullptr) return false;

  ref<node> running;
  ref<node> held_back;
  if (victim->owner.retain_if_alive()) data = ref<storage>::adopt(&victim->owner);
  if (!data) {
    // It is dying, and frees the replica by itself.
  } else if (victim->users.load() != 0) {
    running = unfinished_user(*victim);
    held_back = first_unfinished(data->held_back);
  } else if (const run_list unsaved = only_copies_in(*victim); unsaved.empty()) {
    block* const memory = data->remove_replica(*victim);
    guard.unlock();
    free_idle(*memory);
    return true;
  } else if (data->host.data != nullptr) {
    make_valid(data->host, unsaved, "eviction");
    running = unfinished_user(*victim);
  } else {
    guard.unlock();
    data->ensure_host();
    return true;
  }
  guard.unlock();

  if (running) {
    running->wait();
  } else if (held_back) {
    return wait_unless_stuck(*held_back, held_back_patience);
  } else {
    std::this_thread::yield();
  }
  return true;
}

}  // namespace hc::detail
