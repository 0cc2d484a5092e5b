#include "present/table.hpp"

#include <algorithm>

namespace hc::detail::present {
namespace {

/// The entry for a pointer that has changed. Where one ends and another starts, it prefers the one it was in.
template <class Find>
entry* new_target(const attachment& pointer, address before, address now, address entry::* start, Find find) {
  entry* const old = before != 0 ? find(before - pointer.is_past_end) : nullptr;
  entry* const holder = find(now);
  if (holder != nullptr && holder == old) return holder;
  entry* const ended = find(now - 1);
  // One that pointed to the start of its range is more likely to have been given another than to have walked
  // to the end.
  const bool has_walked = old != nullptr && ended == old && before != old->*start;
  return holder == nullptr || has_walked ? ended : holder;
}

void repoint(attachment& pointer, address on_host, const entry* target) {
  pointer.host_value = on_host;
  pointer.device_value = target != nullptr ? target->to_device(on_host) : 0;
  pointer.is_past_end = target != nullptr && on_host == target->end() ? 1 : 0;
}

}  // namespace

table& table::of(device& owner) {
  static std::mutex& mutex = *new std::mutex;
  static auto& tables = *new std::map<device*, table>;
  const std::lock_guard guard(mutex);
  return tables[&owner];
}

std::vector<attachment*> table::follow(std::span<const pointer_change> changes, direction way) {
  std::vector<attachment*> followed;
  const auto follow_alone = [&](const pointer_change& each) {
    return way == direction::in ? follow_host(*each.pointer, each.value)
                                : follow_device(*each.pointer, each.value);
  };
  std::vector<address> moved_slots;
  for (const pointer_change& each : changes) {
    if (each.pointer->to_base != 0 || !follow_alone(each)) continue;
    followed.push_back(each.pointer);
    moved_slots.push_back(each.pointer->slot);
  }
  std::ranges::sort(moved_slots);
  for (const pointer_change& each : changes) {
    if (each.pointer->to_base != 0 && (follow_base(each, way, moved_slots) || follow_alone(each)))
      followed.push_back(each.pointer);
  }
  return followed;
}

/// At the end of its base's range, or beyond, the address alone would lead to a neighbour.
bool table::follow_base(const pointer_change& change, direction way, std::span<const address> moved_slots) {
  attachment& pointer = *change.pointer;
  const attachment* const base = attachments.at(pointer.slot + static_cast<address>(pointer.to_base));
  if (change.value == 0 || base == nullptr || base->device_value == 0) return false;
  const entry* const target = entries.at(base->host_value - base->is_past_end);
  if (target == nullptr) return false;
  const address on_host = way == direction::in ? change.value : target->to_host(change.value);
  if (on_host - target->begin() > target->bytes && !std::ranges::binary_search(moved_slots, base->slot))
    return false;
  repoint(pointer, on_host, target);
  return true;
}

bool table::follow_host(attachment& pointer, address value) {
  const entry* const target = new_target(pointer, pointer.host_value, value, &entry::host,
                                         [this](address position) { return entries.at(position); });
  if (value != 0 && (target == nullptr || !target->is_counted())) return false;
  repoint(pointer, value, target);
  return true;
}

bool table::follow_device(attachment& pointer, address value) {
  const entry* const target = new_target(pointer, pointer.device_value, value, &entry::device,
                                         [this](address position) { return at_device(position); });
  if (value != 0 && target == nullptr) return false;
  repoint(pointer, target != nullptr ? target->to_host(value) : 0, target);
  return true;
}

entry* table::at_device(address position) {
  const auto after = arenas.upper_bound(position);
  if (after == arenas.begin()) return nullptr;
  arena& holder = *std::prev(after)->second;
  std::vector<entry*>& order = holder.in_device_order;
  if (order.empty()) {
    for (entry& each : holder.entries) order.push_back(&each);
    std::ranges::sort(order, {}, &entry::device);
  }
  const auto found = std::ranges::upper_bound(order, position, {}, &entry::device);
  if (found == order.begin()) return nullptr;
  entry* const before = *std::prev(found);
  return position - before->device < before->bytes && entries.at(before->host) == before ? before : nullptr;
}

void table::erase(std::span<entry> neighbours) {
  arena& home = *neighbours.front().home;
  home.live_entries -= neighbours.size();
  if (home.live_entries == 0) arenas.erase(address_of(home.memory.get()));
  attachments.erase(neighbours.front().begin(), neighbours.back().end());
  entries.erase(neighbours.front().begin(), neighbours.back().end());
}

}  // namespace hc::detail::present
