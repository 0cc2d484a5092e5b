// Explicit copies between arrays, views and host pointers.
#include "base/thread_context.hpp"
#include "coherence/fetch.hpp"
#include "coherence/view_uses.hpp"
#include "device/host_transfer.hpp"
#include "future/recorder.hpp"
#include "profile/profiler.hpp"
#include "queue/registry.hpp"
#include "transfer/copy_command.hpp"

#include <hc/exception.hpp>

namespace hc::detail {
namespace {

/// A larger copy is worth a command, which the pool's threads can share.
constexpr std::size_t most_immediate_bytes = std::size_t{64} << 10;

struct copy_uses final : view_uses {
  copy_list copies;

  bool is_needed_after_binding() const noexcept override { return true; }
};

/// One end of a copy.
struct end {
  end(const view_link& view, const view_shape& elements)
      : link(view),
        shape(elements),
        data(view.is_tracked() ? &storage::of(view.record) : nullptr),
        bytes(view.offset, elements) {}

  device* place_of_home() const { return data != nullptr ? data->home_place : nullptr; }

  std::byte* address_on_host() const {
    return data != nullptr ? data->host.address_of(link.offset) : static_cast<std::byte*>(link.data);
  }

  const view_link& link;
  const view_shape& shape;
  storage* data;
  footprint bytes;
  device* place = nullptr;
};

/// A place that has all of the source already, if possible `preferred`; else its home.
device* choose_source_place(const end& source, device* preferred) {
  if (source.data == nullptr) return nullptr;
  std::optional<device*> chosen;
  const std::lock_guard guard(source.data->lock);
  source.data->adapt_to(source.bytes);
  const region where = source.data->region_of(source.bytes);
  source.data->for_each_replica(source.bytes.hull(), [&](const replica& each) {
    if (chosen != preferred && (!chosen || each.place == preferred) &&
        !each.state.validity().contains(where, false))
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
  static device& cpu = find_device("cpu");
  return default_queue(mover != nullptr ? *mover : cpu);
}

void choose_places(end& from, end& to) {
  to.place = to.place_of_home();
  from.place = choose_source_place(from, to.place);
  const bool goes_anywhere = to.data != nullptr && !to.data->home && !to.data->has_source;
  if (goes_anywhere) to.place = from.place;
  if (needs_host_between(from.place, to.place)) from.place = nullptr;
}

/// A recorded copy between two views is ordered by them alone, unless an array gives it a queue.
queue* choose_recorded_queue(const end& from, const end& to, device& accelerator) {
  for (const storage* const data : {to.data, from.data}) {
    if (data != nullptr && data->home && &data->home->accelerator() == &accelerator) return data->home.get();
  }
  return from.data != nullptr && to.data != nullptr ? nullptr : &default_queue(accelerator);
}

completion_future copy_directly(end from, end to) {
  const ticks began = profile::bookkeeping_clock::read();
  recorder* const recording = recorder::current();
  if (recording != nullptr) {
    for (end* const side : {&from, &to})
      side->place = side->data != nullptr ? place_for(recording->accelerator()) : nullptr;
  } else {
    choose_places(from, to);
  }

  // A graph's views keep their strides.
  const std::size_t packed_element = recording != nullptr ? 0 : from.shape.element_bytes;
  auto uses = std::make_unique<copy_uses>();
  if (from.data != nullptr) uses->add(*from.data, from.bytes, from.place, use_mode::read, packed_element);
  if (to.data != nullptr) uses->add(*to.data, to.bytes, to.place, use_mode::overwrite, packed_element);
  uses->reserve();

  stride_vector source_strides(from.shape.strides, from.shape.strides + from.shape.rank);
  stride_vector destination_strides(to.shape.strides, to.shape.strides + to.shape.rank);
  const std::byte* const source = from.data != nullptr
                                      ? uses->uses().front().locate(from.shape, source_strides.data())
                                      : from.address_on_host();
  std::byte* const destination = to.data != nullptr
                                     ? uses->uses().back().locate(to.shape, destination_strides.data())
                                     : to.address_on_host();
  uses->copies =
      copies_between(from.shape, source, source_strides.data(), destination, destination_strides.data());

  command_request request = copy_request({uses->copies.data(), uses->copies.size()}, from.place, to.place);
  request.began = began;
  if (recording == nullptr) return submit(choose_queue(from, to), {}, request, std::move(uses));
  return recording->add(choose_recorded_queue(from, to, recording->accelerator()), {}, request,
                        std::move(uses), nullptr);
}

/// Through a packed temporary.
completion_future copy_overlapping(const end& from, const end& to) {
  const stride_vector strides = packed_strides(to.shape);
  view_shape packed = to.shape;
  packed.strides = strides.data();
  const auto temporary = make_ref<storage>(footprint(0, packed).size());
  const view_link link = {.record = temporary->as_record()};
  copy_directly(from, {link, packed});
  return copy_directly({link, packed}, to);
}

bool may_overlap(const end& from, const end& to) {
  return from.data != nullptr && from.data == to.data && from.data->may_overlap(from.bytes, to.bytes);
}

}  // namespace

bool try_copy_views_now(const view_link& source, const view_shape& source_shape, const view_link& destination,
                        const view_shape& destination_shape) {
  refuse_inside_kernel("a copy");
  const end from(source, source_shape);
  const end to(destination, destination_shape);
  const auto is_on_host = [](const end& side) {
    return side.data != nullptr && side.place_of_home() == nullptr && side.data->host.data.load() != nullptr;
  };
  if (!is_on_host(from) || !is_on_host(to) || to.bytes.is_empty() || to.bytes.size() > most_immediate_bytes ||
      profile::is_on() || recorder::current() != nullptr || !choose_queue(from, to).is_idle()) {
    return false;
  }

  const auto [first, second] = std::minmax(from.data, to.data, std::less());
  const std::lock_guard first_guard(first->lock);
  const record_guard second_guard = first != second ? record_guard(second->lock) : record_guard();
  from.data->adapt_to(from.bytes);
  to.data->adapt_to(to.bytes);
  const region read = from.data->region_of(from.bytes);
  const region written = to.data->region_of(to.bytes);
  if ((first == second && read.may_overlap(written)) || needs_fetch(from.data->host, from.bytes, read))
    return false;
  dependency_list earlier;
  from.data->host.state.find_dependencies(read, {.reads = true}, earlier);
  to.data->host.state.find_dependencies(written, {.writes = true}, earlier);
  if (!earlier.empty()) return false;

  const copy_list copies = copies_between(from.shape, from.address_on_host(), from.shape.strides,
                                          to.address_on_host(), to.shape.strides);
  to.data->keep_only(to.data->host, to.bytes, written);
  to.data->host.state.set_writer(written, nullptr);
  for (const copy_work& each : copies) copy_on_host(each);
  return true;
}

completion_future copy_views(const view_link& source, const view_shape& source_shape,
                             const view_link& destination, const view_shape& destination_shape) {
  refuse_inside_kernel("a copy");
  const end from(source, source_shape);
  const end to(destination, destination_shape);
  if (from.bytes.is_empty()) return submit(choose_queue(from, to), {}, marker_request());
  for (const end* const side : {&from, &to}) {
    if (side->data == nullptr && side->link.data == nullptr)
      throw runtime_exception("copy: a pointer is null");
  }
  return may_overlap(from, to) ? copy_overlapping(from, to) : copy_directly(from, to);
}

}  // namespace hc::detail
