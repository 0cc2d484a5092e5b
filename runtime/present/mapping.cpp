#include "present/mapping.hpp"

#include "allocation/room.hpp"
#include "base/text.hpp"
#include "present/transfer.hpp"

#include <hc/exception.hpp>

#include <algorithm>

namespace hc::detail::present {
namespace {

/// Enough for any vector load.
constexpr std::size_t least_alignment = 16;

/// From this size on, a piece starts where a GPU's transactions do.
constexpr std::size_t large_piece_bytes = 2048;

/// Whether this call of `enter` is making the range present. That holds until `enter` raises the counts.
bool is_arriving(const use& each) { return each.held != nullptr && !each.held->is_counted(); }

/// Claimed entries for the counted uses that are absent; null if there are none.
std::shared_ptr<arena> add_entries(transaction& call, std::span<use> uses) {
  const auto is_absent = [](const use& each) { return each.is_counted && each.held == nullptr; };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(uses, is_absent));
  if (count == 0) return nullptr;
  auto created = std::make_shared<arena>();
  created->entries.reserve(count);
  created->live_entries = count;
  call.adopt(created);
  for (use& each : uses) {
    if (!is_absent(each)) continue;
    each.held = &created->entries.emplace_back(entry{.host = each.begin,
                                                     .bytes = each.end - each.begin,
                                                     .device = 0,
                                                     .home = created.get(),
                                                     .is_claimed = true});
  }
  call.contents().entries.insert(created->entries, created);
  return created;
}

/// The arriving entries of one direction, which lie together on the device.
struct section {
  /// Gives the entry its offset in the section. Every byte stays as aligned as its type asks.
  void append(entry& next, std::size_t alignment) {
    const std::size_t step =
        next.bytes >= large_piece_bytes ? allocation_alignment : std::max(alignment, least_alignment);
    const std::size_t gap = ((next.host & (alignment - 1)) - bytes) & (step - 1);
    if (last != nullptr) last->padding = static_cast<std::uint16_t>(gap);
    if (last == nullptr) lead = gap;
    next.device = bytes + gap;
    bytes = next.device + next.bytes;
    last = &next;
  }

  std::size_t start = 0;
  std::size_t lead = 0;  ///< Before its first entry.
  std::size_t bytes = 0;
  entry* last = nullptr;
};

void allocate_entries(transaction& call, std::span<const use> uses, arena& home) {
  if (!call.has_own_memory()) {
    for (entry& each : home.entries) each.device = each.host;
    return;
  }
  std::array<section, packing_order.size()> sections;
  const auto section_of = [&](direction way) -> section& { return sections[static_cast<std::size_t>(way)]; };
  for (const use& each : uses) {
    if (is_arriving(each)) section_of(each.way).append(*each.held, each.alignment);
  }
  block_request request = {call.user().accelerator(), 0, memory::device};
  entry* last = nullptr;
  for (const direction way : packing_order) {
    section& next = section_of(way);
    if (next.last == nullptr) continue;
    const std::size_t gap = (0 - request.bytes) % allocation_alignment;
    if (last != nullptr) last->padding = static_cast<std::uint16_t>(gap + next.lead);
    next.start = request.bytes + gap;
    request.bytes = next.start + next.bytes;
    last = next.last;
  }

  const block* found = nullptr;
  call.unlocked([&] { found = find_room(request); });
  if (found == nullptr) throw_no_room(call.operation(), request);
  home.memory.reset(static_cast<std::byte*>(found->start));
  call.contents().arenas[address_of(found->start)] = &home;
  for (const use& each : uses) {
    if (is_arriving(each)) each.held->device += address_of(found->start) + section_of(each.way).start;
  }
}

/// Removes the entries of the counted uses that nothing counts.
void erase_uncounted(table& contents, std::span<const use> uses) {
  std::span<entry> neighbours;
  for (const use& each : uses) {
    if (!each.is_counted || each.held->is_counted() ||
        (!neighbours.empty() && each.held == &neighbours.back()))
      continue;
    if (!neighbours.empty() && each.held->home == neighbours.back().home &&
        each.held == &neighbours.back() + 1 &&
        contents.entries.first_after(neighbours.back().end()) == each.held) {
      neighbours = {neighbours.data(), neighbours.size() + 1};
      continue;
    }
    if (!neighbours.empty()) contents.erase(neighbours);
    neighbours = {each.held, 1};
  }
  if (!neighbours.empty()) contents.erase(neighbours);
}

/// What the link makes of a pointer that was not attached.
attachment first_attachment(const link& pointer, std::span<const use> uses) {
  if (pointer.target == link::no_target) return {pointer.slot, pointer.value, 0, 0, 1, 0, pointer.to_base};
  const entry& target = *uses[pointer.target].held;
  return {pointer.slot,
          pointer.value,
          target.to_device(pointer.value),
          1,
          0,
          pointer.value == target.end() ? 1U : 0U,
          pointer.to_base};
}

/// Targets are in no order, and each is two dependent loads away.
void prefetch_targets(std::span<const link> coming, std::span<const use> uses) {
  constexpr std::size_t lead = 16;
  if (coming.size() <= 2 * lead) return;
  if (const std::uint32_t far = coming[2 * lead].target; far != link::no_target)
    __builtin_prefetch(&uses[far]);
  if (const std::uint32_t near = coming[lead].target; near != link::no_target)
    __builtin_prefetch(uses[near].held);
}

void insert_attachments(table& contents, long_vector<attachment> ascending) {
  if (ascending.empty()) return;
  const auto owner = std::make_shared<long_vector<attachment>>(std::move(ascending));
  contents.attachments.insert(*owner, owner);
}

/// For the links whose parents were present before. It changes nothing until their new values are on their
/// way.
void attach_in_place(transaction& call, std::span<const link> links, std::span<const use> uses) {
  std::vector<pointer_write> writes;
  long_vector<attachment> added;
  std::vector<std::pair<attachment*, attachment>> changed;
  for (const link& each : links) {
    if (is_arriving(uses[each.parent])) continue;
    attachment wanted = first_attachment(each, uses);
    attachment* const known = call.contents().attachments.at(each.slot);
    const address on_device = known != nullptr ? known->device_value : each.value;
    if (known == nullptr) {
      added.push_back(wanted);
    } else if (each.target == link::no_target) {
      wanted = *known;
      ++wanted.null_count;
    } else {
      wanted.null_count = known->null_count;
      if (wanted.device_value == on_device) wanted.count += known->count;
    }
    if (known != nullptr) changed.emplace_back(known, wanted);
    if (wanted.device_value != on_device)
      writes.push_back({uses[each.parent].held, each.slot, wanted.device_value});
  }
  write_pointers(call, writes);
  for (const auto& [known, wanted] : changed) *known = wanted;
  insert_attachments(call.contents(), std::move(added));
}

/// Lowers the count that the link raised. Returns whether the device's value must change.
bool undo(const link& pointer, attachment& known, bool finalizes) {
  if (pointer.target == link::no_target) {
    if (known.null_count == 0) return false;
    --known.null_count;
    return known.null_count == 0 && known.count == 0;
  }
  if (known.count == 0) return false;
  known.count = finalizes ? 0 : known.count - 1;
  return known.count == 0;
}

void detach_all(transaction& call, std::span<const link> links, std::span<const use> uses, bool finalizes) {
  std::vector<pointer_write> writes;
  for (const link& each : links) {
    const entry* const parent = uses[each.parent].held;
    attachment* const known =
        parent != nullptr && parent->is_counted() ? call.contents().attachments.at(each.slot) : nullptr;
    if (known == nullptr || !undo(each, *known, finalizes)) continue;
    const address value = known->null_count != 0 ? 0 : load(each.slot);
    if (value != known->device_value) writes.push_back({parent, each.slot, value});
    known->device_value = 0;
    if (known->null_count == 0) call.contents().attachments.erase(each.slot, each.slot + sizeof(address));
  }
  write_pointers(call, writes);
}

use end_of_pointer(address first, std::size_t bytes) {
  return {.begin = first, .end = first + bytes, .is_counted = false};
}

}  // namespace

std::size_t bytes_at(const char* operation, address first, std::int64_t count, std::size_t element_bytes) {
  if (count < 0)
    throw runtime_exception(text(operation, ": the count of ", count, " elements at ",
                                 static_cast<void*>(pointer_to(first)), " is negative"));
  const std::size_t bytes = bytes_of(operation, static_cast<std::size_t>(count), element_bytes);
  return first != 0 ? bytes : 0;
}

mapping mapping::of(const char* operation, const range& data, direction way) {
  mapping one;
  const address first = address_of(data.first);
  const std::size_t bytes = bytes_at(operation, first, data.count, data.element_bytes);
  if (bytes == 0) return one;
  one.uses.push_back({.begin = first,
                      .end = first + bytes,
                      .alignment = static_cast<std::uint16_t>(data.alignment),
                      .way = way});
  if (data.slot == nullptr) return one;
  one.uses.push_back(end_of_pointer(address_of(data.slot), sizeof(address)));
  one.links.push_back({address_of(data.slot), first, 1, 0});
  return one;
}

mapping mapping::of_pointer(const void* slot, address value, address base) {
  return {{end_of_pointer(base, 1), end_of_pointer(address_of(slot), sizeof(address))},
          {{address_of(slot), value, 1, 0}}};
}

void mapping::enter(transaction& call, counter raised) {
  const std::shared_ptr<arena> created = add_entries(call, uses);
  try {
    if (created) allocate_entries(call, uses, *created);
    const auto is_absent = [](const use& each) { return each.held == nullptr; };
    if (std::ranges::any_of(uses, is_absent)) {
      std::erase_if(links, [&](const link& each) {
        return is_absent(uses[each.parent]) ||
               (each.target != link::no_target && is_absent(uses[each.target]));
      });
    }
    long_vector<attachment> inside_new;
    inside_new.reserve(links.size());
    for (const link& each : links) {
      prefetch_targets({&each, links.data() + links.size()}, uses);
      if (is_arriving(uses[each.parent])) inside_new.push_back(first_attachment(each, uses));
    }
    insert_attachments(call.contents(), std::move(inside_new));
    transfer(call, direction::in, uses, is_arriving).run();
    attach_in_place(call, links, uses);
  } catch (...) {
    erase_uncounted(call.contents(), uses);
    throw;
  }
  for (const use& each : uses) {
    if (each.is_counted) ++(each.held->*raised);
  }
}

void mapping::leave(transaction& call, counter lowered, bool finalizes) {
  for (const use& each : uses) {
    if (each.is_counted) each.held->*lowered = finalizes ? 0 : each.held->*lowered - 1;
  }
  const auto is_leaving = [](const use& each) { return each.is_counted && !each.held->is_counted(); };
  std::exception_ptr failed;
  try {
    transfer copy_back(call, direction::out, uses, is_leaving);
    copy_back.run();
    // On `cpu`, kernels use the very memory that the caller may free next.
    if (copy_back.is_empty() && !call.has_own_memory() && std::ranges::any_of(uses, is_leaving)) {
      call.follow_all();
      wait_for_queue(call);
    }
  } catch (...) {
    failed = std::current_exception();
  }
  erase_uncounted(call.contents(), uses);
  call.note_exit();
  detach_all(call, links, uses, finalizes);
  if (failed) std::rethrow_exception(failed);
}

void mapping::update(queue& user, const char* operation, direction way) {
  if (way == direction::out) user.wait_for_host_work();
  transaction call(user, operation, uses);
  for (const use& each : uses) {
    if (each.is_counted) call.require_present(each);
  }
  transfer again(call, way, uses, [](const use& each) { return each.is_counted; });
  if (way == direction::in) again.follow_host();
  again.run();
  // On `cpu`, what a kernel has changed is the host's pointer.
  if (way == direction::out && !call.has_own_memory()) again.follow_host();
}

}  // namespace hc::detail::present
