// Explicit copies between arrays, views and host pointers.
#include "base/thread_context.hpp"
#include "coherence/view_uses.hpp"
#include "queue/registry.hpp"

#include <hc/exception.hpp>

namespace hc::detail {
namespace {

struct copy_uses final : view_uses {
  std::vector<copy_work> copies;
};

/// One end of a copy.
struct end {
  end(const view_link& view, const view_shape& elements)
      : link(view),
        shape(elements),
        data(view.is_tracked() ? &storage::of(view.record) : nullptr),
        hull(hull_of(view.offset, elements)) {}

  device* place_of_home() const { return data != nullptr ? data->home_place : nullptr; }

  const view_link& link;
  const view_shape& shape;
  storage* data;
  byte_range hull;
  device* place = nullptr;
};

/// A place that has all of the source already, if possible `preferred`; else its home.
device* choose_source_place(const end& source, device* preferred) {
  if (source.data == nullptr) return nullptr;
  run_list runs;
  list_runs(source.link.offset, source.shape, runs);
  std::optional<device*> chosen;
  const std::lock_guard guard(coherence_mutex());
  source.data->for_each_replica([&](const replica& each) {
    if (chosen != preferred && select(each, runs, false).empty() && (!chosen || each.place == preferred))
      chosen = each.place;
  });
  return chosen.value_or(source.place_of_home());
}

/// An array's own queue, so that its `wait` covers the copy.
queue& choose_queue(const end& from, const end& to) {
  device* const mover = to.place != nullptr ? to.place : from.place;
  for (const storage* const data : {to.data, from.data}) {
    if (data == nullptr || !data->home) continue;
    if (mover == nullptr || data->home->accelerator().is_in_family_of(*mover)) return *data->home;
  }
  return mover != nullptr ? default_queue(*mover) : default_queue(find_device("cpu"));
}

std::byte* address_of(const end& side, const view_uses& uses) {
  if (side.data == nullptr) return static_cast<std::byte*>(side.link.data);
  // Not by its hull alone: interleaved views may share one.
  const view_uses::use& own = side.shape.writes ? uses.uses().back() : uses.uses().front();
  return own.copy->address_of(side.hull.begin);
}

completion_future copy_directly(end from, end to) {
  to.place = to.place_of_home();
  from.place = choose_source_place(from, to.place);
  const bool goes_anywhere = to.data != nullptr && !to.data->home && !to.data->has_source;
  if (goes_anywhere) to.place = from.place;
  if (needs_host_between(from.place, to.place)) from.place = nullptr;

  auto uses = std::make_unique<copy_uses>();
  if (from.data != nullptr) uses->add(*from.data, from.link.offset, from.shape, from.place, use_mode::read);
  if (to.data != nullptr) uses->add(*to.data, to.link.offset, to.shape, to.place, use_mode::overwrite);
  uses->reserve();
  uses->copies = copies_between(address_of(from, *uses), from.shape, address_of(to, *uses), to.shape);
  queue& mover = choose_queue(from, to);
  const command_request request = copy_request(uses->copies, from.place, to.place);
  return submit(mover, {}, request, std::move(uses));
}

/// Through a packed temporary.
completion_future copy_overlapping(const end& from, const end& to) {
  std::vector<std::int64_t> strides(static_cast<std::size_t>(from.shape.rank));
  std::int64_t count = 1;
  for (int d = from.shape.rank - 1; d >= 0; count *= from.shape.extents[d--]) strides[d] = count;
  view_shape packed = to.shape;
  packed.strides = strides.data();
  const auto temporary = make_ref<storage>(static_cast<std::size_t>(count) * packed.element_bytes);
  const view_link link = {.record = temporary->as_record()};
  copy_directly(from, {link, packed});
  packed.writes = false;
  return copy_directly({link, packed}, to);
}

}  // namespace

bool try_copy_views_now(const view_link&, const view_shape&, const view_link&, const view_shape&) {
  return false;
}

completion_future copy_views(const view_link& source, const view_shape& source_shape,
                             const view_link& destination, const view_shape& destination_shape) {
  refuse_inside_kernel("a copy");
  const end from(source, source_shape);
  const end to(destination, destination_shape);
  if (from.hull.size() == 0) return submit(choose_queue(from, to), {}, marker_request());
  for (const end* const side : {&from, &to}) {
    if (side->data == nullptr && side->link.data == nullptr)
      throw runtime_exception("copy: a pointer is null");
  }
  if (from.data != nullptr && from.data == to.data && from.hull.overlaps(to.hull))
    return copy_overlapping(from, to);
  return copy_directly(from, to);
}

}  // namespace hc::detail
