// Gives another library's memory a storage.
#include "base/thread_context.hpp"
#include "coherence/exchanged_memory.hpp"
#include "coherence/host_access.hpp"
#include "queue/registry.hpp"

#include <hc/detail/abi/view_exchange.hpp>

#include <algorithm>
#include <vector>

namespace hc::detail {
namespace {

/// A storage starts at a multiple of this, so that each element is as aligned on a device as in its source.
constexpr std::size_t widest_element = 16;

byte_range addresses_of(const imported_range& range) noexcept {
  const auto start = reinterpret_cast<std::size_t>(range.start);
  return {start, start + range.bytes};
}

/// Ranges that overlap, directly or through others.
struct range_group {
  std::span<imported_range*> members;
  byte_range addresses;

  const accelerator_view& home() const noexcept { return members.front()->home; }
};

range_group first_group_of(std::span<imported_range*> sorted) noexcept {
  byte_range all = addresses_of(*sorted.front());
  std::size_t count = 1;
  for (; count < sorted.size() && addresses_of(*sorted[count]).begin < all.end; ++count)
    all.end = std::max(all.end, addresses_of(*sorted[count]).end);
  return {sorted.first(count), all};
}

std::shared_ptr<void> owner_of(const range_group& group) {
  if (group.members.size() == 1) return group.members.front()->owner;
  auto owners = std::make_shared<std::vector<std::shared_ptr<void>>>();
  for (const imported_range* const each : group.members) owners->push_back(each->owner);
  return owners;
}

/// Its views may all have died, while the last one is still waiting to write back.
void add_view(storage& data) noexcept {
  if (data.views.fetch_add(1, std::memory_order_acq_rel) == 0) data.retain();
}

/// Returns a counted link, whose offset is that of the group's first byte.
view_link new_storage_for(const range_group& group) {
  const std::size_t lead = group.addresses.begin % widest_element;
  const std::size_t bytes = lead + group.addresses.size();
  auto* const start =
      const_cast<std::byte*>(static_cast<const std::byte*>(group.members.front()->start)) - lead;
  view_link link = group.home() ? view_of_new_array(bytes, 1, group.home(), nullptr, start)
                                : view_over_host(start, bytes, 1);
  link.offset = lead;
  return link;
}

std::size_t source_address_of(const exchanged_storage& known) noexcept {
  return known.addresses.end - known.data->bytes;
}

void import_group(const range_group& group) {
  const device* const place = group.home() ? place_for(queue_of(group.home()).accelerator()) : nullptr;
  small_vector<exchanged_storage, 4> near;
  view_link link;
  try {
    const exchanged_memory list;
    list.find(group.addresses, near);
    const auto around = std::ranges::find_if(near.rbegin(), near.rend(), [&](const exchanged_storage& each) {
      return each.data->home_place == place && each.addresses.contains(group.addresses);
    });
    if (around != near.rend()) {
      add_view(*around->data);
      link = {.record = around->data->as_record(),
              .offset = group.addresses.begin - source_address_of(*around)};
    } else {
      link = new_storage_for(group);
      list.add(storage::of(link.record), group.addresses, owner_of(group));
    }
  } catch (...) {
    if (link.is_tracked()) drop_view(link.record);
    throw;
  }
  // Two storages cannot order their work against each other.
  for (const exchanged_storage& each : near) {
    if (each.data->as_record() != link.record) write_back(*each.data);
  }
  for (imported_range* const each : group.members) {
    if (each != group.members.front()) retain_view(link.record);
    each->link = {.record = link.record,
                  .offset = link.offset + (addresses_of(*each).begin - group.addresses.begin)};
  }
}

}  // namespace

void import_ranges(std::span<imported_range> ranges) try {
  refuse_inside_kernel("from_dlpack");
  small_vector<imported_range*, 8> sorted;
  for (imported_range& each : ranges) {
    if (each.bytes != 0) {
      sorted.push_back(&each);
    } else {
      each.link =
          each.home ? view_of_new_array(0, 1, each.home, nullptr, nullptr) : view_without_source(0, 1);
    }
  }
  std::ranges::sort(sorted, {}, [](const imported_range* each) { return addresses_of(*each).begin; });
  for (std::span rest(sorted.data(), sorted.size()); !rest.empty();) {
    const range_group group = first_group_of(rest);
    import_group(group);
    rest = rest.subspan(group.members.size());
  }
} catch (...) {
  for (imported_range& each : ranges) {
    if (each.link.is_tracked()) drop_view(std::exchange(each.link, {}).record);
  }
  throw;
}

}  // namespace hc::detail
