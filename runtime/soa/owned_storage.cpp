// The storage of a collection.
#include "base/thread_context.hpp"
#include "coherence/view_uses.hpp"
#include "queue/registry.hpp"
#include "threads/numa_memory.hpp"

#include <hc/exception.hpp>
#include <hc/profile.hpp>
#include <hc/soa/collection.hpp>

namespace hc::detail::soa {

owned_storage::owned_storage(std::size_t bytes, const accelerator_view& queue, side where) {
  refuse_inside_kernel("collection");
  ref<storage> data = make_ref<storage>(bytes);
  data->home = ref(&queue_of(queue));
  data->pinned_for = place_for(data->home->accelerator());
  data->home_place = where == side::device ? data->pinned_for : nullptr;
  allocate_at_home(*data);
  if (const std::byte* const columns = data->host.data.load()) undo_division_among_nodes(columns, bytes);
  link_ = storage::first_view_of(std::move(data));
}

owned_storage::owned_storage(owned_storage&& other) noexcept : link_(std::exchange(other.link_, {})) {}

owned_storage& owned_storage::operator=(owned_storage&& other) noexcept {
  owned_storage previous(std::move(other));
  std::swap(link_, previous.link_);
  return *this;
}

owned_storage::~owned_storage() {
  if (link_.is_tracked()) drop_view(link_.record);
}

const view_link& owned_storage::live() const {
  if (!link_.is_tracked())
    throw runtime_exception("use of a collection that was default-built or moved from");
  return link_;
}

std::size_t owned_storage::bytes() const noexcept {
  return link_.is_tracked() ? storage::of(link_.record).bytes : 0;
}

accelerator_view owned_storage::queue() const { return home_of_view(live()); }

std::span<std::byte> owned_storage::expose(bool writes) const {
  if (bytes() == 0) return {};
  return {static_cast<std::byte*>(expose_view(link_, shape_of_bytes(bytes(), writes))), bytes()};
}

void owned_storage::discard() const {
  if (bytes() != 0) discard_view(link_, shape_of_bytes(bytes(), true));
}

completion_future owned_storage::zero() const {
  storage& data = storage::of(live(), "zero_async");
  if (data.bytes == 0) return submit(*data.home, {}, marker_request());
  auto uses = std::make_unique<view_uses>();
  uses->add(data, data.whole(), data.home_place, use_mode::overwrite);
  uses->reserve();
  std::byte nothing{};
  const command_request request = {
      .activity = profile::activity::fill,
      .name = {.text = profile::noun_for(profile::activity::fill)},
      .task = fill_work{uses->uses().front().copy->address_of(0), nullptr, 1, data.bytes},
      .payload = {.size = 1},
      .payload_source = &nothing};
  return submit(*data.home, {}, request, std::move(uses));
}

completion_future owned_storage::fetch() const {
  storage& data = storage::of(live(), "to_host_async");
  auto uses = std::make_unique<view_uses>();
  uses->add(data, data.whole(), nullptr, use_mode::read);
  return submit_marker(*data.home, std::move(uses), "to_host_async");
}

completion_future owned_storage::copy_to(const owned_storage& destination) const {
  if (!link_.is_tracked() && !destination.link_.is_tracked()) return {};
  return copy_views(live(), shape_of_bytes(bytes(), false), destination.live(),
                    shape_of_bytes(bytes(), true));
}

void name_storage(std::uintptr_t record, std::string_view name) {
  if (const view_link link = {.record = record}; link.is_tracked()) name_view(link, name);
}

}  // namespace hc::detail::soa
