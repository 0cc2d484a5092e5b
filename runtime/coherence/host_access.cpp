#include "coherence/host_access.hpp"

#include "base/exit_state.hpp"
#include "base/thread_context.hpp"
#include "coherence/coherence.hpp"
#include "coherence/view_uses.hpp"
#include "future/access.hpp"
#include "future/wait_cycle.hpp"
#include "queue/registry.hpp"

namespace hc::detail {
namespace {

/// Waiting for these before queuing the fetch keeps it off the lanes that stand behind kernels.
hazard_list writers_of_stale(storage& data, run_span runs) {
  hazard_list writers;
  const run_list stale = select(data.host, runs, false);
  for (const std::unique_ptr<replica>& source : data.devices) {
    find_hazards(*source, select(*source, stale, true), false, false, writers);
  }
  return writers;
}

/// Lets the subscripts of all its views skip the runtime.
void note_if_all_on_host(storage& data) {
  if (data.host.state.run_count() != 1) return;
  data.has_grants = true;
  const byte_range whole = data.whole();
  data.host.state.visit(whole, [&](byte_range /*all*/, const run_state& state) {
    if (!state.is_valid || state.writer) return;
    data.grant_all(false);
    const auto is_stale = [&](const std::unique_ptr<replica>& each) {
      return select(*each, {&whole, 1}, true).empty();
    };
    if (state.readers.empty() && std::ranges::all_of(data.devices, is_stale)) {
      data.grant_all(true);
    }
  });
}

failure_ptr bring_to_source(storage& data) {
  const byte_range whole = data.whole();
  if (data.home_place == nullptr) return acquire_on_host(data, {&whole, 1}, true, "write-back");
  auto uses = std::make_unique<view_uses>();
  uses->add(data, whole, data.home_place, use_mode::read_write);
  submit_marker(*data.home, std::move(uses)).wait();
  return nullptr;
}

std::vector<ref<node>> held_back_users(const storage& data) {
  const std::lock_guard guard(coherence_mutex());
  return data.held_back;
}

void report(const storage& data, const failure_ptr& failed) noexcept {
  const std::lock_guard guard(coherence_mutex());
  (data.last_queue ? *data.last_queue : host_queue()).failures().add(failed);
}

void write_back_now(storage& data) noexcept try {
  if (const failure_ptr failed = bring_to_source(data)) report(data, failed);
} catch (...) {
  report(data, current_failure());
}

void write_back_after(const completion_future& earlier, storage& data) {
  earlier.then_always(
      [alive = ref<storage>(&data)](const completion_future& /*ended*/) { write_back_now(*alive); },
      "write-back");
}

}  // namespace

failure_ptr acquire_on_host(storage& data, run_span runs, bool writes, const char* action) {
  if (action == nullptr) action = writes ? "host write" : "host read";
  data.ensure_host();
  std::unique_lock guard(coherence_mutex());
  if (const hazard_list writers = writers_of_stale(data, runs); !writers.empty()) {
    guard.unlock();
    for (const hazard& each : writers) each.earlier->wait();
    guard.lock();
  }

  data.has_grants = true;
  hazard_list users;
  try {
    make_valid(data.host, runs, action);
  } catch (...) {
    // Copies may be in flight, and the caller may free the memory next.
    find_hazards(data.host, runs, false, writes, users);
    guard.unlock();
    for (const hazard& each : users) each.earlier->wait();
    throw;
  }
  find_hazards(data.host, runs, true, writes, users);
  for (const byte_range run : runs) {
    data.host.state.update(run, [&](run_state& state) {
      state.prune();
      state.is_valid = state.is_valid || writes;
    });
  }
  if (writes) invalidate_others(data.host, runs);
  if (users.empty()) {
    note_if_all_on_host(data);
    return nullptr;
  }
  guard.unlock();

  failure_ptr failed;
  for (const hazard& each : users) {
    each.earlier->wait();
    if (each.carries_failure && !failed) failed = each.earlier->failed();
  }
  guard.lock();
  for (const byte_range run : runs) data.host.state.update(run, [](run_state& state) { state.prune(); });
  note_if_all_on_host(data);
  return failed;
}

void write_back(storage& data) noexcept {
  if (data.bytes == 0 || has_exited() || this_thread_views.in_kernel) return;
  std::unique_lock guard(coherence_mutex());
  const bool never_left_its_source = !data.home && !data.last_queue && data.held_back.empty();
  if (never_left_its_source) return;
  guard.unlock();

  try {
    const std::vector<ref<node>> held_back = held_back_users(data);
    // The runtime's own steps cannot wait at all, and a continuation cannot wait for what stands behind it.
    const bool can_wait = !this_thread_context.in_bookkeeping;
    for (const ref<node>& user : can_wait ? wait_unless_behind_caller(held_back) : held_back) {
      if (user->is_ready()) continue;
      user->revive_handle();
      write_back_after(access::adopt(*user), data);
    }
    if (!can_wait) return write_back_after({}, data);
  } catch (...) {
    report(data, current_failure());
  }
  write_back_now(data);
}

}  // namespace hc::detail
