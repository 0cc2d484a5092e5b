#include "coherence/replica_state.hpp"

#include "queue/command.hpp"

#include <algorithm>

namespace hc::detail {
namespace {

bool has_undelivered_failure(const node& finished) noexcept {
  return finished.has_failed() && !finished.failed()->delivered.load();
}

/// One command has often written several of the views, and counting it again would be costly.
inline void add(dependency_list& found, node& earlier, bool carries_data) {
  if (found.empty() || found.back().earlier.get() != &earlier) found.push_back({ref<node>(&earlier), false});
  found.back().carries_data = found.back().carries_data || carries_data;
}

template <class Value>
bool convert(const box_map<Value>& from, const region& whole, box_map<Value>& to, const index_space& space,
             std::size_t& budget) {
  if (from.is_uniform()) {
    to = from;
    return true;
  }
  return !from.any_of(whole, [&](const byte_box& part, const Value& value) {
    region moved = {&space};
    if (value != Value{} && !space.cover(whole.space->footprint_of(part), moved.boxes, budget)) return true;
    to.assign(moved, value);
    budget -= std::min(budget, std::max<std::size_t>(moved.boxes.size(), 1));
    return budget == 0;
  });
}

}  // namespace

std::size_t replica_state::find_dependencies(const region& where, access_kind access, dependency_list& found,
                                             const void* own_order) const {
  std::size_t finished = 0;
  writers_.visit(where, [&](const byte_box& part, const ref<node>& writer) {
    if (!writer) return;
    const bool is_finished = writer->is_ready();
    finished += is_finished ? 1 : 0;
    if (is_finished && !has_undelivered_failure(*writer)) return;
    const bool takes_data =
        access.reads && (valid_.is_all(true) || valid_.contains({where.space, {part}}, true));
    if (takes_data || (!is_finished && order_key(*writer) != own_order)) add(found, *writer, takes_data);
  });
  if (!access.writes) return finished;
  for (const reader_group& group : readers_) {
    if (order_key(*group.latest) == own_order) continue;
    group.readers.visit(where, [&](const byte_box& /*part*/, const ref<node>& reader) {
      if (reader && !reader->is_ready()) add(found, *reader, false);
      finished += reader && reader->is_ready() ? 1 : 0;
    });
  }
  return finished;
}

dependency_list replica_state::users(const region& where) const {
  dependency_list found;
  find_dependencies(where, {.writes = true}, found);
  return found;
}

node* replica_state::late_user(const index_space& space) const noexcept {
  for (const reader_group& group : readers_) {
    if (!group.latest->is_ending()) return group.latest.get();
  }
  const auto sequence_of = [](node& each) {
    const command* const queued = command::of(each);
    return queued != nullptr && queued->is_released() ? queued->in_stream.sequence : 0;
  };
  node* found = nullptr;
  writers_.visit({&space, {space.bounds()}}, [&](const byte_box& /*part*/, const ref<node>& writer) {
    if (writer && !writer->is_ending() && (found == nullptr || sequence_of(*writer) > sequence_of(*found)))
      found = writer.get();
  });
  return found;
}

void replica_state::add_reader(const region& where, node& reader) {
  const auto is_same_order = [&](const reader_group& each) {
    return order_key(*each.latest) == order_key(reader);
  };
  auto group = std::ranges::find_if(readers_, is_same_order);
  if (group == readers_.end()) {
    drop_finished_readers();
    group = readers_.insert(readers_.end(), {ref<node>(&reader)});
  }
  group->latest = ref<node>(&reader);
  group->readers.assign(where, group->latest);
}

void replica_state::set_writer(const region& where, node* writer) {
  ++version_;
  writers_.update(where, [writer](ref<node>& old) { old = ref<node>(writer); });
  if (readers_.empty()) return;
  for (reader_group& group : readers_) group.readers.assign(where, nullptr);
  std::erase_if(readers_, [](const reader_group& each) { return each.readers.is_all(nullptr); });
}

void replica_state::blame(const region& where, node* cause) {
  ++version_;
  writers_.visit(where, [&](const byte_box& part, const ref<node>& earlier) {
    if (!earlier || earlier->is_ready()) return;
    // In a group of its own, because it may be older than the latest reader of its queue.
    readers_.push_back({earlier});
    readers_.back().readers.assign({where.space, {part}}, earlier);
  });
  writers_.assign(where, ref<node>(cause));
}

void replica_state::validate(const region& where) {
  if (!valid_.contains(where, false)) return;
  ++version_;
  // The failure of a writer whose bytes went stale must not come back with them.
  writers_.update(valid_.select(where, false), [](ref<node>& writer) {
    if (writer && writer->is_ready()) writer = nullptr;
  });
  valid_.assign(where, true);
}

void replica_state::invalidate(const region& where) {
  if (!valid_.contains(where, true)) return;
  ++version_;
  valid_.assign(where, false);
  writers_.update(where, [](ref<node>& writer) {
    if (writer && writer->is_ready()) writer = nullptr;
  });
}

void replica_state::prune(const region& where) {
  writers_.update(where, [](ref<node>& writer) {
    if (writer && writer->is_ready() && !has_undelivered_failure(*writer) && !writer->has_lost_data())
      writer = nullptr;
  });
  drop_finished_readers();
  if (where.is_whole && !valid_.contains(where, false)) valid_.assign(where, true);
}

void replica_state::prune_all(const region& whole) {
  prune(whole);
  waste_ = size_when_pruned_ = 0;
  const auto count = [&](const byte_box& /*part*/, const ref<node>& /*user*/) { ++size_when_pruned_; };
  writers_.visit(whole, count);
  for (reader_group& group : readers_) {
    group.readers.update(whole, [](ref<node>& reader) {
      if (reader && reader->is_ready()) reader = nullptr;
    });
    group.readers.visit(whole, count);
  }
}

void replica_state::drop_finished_readers() noexcept {
  std::erase_if(readers_, [](const reader_group& each) { return each.latest->is_ready(); });
}

std::optional<replica_state> replica_state::converted(const region& whole, const index_space& to,
                                                      std::size_t& budget) const {
  replica_state result;
  result.version_ = version_;
  bool fits = convert(valid_, whole, result.valid_, to, budget) &&
              convert(writers_, whole, result.writers_, to, budget);
  for (const reader_group& each : readers_) {
    result.readers_.push_back({each.latest});
    fits = fits && convert(each.readers, whole, result.readers_.back().readers, to, budget);
  }
  return fits ? std::optional(std::move(result)) : std::nullopt;
}

void remove_duplicates(dependency_list& found, std::size_t kept) {
  if (found.size() - kept < 2) return;
  const std::ranges::subrange rest(found.begin() + static_cast<std::ptrdiff_t>(kept), found.end());
  const auto identity = [](const dependency& each) { return each.earlier.get(); };
  std::ranges::sort(rest, {},
                    [](const dependency& each) { return std::pair(each.earlier.get(), !each.carries_data); });
  found.erase(std::ranges::unique(rest, {}, identity).begin(), found.end());
}

void wait_for_each(const dependency_list& earlier) {
  for (const dependency& each : earlier) node_of(*each.earlier).wait();
}

}  // namespace hc::detail
