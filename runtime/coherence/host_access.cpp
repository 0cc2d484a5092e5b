#include "coherence/host_access.hpp"

#include "base/exit_state.hpp"
#include "base/thread_context.hpp"
#include "coherence/fetch.hpp"
#include "coherence/held_back_warning.hpp"
#include "coherence/view_uses.hpp"
#include "future/access.hpp"
#include "future/recorder.hpp"
#include "future/wait_cycle.hpp"
#include "queue/registry.hpp"

namespace hc::detail {
namespace {

/// The host waits for these before it queues the fetch, so that no transfer queue stands behind a kernel.
dependency_list writers_of_stale(storage& data, const footprint& part) {
  dependency_list writers;
  if (data.devices.is_empty()) return writers;
  data.adapt_to(part);
  const region stale = data.host.state.validity().select(data.region_of(part), false);
  data.devices.for_each_near(part.hull(), [&](const replica& source) {
    source.state.find_dependencies(source.state.validity().select(stale, true), {}, writers);
  });
  return writers;
}

/// Lets the subscripts of all its views skip the runtime.
void grant_if_all_on_host(storage& data) {
  const replica_state& state = data.host.state;
  data.has_grants = true;
  if (const recorder* const recording = recorder::current(); recording != nullptr && recording->uses(data))
    return;
  if (!data.held_back_writes.empty() || !state.validity().is_all(true) || !state.writers().is_all(nullptr))
    return;
  data.grant_all(false);
  bool is_only_copy = !state.may_have_readers();
  data.devices.for_each_near({0, data.bytes}, [&](const replica& each) {
    is_only_copy = is_only_copy && !each.state.validity().contains(data.all(), true);
  });
  if (is_only_copy) data.grant_all(true);
}

failure_ptr bring_to_source(storage& data) {
  if (data.home_place == nullptr) return acquire_on_host(data, data.whole(), true, "write-back");
  auto uses = std::make_unique<view_uses>();
  uses->add(data, data.whole(), data.home_place, use_mode::read_write);
  submit_marker(*data.home, std::move(uses), "write-back").wait();
  return nullptr;
}

std::vector<ref<node>> held_back_users(const storage& data) {
  const std::lock_guard guard(data.lock);
  return data.held_back;
}

void report(const storage& data, const failure_ptr& failed) noexcept {
  const std::lock_guard guard(data.lock);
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

failure_ptr acquire_on_host(storage& data, const footprint& part, bool writes, const char* action) {
  if (action == nullptr) action = writes ? "host write" : "host read";
  if (const recorder* const recording = recorder::current())
    recording->refuse_access(data, part, writes, action);
  data.ensure_host();
  replica_state& state = data.host.state;
  record_guard guard(data.lock);
  // The last view follows a write-back with another, behind the commands that are held back.
  if (!data.held_back_writes.empty() && action != std::string_view("write-back")) {
    guard.unlock();
    warn_of_held_back_writer(data, part, "the host");
    guard.lock();
  }
  if (const dependency_list writers = writers_of_stale(data, part); !writers.empty()) {
    guard.unlock();
    wait_for_each(writers);
    guard.lock();
  }

  dependency_list users;
  try {
    const region where = fetch(guard, data.host, part, action);
    state.find_dependencies(where, {.reads = true, .writes = writes}, users);
    if (writes) data.keep_only(data.host, part, where);
  } catch (...) {
    // Copies may be in flight, and the caller may free the memory next.
    state.find_dependencies(data.region_of(part), {.writes = writes}, users);
    guard.unlock();
    wait_for_each(users);
    throw;
  }
  data.has_grants = true;
  if (!users.empty()) {
    guard.unlock();
    wait_for_each(users);
    guard.lock();
  }
  state.prune(data.region_of(part));
  grant_if_all_on_host(data);
  return inherited_failure(nullptr, users);
}

void write_back(storage& data) noexcept {
  const host_task_exemption allowed;
  const recording_scope runs_now(nullptr);
  if (data.bytes == 0 || has_exited() || this_thread_views.in_kernel) return;
  record_guard guard(data.lock);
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
