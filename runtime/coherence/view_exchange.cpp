// Passes a view's elements between hc and another library.
#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "coherence/exchanged_memory.hpp"
#include "coherence/host_access.hpp"
#include "coherence/view_uses.hpp"
#include "future/access.hpp"
#include "queue/registry.hpp"

#include <hc/detail/abi/view_exchange.hpp>

#include <charconv>
#include <map>

namespace hc::detail {
namespace {

/// The ordinal is the number at the end of its name, as in "hip:1".
memory_place place_of(const device& owner) {
  if (owner.capabilities().works_in_host_memory) return {};
  const auto gpu_kind =
      owner.capabilities().has_cuda_memory ? memory_place::kind::cuda : memory_place::kind::rocm;
  memory_place place = {owner.info().is_gpu ? gpu_kind : memory_place::kind::checked};
  const std::string& name = owner.info().name;
  if (const std::size_t colon = name.find(':'); colon != std::string::npos)
    std::from_chars(name.data() + colon + 1, name.data() + name.size(), place.ordinal);
  return place;
}

/// No user's command is on it, so a marker there stands behind little else.
accelerator_view import_queue_of(device& owner) {
  static std::mutex& mutex = *new std::mutex;
  static auto& queues = *new std::map<const device*, accelerator_view>;
  const std::lock_guard guard(mutex);
  accelerator_view& found = queues[&owner];
  if (!found) found = access::accelerator_of(owner).create_view({.timestamps = false});
  return found;
}

completion_future mark_use_in_source(queue& user, storage& data, const footprint& part, bool writes) {
  auto uses = std::make_unique<view_uses>();
  uses->add(data, part, data.home_place, writes ? use_mode::read_write : use_mode::read);
  return submit_marker(user, std::move(uses), "DLPack exchange");
}

/// Makes the other copies stale wherever the source is valid.
void prefer_source(storage& data, const footprint& part) {
  const std::lock_guard guard(data.lock);
  if (data.home_place == nullptr && data.devices.is_empty()) return;
  data.adapt_to(part);
  data.for_each_replica(part.hull(), [&](replica& source) {
    if (source.is_fixed && source.place == data.home_place)
      data.keep_only(source, part, source.state.validity().select(data.region_of(part), true));
  });
  data.end_epoch();
}

std::byte* export_in_order(storage& data, const footprint& part, bool writes, queue& consumer) {
  refuse_while_recording("to_dlpack");
  if (place_for(consumer.accelerator()) != data.home_place) {
    throw runtime_exception(text("to_dlpack: the queue is on ", consumer.accelerator().info().name,
                                 ", but the view's source is on ",
                                 data.home_place != nullptr ? data.home_place->info().name : "the host"));
  }
  if (data.bytes == 0) return nullptr;
  data.is_exposed.store(true);
  if (data.home_place == nullptr) data.ensure_host();
  replica& source = data.home_place != nullptr ? fix_replica(data, *data.home_place) : data.host;
  {
    const std::lock_guard guard(data.lock);
    source.is_fixed = true;
  }
  mark_use_in_source(consumer, data, part, writes);
  return source.address_of(part.offset);
}

}  // namespace

memory_place place_of_view(const view_link& link) {
  const storage& data = storage::of(link, "to_dlpack");
  return data.home_place != nullptr ? place_of(*data.home_place) : memory_place();
}

accelerator_view import_queue(memory_place place) {
  for (device* const each : all_devices()) {
    const memory_place own = place_of(*each);
    if (own.type == place.type && own.ordinal == place.ordinal) return import_queue_of(*each);
  }
  return {};
}

void* export_view(const view_link& link, const view_shape& shape, const accelerator_view* consumer) {
  storage& data = storage::of(link, "to_dlpack");
  const footprint part(link.offset, shape);
  void* const first = consumer != nullptr ? export_in_order(data, part, shape.writes, queue_of(*consumer))
                                          : expose_view(link, shape);
  if (part.is_empty()) return nullptr;
  const std::size_t start = reinterpret_cast<std::size_t>(first) - link.offset;
  exchanged_memory().add(data, {start, start + data.bytes}, nullptr);
  return first;
}

bool is_exchanged(const view_link& link) {
  return link.is_tracked() && storage::of(link.record).is_exchanged.load();
}

void take_from_other_library(const view_link& link, const view_shape& shape,
                             const accelerator_view* producer) {
  storage& data = storage::of(link, "from_dlpack");
  const footprint part(link.offset, shape);
  if (part.is_empty()) return;
  prefer_source(data, part);
  if (producer == nullptr && data.home_place == nullptr) return;
  const recording_scope runs_now(nullptr);
  mark_use_in_source(queue_of(producer != nullptr ? *producer : import_queue_of(*data.home_place)), data,
                     part, true);
}

bool return_to_other_library(const view_link& link, const view_shape& shape, bool throws) {
  storage& data = storage::of(link, "synchronize");
  const footprint part(link.offset, shape);
  if (part.is_empty()) return true;
  failure_ptr failed;
  if (data.home_place == nullptr) {
    failed = acquire_on_host(data, part, shape.writes, "write-back");
  } else {
    const recording_scope runs_now(nullptr);
    const completion_future marker =
        mark_use_in_source(queue_of(import_queue_of(*data.home_place)), data, part, shape.writes);
    marker.wait();
    failed = access::node_of(marker)->failed();
  }
  if (throws) deliver_if(failed);
  return !failed;
}

}  // namespace hc::detail
