#include "allocation/deferred_free.hpp"
#include "allocation/room.hpp"
#include "base/fork.hpp"
#include "coherence/host_access.hpp"
#include "coherence/view_uses.hpp"
#include "future/recorder.hpp"
#include "queue/registry.hpp"

#include <hc/buffer.hpp>
#include <hc/exception.hpp>

namespace hc::detail {

/// The runtime cannot see which kernels use the raw pointers, so a marker that touches the device side stands
/// in for all that is in the queue.
struct untyped_buffer::state {
  ref<storage> data;
  ref<queue> user;
  device* place;
  replica* sides[2] = {};  ///< Null while not allocated. On `cpu` both are the host's.

  replica*& at(side where) { return sides[where == side::host ? 0 : 1]; }
  static side other_than(side where) { return where == side::host ? side::device : side::host; }

  replica& allocated(side where) {
    if (at(where) == nullptr && where == side::device && place != nullptr)
      at(where) = &fix_replica(*data, *place);
    if (at(where) == nullptr) {
      data->ensure_host();
      data->host.is_fixed = true;
      at(where) = &data->host;
    }
    return *at(where);
  }

  completion_future use_on_device(use_mode mode, const char* function) const {
    auto uses = std::make_unique<view_uses>();
    uses->add(*data, data->whole(), place, mode);
    return submit_marker(*user, std::move(uses), function);
  }

  void wait_for_users(const replica& copy) const {
    record_guard guard(data->lock);
    const dependency_list users = copy.state.users(data->all());
    guard.unlock();
    wait_for_each(users);
  }

  void note_queued_work(const char* function) {
    if (at(side::device) != nullptr) use_on_device(use_mode::touch, function);
  }

  void prepare(side where, use_mode mode, const char* function) {
    if (where == side::host && at(side::device) != nullptr)
      refuse_while_recording("bringing a buffer to the host");
    note_queued_work(function);
    allocated(where);
    if (where == side::device) {
      use_on_device(mode, function);
      return;
    }
    if (mode == use_mode::overwrite) {
      const std::lock_guard guard(data->lock);
      data->keep_only(data->host, data->whole(), data->all());
    }
    deliver_if(acquire_on_host(*data, data->whole(), mode != use_mode::read));
    // The user may write through `get` next, so an upload must not be reading it still.
    wait_for_users(data->host);
  }
};

untyped_buffer::untyped_buffer(std::size_t count, std::size_t element_bytes, const accelerator_view& queue)
    : state_(new state{make_ref<storage>(bytes_of("buffer", count, element_bytes)), ref(&queue_of(queue)),
                       place_for(queue_of(queue).accelerator())}) {
  state_->data->pinned_for = place_for(queue_of(queue).accelerator());
}

untyped_buffer::untyped_buffer(untyped_buffer&& other) noexcept = default;

untyped_buffer& untyped_buffer::operator=(untyped_buffer&& other) noexcept {
  untyped_buffer previous(std::move(other));
  std::swap(state_, previous.state_);
  return *this;
}

untyped_buffer::~untyped_buffer() {
  if (is_locked_out()) [[maybe_unused]]
    const state* const the_parents = state_.release();
}

untyped_buffer::state& untyped_buffer::live() const {
  refuse_if_locked_out("use of a buffer");
  if (!state_) throw runtime_exception("use of a buffer that was moved from");
  return *state_;
}

std::size_t untyped_buffer::bytes() const noexcept { return state_ ? state_->data->bytes : 0; }

void* untyped_buffer::get(side where) const {
  storage& data = *live().data;
  if (data.bytes == 0) return nullptr;
  const replica& copy = live().allocated(where);
  if (recorder* const recording = recorder::current())
    recording->note_pointer({data, copy.place, use_mode::touch, 0, data.whole()});
  return copy.data.load();
}

void untyped_buffer::sync(side where) const {
  if (live().data->bytes != 0) live().prepare(where, use_mode::read, "buffer::read");
}

void* untyped_buffer::write(side where, bool keeps_contents) {
  if (live().data->bytes != 0)
    live().prepare(where, keeps_contents ? use_mode::read_write : use_mode::overwrite,
                   keeps_contents ? "buffer::write" : "buffer::overwrite");
  return get(where);
}

void untyped_buffer::set_clean(side where, bool is_clean) {
  state& self = live();
  if (self.data->bytes == 0 || (!is_clean && (self.place == nullptr || self.at(where) == nullptr))) return;
  refuse_while_recording("marking a side of a buffer");
  replica& copy = self.allocated(where);
  const std::lock_guard guard(self.data->lock);
  is_clean ? self.data->keep_only(copy, self.data->whole(), self.data->all())
           : copy.state.invalidate(self.data->all());
}

void untyped_buffer::free(side where) {
  state& self = live();
  if (self.at(where) == nullptr) return;
  refuse_while_recording("freeing one side of a buffer");
  const side other = state::other_than(where);
  if (self.at(other) != nullptr && self.data->bytes != 0) self.prepare(other, use_mode::read, "buffer::free");
  self.note_queued_work("buffer::free");
  replica& dropped = *std::exchange(self.at(where), nullptr);
  if (&dropped == self.at(other)) return;

  self.wait_for_users(dropped);
  record_guard guard(self.data->lock);
  dropped.state.invalidate(self.data->all());
  dropped.data = nullptr;
  block* const memory =
      dropped.place != nullptr ? self.data->remove_replica(dropped) : std::exchange(dropped.memory, nullptr);
  guard.unlock();
  free_idle(*memory);
}

}  // namespace hc::detail
