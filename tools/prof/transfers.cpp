#include "analysis.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <tuple>

namespace hc::prof {
namespace {

constexpr std::uint64_t least_round_trips = 2;

/// Counts the times that data went to a device after coming to the host.
struct trip_counter {
  std::uint64_t trips = 0;
  bool has_come_back = false;

  void add(direction way) {
    if (way == direction::to_device && has_come_back) ++trips;
    if (way == direction::to_device || way == direction::to_host) has_come_back = way == direction::to_host;
  }
};

struct view_history {
  trip_counter counter;
  double uploaded = 0;
  bool was_taken_away = false;

  /// A view that passes through in sections also changes direction, but no byte of it goes up twice.
  bool bounces(const view& data) const {
    return counter.trips >= least_round_trips &&
           (was_taken_away || uploaded > static_cast<double>(data.bytes));
  }
};

void make_groups(const timeline& run, const std::vector<std::string>& labels, transfers& found) {
  std::map<std::tuple<std::string_view, direction, index, index, std::string>, index> known;
  std::vector<copy_group> groups;
  for (const implicit_copy& copy : run.implicit_copies) {
    const event& work = run.events[copy.event];
    const std::string place = run.place_of(work.site);
    const auto [entry, is_new] = known.try_emplace(
        {labels[copy.view], copy.way, copy.cause, work.call, place}, static_cast<index>(groups.size()));
    if (is_new)
      groups.push_back({labels[copy.view], copy.way, run.texts[copy.cause],
                        work.call != none ? run.texts[work.call] : "", place});
    copy_group& group = groups[entry->second];
    group.count += 1;
    group.bytes += static_cast<double>(work.bytes);
    group.time += static_cast<double>(work.duration());
    found.group_of.push_back(entry->second);
  }

  std::vector<index> order(groups.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](index at) { return groups[at].time; });
  std::vector<index> new_place(groups.size());
  for (const index at : order) {
    new_place[at] = static_cast<index>(found.groups.size());
    found.groups.push_back(std::move(groups[at]));
  }
  for (index& group : found.group_of) group = new_place[group];
}

/// A message is the cause of a copy under its own name.
std::set<std::string_view> names_of_messages(const timeline& run) {
  std::set<std::string_view> names;
  for (const event& work : run.events) {
    if (work.kind == activity::message) names.insert(run.texts[work.name]);
  }
  return names;
}

std::map<std::string_view, bounce> count_trips(const timeline& run, const std::vector<std::string>& labels,
                                               const std::set<std::string_view>& messages) {
  std::vector<implicit_copy> copies = run.implicit_copies;
  // What is staged for a message leaves the process, and what goes up afterwards is another rank's.
  std::erase_if(copies, [&](const implicit_copy& copy) { return messages.contains(run.texts[copy.cause]); });
  std::ranges::stable_sort(copies, {},
                           [&](const implicit_copy& copy) { return run.events[copy.event].begin; });
  std::vector<view_history> histories(run.views.size());
  // Only a view's first upload counts here.
  std::map<std::pair<std::string_view, index>, trip_counter> remade;
  for (const implicit_copy& copy : copies) {
    view_history& history = histories[copy.view];
    const std::string& cause = run.texts[copy.cause];
    if (copy.way == direction::to_device ? history.uploaded == 0 : cause == "write-back") {
      remade[{labels[copy.view], run.views[copy.view].process}].add(copy.way);
    }
    history.counter.add(copy.way);
    if (copy.way == direction::to_device)
      history.uploaded += static_cast<double>(run.events[copy.event].bytes);
    if (cause == "host write" || cause == "eviction") history.was_taken_away = true;
  }

  std::map<std::string_view, bounce> bounces;
  for (index at = 0; at < run.views.size(); ++at) {
    if (histories[at].bounces(run.views[at])) bounces[labels[at]].round_trips += histories[at].counter.trips;
  }
  for (const auto& [owner, counter] : remade) {
    if (counter.trips < least_round_trips) continue;
    bounce& one = bounces[owner.first];
    if (one.round_trips == 0) one.is_remade = true;
    if (one.is_remade) one.round_trips += counter.trips;
  }
  return bounces;
}

}  // namespace

transfers study_transfers(const timeline& run) {
  std::vector<std::string> labels;
  labels.reserve(run.views.size());
  for (index at = 0; at < run.views.size(); ++at) labels.push_back(run.view_label(at));
  transfers found;
  make_groups(run, labels, found);

  const std::set<std::string_view> messages = names_of_messages(run);
  std::map<std::string_view, bounce> bounces = count_trips(run, labels, messages);
  for (index at = 0; at < found.groups.size(); ++at) {
    const copy_group& group = found.groups[at];
    const auto entry = bounces.find(group.view);
    if (entry == bounces.end() || messages.contains(group.cause)) continue;
    if (group.way != direction::to_host && group.way != direction::to_device) continue;
    bounce& one = entry->second;
    one.view = group.view;
    one.bytes += group.bytes;
    one.time += group.time;
    index& commonest = group.way == direction::to_host ? one.to_host : one.to_device;
    if (commonest == none || group.count > found.groups[commonest].count) commonest = at;
  }
  for (auto& [label, one] : bounces) {
    if (one.to_host != none && one.to_device != none) found.bounces.push_back(std::move(one));
  }
  std::ranges::stable_sort(found.bounces, std::greater(), &bounce::time);
  return found;
}

}  // namespace hc::prof
