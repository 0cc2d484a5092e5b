#include "coherence/view_uses.hpp"

#include "coherence/fetch.hpp"
#include "coherence/held_back_warning.hpp"
#include "future/access.hpp"

#include <hc/exception.hpp>

#include <algorithm>

namespace hc::detail {
namespace {

/// Behind more unfinished writers than this, a reader leaves a marker that later readers depend on instead.
constexpr std::size_t most_direct_writers = 64;

failure_ptr lack_of_memory(const command& user) noexcept try {
  release_memory_for_failures();
  return make_failure(out_of_memory(user.description() + ": the host has no memory left to track its views"));
} catch (const std::bad_alloc&) {
  return current_failure();
}

/// Lets a vector build a region in place.
struct region_in : region {
  region_in(const storage& data, const footprint& part) : region(data.region_of(part)) {}
};

struct given_dependencies final : data_use {
  dependency_list earlier;

  bool try_bind(command& user) noexcept override {
    user.dependencies_to_bind() = std::move(earlier);
    return true;
  }
  bool is_needed_after_binding() const noexcept override { return false; }
};

/// Finds the writers of what a command on `home` reads. Without the summaries, n readers of a view that n
/// commands have written in sections would take n² dependencies.
void find_writers(const view_use& use, const region& where, queue& home, dependency_list& found) {
  replica& copy = *use.copy;
  // A writer's failure may have been delivered since, and must then fail no further reader.
  const std::uint64_t failures = node::failures_so_far();
  std::erase_if(copy.summaries, [&](const replica::writer_summary& each) {
    return each.version != copy.state.version() || each.failures != failures || each.marker->is_ready();
  });
  const auto summary = std::ranges::find_if(copy.summaries, [&](const replica::writer_summary& each) {
    return &each.marker->owner() == &home && each.bytes == use.bytes;
  });
  dependency_list writers;
  if (summary != copy.summaries.end()) {
    writers = summary->later_writers;
    writers.push_back({summary->marker, true});
    if (writers.size() > most_direct_writers) copy.summaries.erase(summary);
  } else {
    copy.state.note_waste(copy.state.find_dependencies(where, {.reads = true}, writers, &home),
                          use.data->all());
  }
  if (writers.size() <= most_direct_writers) {
    for (dependency& each : writers) found.push_back(std::move(each));
    return;
  }
  found.insert(found.end(), writers.begin(), writers.end());
  auto behind_all = std::make_unique<given_dependencies>();
  behind_all->earlier = std::move(writers);
  const completion_future marker = submit_unissued(home, marker_request(), std::move(behind_all));
  copy.summaries.push_back({ref<node>(access::node_of(marker)), use.bytes, copy.state.version(), failures});
}

/// A writer that also reads takes over the failures of those that it replaces, so a summary only needs to add
/// it.
void record_writer(const view_use& use, const region& where, node& writer) {
  replica& copy = *use.copy;
  if (use.mode != use_mode::touch) use.data->keep_only(copy, use.bytes, where);
  const std::uint64_t before = copy.state.version();
  copy.state.set_writer(where, &writer);
  for (replica::writer_summary& each : copy.summaries) {
    const bool is_inside = each.bytes.is_contiguous() && each.bytes.hull().contains(use.bytes.hull());
    if (use.mode != use_mode::read_write || each.version != before || !is_inside ||
        each.later_writers.size() > most_direct_writers)
      continue;
    each.later_writers.push_back({ref<node>(&writer), true});
    each.version = copy.state.version();
  }
}

}  // namespace

view_uses::storage_locks::storage_locks(const view_uses& all) {
  for (const view_use& each : all.uses_) locked_.push_back(each.data);
  std::ranges::sort(locked_);
  locked_.erase(std::ranges::unique(locked_).begin(), locked_.end());
  for (const storage* const each : locked_) each->lock.lock();
}

view_uses::~view_uses() {
  end_reservations();
  if (has_listed_writes_) {
    const storage_locks locked(*this);
    unlist_held_back_writes();
  }
  if (!has_begun_on_checked_) return;
  for (const view_use& each : uses_) {
    if (each.is_array_reference) each.data->address_on_checked.store({});
  }
}

view_uses::view_uses(std::span<const view_use> given)
    : uses_(given.begin(), given.end()),
      is_sorted_(true),
      has_array_references_(std::ranges::any_of(given, &view_use::is_array_reference)) {}

void view_uses::add_or_extend(storage& data, byte_range range, device* place, use_mode mode) {
  view_use* const last = uses_.empty() ? nullptr : &uses_.back();
  if (last == nullptr || last->data != &data || last->mode != mode || last->element_bytes != 0 ||
      !last->bytes.is_contiguous() || last->bytes.hull().end != range.begin) {
    return add(data, footprint(range), place, mode);
  }
  last->bytes.axes.front().count += range.size();
}

void view_uses::add_array_reference(storage& data, device* place) {
  const auto is_same = [&](const view_use& each) { return each.is_array_reference && each.data == &data; };
  if (data.bytes == 0 || std::ranges::any_of(uses_, is_same)) return;
  add(data, data.whole(), place, use_mode::read_write);
  uses_.back().kept = ref<storage>(&data);
  uses_.back().is_array_reference = has_array_references_ = true;
}

const view_use* view_uses::find(const storage& data, const footprint& bytes) const noexcept {
  const view_use* around = nullptr;
  for (const view_use& each : uses_) {
    if (each.data != &data || bytes.is_empty()) continue;
    if (each.bytes == bytes) return &each;
    if (each.bytes.hull().contains(bytes.hull())) around = &each;
  }
  return around;
}

/// Under the locks.
void view_uses::note_array_references(node& user) const {
  for (const view_use& each : uses_) {
    if (!each.is_array_reference) continue;
    std::erase_if(each.data->referring_kernels, [](const ref<node>& old) { return old->is_ready(); });
    each.data->referring_kernels.emplace_back(&user);
    if (each.place == nullptr)
      std::atomic_ref(each.data->lent).store(each.data->host_start(), std::memory_order_release);
  }
}

void view_uses::note_kernel_start() noexcept {
  has_begun_on_checked_ = true;
  for (const view_use& each : uses_) {
    if (each.is_array_reference)
      each.data->address_on_checked.store(
          host_address{reinterpret_cast<std::uintptr_t>(each.copy->data.load())});
  }
}

void view_uses::note_held_back(node& user) {
  for (view_use& each : uses_) each.kept = ref<storage>(each.data);
  const storage_locks locked(*this);
  for (const view_use& each : uses_) {
    std::vector<ref<node>>& held = each.data->held_back;
    if (held.size() == held.capacity())
      std::erase_if(held, [](const ref<node>& old) { return old->is_ready(); });
    held.emplace_back(&user);
  }
  note_array_references(user);
}

/// It ends the epochs, so that the next subscript comes to the runtime, which warns.
void view_uses::list_held_back_writes(const std::string& command) {
  const storage_locks locked(*this);
  has_listed_writes_ = true;
  for (const view_use& each : uses_) {
    if (each.mode != use_mode::read_write && each.mode != use_mode::overwrite) continue;
    each.data->held_back_writes.push_back({this, each.bytes, command});
    each.data->end_epoch();
  }
}

/// Under the locks.
void view_uses::unlist_held_back_writes() noexcept {
  has_listed_writes_ = false;
  for (const view_use& each : uses_)
    std::erase_if(each.data->held_back_writes, [&](const held_back_write& old) { return old.owner == this; });
}

/// Holds all the locks at once, so that two commands on the same views agree on which of them is first.
/// Returns false, and has changed no state, if data has to be fetched.
bool view_uses::try_bind_to(node& user, queue& home, dependency_list& found) {
  const std::size_t known = found.size();
  const storage_locks locked(*this);
  for (const view_use& each : uses_) {
    if (each.data->last_queue.get() != &home) each.data->last_queue = ref<queue>(&home);
    each.data->adapt_to(each.bytes);
    each.data->end_epoch();
  }
  small_vector<region_in, 4> parts;
  for (const view_use& each : uses_) {
    const region& where =
        each.data->is_whole(each.bytes) ? each.data->all() : parts.emplace_back(*each.data, each.bytes);
    if (each.reads() && needs_fetch(*each.copy, each.bytes, where)) return false;
  }
  const auto for_each_use = [&](const auto& step) {
    const region_in* part = parts.data();
    for (const view_use& each : uses_)
      step(each, each.data->is_whole(each.bytes) ? each.data->all() : *part++);
  };

  if (has_array_references_) note_array_references(user);
  if (has_listed_writes_) unlist_held_back_writes();
  for_each_use([&, own_order = order_key(user)](const view_use& each, const region& where) {
    if (each.mode == use_mode::read && user.source() != nullptr)
      return find_writers(each, where, home, found);
    const access_kind access = {.reads = each.mode != use_mode::overwrite,
                                .writes = each.mode != use_mode::read};
    replica_state& state = each.copy->state;
    state.note_waste(state.find_dependencies(where, access, found, own_order), each.data->all());
  });
  for_each_use([&](const view_use& each, const region& where) {
    if (each.mode == use_mode::read) return each.copy->state.add_reader(where, user);
    record_writer(each, where, user);
  });
  end_reservations();
  for (ref<node>& each : transfers_) found.push_back({std::move(each), false});
  transfers_.clear();
  remove_duplicates(found, known);
  return true;
}

void view_uses::fetch_for(copy_cause cause) {
  for (const view_use& each : uses_) {
    record_guard guard(each.data->lock);
    if (each.reads())
      detail::fetch(guard, *each.copy, each.bytes, cause, profile::is_on() ? &transfers_ : nullptr);
  }
}

void view_uses::bind_to(node& user, queue& home, copy_cause cause, dependency_list& found) try {
  while (!try_bind_to(user, home, found)) fetch_for(cause);
} catch (...) {
  end_reservations();
  throw;
}

/// Fails the command with the exception that is being handled.
void view_uses::cancel(command& user) noexcept {
  has_failed_ = true;
  end_reservations();
  try {
    throw;
  } catch (const std::bad_alloc&) {
    user.cancel_with(lack_of_memory(user));
  } catch (...) {
    user.cancel_with(current_failure());
  }
}

void view_uses::hold(command& user) noexcept try {
  note_held_back(user);
  if (user.home().accelerator().capabilities().checks_kernels) list_held_back_writes(user.description());
} catch (...) {
  cancel(user);
}

bool view_uses::try_bind(command& user) noexcept try {
  // A task that was held back itself has waited for its input, and the writer may be meant to follow it.
  if (user.activity() == profile::activity::host_task && !has_listed_writes_ &&
      user.home().accelerator().capabilities().checks_kernels) {
    for (const view_use& each : uses_) warn_of_held_back_writer(*each.data, each.bytes, "a host task");
  }
  return has_failed_ || try_bind_to(user, user.home(), user.dependencies_to_bind());
} catch (...) {
  cancel(user);
  return true;
}

void view_uses::fetch(command& user) noexcept try { fetch_for(&user); } catch (...) {
  cancel(user);
}

completion_future submit_marker(queue& owner, std::unique_ptr<view_uses> uses, const char* function) {
  command_request request = marker_request();
  request.function = function;
  request.began = profile::bookkeeping_clock::read();
  uses->reserve();
  return submit(owner, {}, request, std::move(uses));
}

}  // namespace hc::detail
