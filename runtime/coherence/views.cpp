// The life of a view, and its explicit operations.
#include "allocation/room.hpp"
#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "coherence/eviction.hpp"
#include "coherence/host_access.hpp"
#include "coherence/view_uses.hpp"
#include "future/access.hpp"
#include "future/recorder.hpp"
#include "queue/registry.hpp"

#include <hc/detail/abi/view_state.hpp>
#include <hc/exception.hpp>

namespace hc::detail {
namespace {

ref<storage> new_storage(const char* operation, std::size_t count, std::size_t element_bytes) {
  refuse_inside_kernel(operation);
  begin_use(operation);
  return make_ref<storage>(bytes_of(operation, count, element_bytes));
}

void make_source(replica& users_memory) {
  users_memory.owner.has_source = true;
  users_memory.is_fixed = true;
  users_memory.state.validate(users_memory.owner.region_of(users_memory.window));
}

completion_future use_on(queue& user, storage& data, const view_link& link, const view_shape& shape,
                         use_mode mode, const char* function) {
  auto uses = std::make_unique<view_uses>();
  uses->add(data, link.offset, shape, place_for(user.accelerator()), mode, true);
  return submit_marker(user, std::move(uses), function);
}

completion_future bring_home(storage& data, const view_link& link, const view_shape& shape,
                             const char* function) {
  if (data.home) return use_on(*data.home, data, link, shape, use_mode::read, function);
  // A queue of its own, on which it stands behind nothing else.
  const accelerator_view own = access::accelerator_of(host_queue().accelerator()).create_view();
  return use_on(queue_of(own), data, link, shape, use_mode::read, function);
}

/// For a call that acts at once, and so cannot come between the commands of a graph.
void refuse_if_recorded_work_uses(storage& data, const view_link& link, const view_shape& shape, bool writes,
                                  const char* call) {
  if (const recorder* const recording = recorder::current())
    recording->refuse_access(data, {link.offset, shape}, writes, call);
}

}  // namespace

view_link view_over_host(const void* source, std::size_t count, std::size_t element_bytes) {
  void* const start = const_cast<void*>(source);
  if (this_thread_views.in_kernel) {
    const bool is_checked = this_thread_views.in_checked_kernel && !this_thread_context.in_host_task;
    return {.record = is_checked ? view_link::bare_and_checked : view_link::bare, .data = start};
  }
  ref<storage> data = new_storage("array_view", count, element_bytes);
  if (source == nullptr && count != 0)
    throw runtime_exception(text("array_view: the source of ", count, " elements is null"));
  if (const recorder* const recording = recorder::current()) data->made_in_recording = recording->number();
  data->host.data = static_cast<std::byte*>(start);
  make_source(data->host);
  return storage::first_view_of(std::move(data));
}

view_link view_without_source(std::size_t count, std::size_t element_bytes) {
  return storage::first_view_of(new_storage("array_view", count, element_bytes));
}

view_link view_of_new_array(std::size_t count, std::size_t element_bytes, const accelerator_view& home,
                            const accelerator_view* staged_for, void* borrowed) {
  ref<storage> data = new_storage("array", count, element_bytes);
  data->home = ref<queue>(&queue_of(home));
  if (staged_for != nullptr) data->pinned_for = &queue_of(*staged_for).accelerator();
  device* const place = data->home_place = place_for(data->home->accelerator());
  data->is_exposed.store(borrowed != nullptr);
  if (borrowed == nullptr) {
    allocate_at_home(*data);
  } else if (place == nullptr) {
    data->host.data = static_cast<std::byte*>(borrowed);
    make_source(data->host);
  } else if (data->bytes != 0) {
    const std::lock_guard guard(data->lock);
    make_source(data->add_replica(*place, data->whole(), static_cast<std::byte*>(borrowed), nullptr));
  }
  return storage::first_view_of(std::move(data));
}

void retain_view(std::uintptr_t record) noexcept {
  storage::of(record).views.fetch_add(1, std::memory_order_relaxed);
}

std::uintptr_t source_of_view(std::uintptr_t record) noexcept {
  const storage& data = storage::of(record);
  return data.has_source ? reinterpret_cast<std::uintptr_t>(data.host.data.load()) : 0;
}

void drop_view(std::uintptr_t record) noexcept {
  if (is_locked_out()) return;
  storage& data = storage::of(record);
  if (data.views.fetch_sub(1, std::memory_order_acq_rel) != 1) return;
  if (data.has_source) write_back(data);
  data.release();
}

completion_future synchronize_view(const view_link& link, const view_shape& shape,
                                   const accelerator_view* target) {
  storage& data = storage::of(link, "synchronize");
  if (target == nullptr) return bring_home(data, link, shape, "synchronize_async");
  return use_on(queue_of(*target), data, link, shape, use_mode::read, "synchronize_to");
}

void synchronize_view_now(const view_link& link, const view_shape& shape) {
  storage& data = storage::of(link, "synchronize");
  refuse_if_recorded_work_uses(data, link, shape, false, "synchronize");
  if (data.home_place == nullptr)
    return deliver_if(acquire_on_host(data, {link.offset, shape}, false, "synchronize"));
  const recording_scope runs_now(nullptr);
  bring_home(data, link, shape, "synchronize").get();
}

void discard_view(const view_link& link, const view_shape& shape) {
  storage& data = storage::of(link, "discard_data");
  // The data must outlast the recording, and a launch that stops early.
  if (recorder::current() != nullptr) return;
  const footprint part(link.offset, shape);
  const std::lock_guard guard(data.lock);
  data.adapt_to(part);
  const region where = data.region_of(part);
  data.for_each_replica(part.hull(), [&](replica& each) { each.state.invalidate(where); });
  data.end_epoch();
}

void refresh_view(const view_link& link, const view_shape& shape) {
  storage& data = storage::of(link, "refresh");
  refuse_if_recorded_work_uses(data, link, shape, true, "refresh");
  const footprint part(link.offset, shape);
  const std::lock_guard guard(data.lock);
  data.adapt_to(part);
  const region where = data.region_of(part);
  // Only memory whose address the user has can have been changed directly. An array's `data()` gives that
  // of the host.
  data.for_each_replica(part.hull(), [&](replica& source) {
    const bool is_exposed = source.is_fixed || (data.home && &source == &data.host);
    if (!is_exposed || source.place != data.home_place) return;
    source.state.invalidate(where);
    data.keep_only(source, part, where);
  });
  data.end_epoch();
}

void* expose_view(const view_link& link, const view_shape& shape) {
  storage& data = storage::of(link, "accelerator_pointer");
  if (data.bytes == 0) return nullptr;
  refuse_if_recorded_work_uses(data, link, shape, shape.writes, "accelerator_pointer");
  data.is_exposed.store(true);
  device* const place = data.home_place;
  const use_mode mode = shape.writes ? use_mode::read_write : use_mode::read;
  if (recorder* const recording = recorder::current())
    recording->note_pointer({data, place, mode, 0, link.offset, shape});
  if (place == nullptr) {
    deliver_if(acquire_on_host(data, {link.offset, shape}, shape.writes));
    const std::lock_guard guard(data.lock);
    data.host.is_fixed = true;
    return data.host.address_of(link.offset);
  }
  const recording_scope runs_now(nullptr);
  const replica& fixed = fix_replica(data, *place);
  use_on(*data.home, data, link, shape, mode, "accelerator_pointer").get();
  return fixed.address_of(link.offset);
}

accelerator_view home_of_view(const view_link& link) {
  const storage& data = storage::of(link, "get_source_accelerator_view");
  return access::adopt(*ref<queue>(data.home ? data.home.get() : &host_queue()).detach());
}

void set_view_priority(const view_link& link, memory_priority priority) {
  storage& data = storage::of(link, "set_priority");
  const std::lock_guard guard(data.lock);
  data.priority = priority;
  data.devices.for_each_near({0, data.bytes}, list_for_eviction);
}

}  // namespace hc::detail
