// Builds a command from a request, and gives it to its queue.
#include "base/thread_context.hpp"
#include "future/node_storage.hpp"
#include "future/recorder.hpp"
#include "queue/command.hpp"
#include "queue/queue.hpp"

#include <cstring>

namespace hc::detail {

/// Holds the new command's own count until a stream or a queue has taken that over.
class command_builder {
 public:
  command_builder(queue& owner, const command_request& request, std::unique_ptr<data_use> uses) {
    node_storage storage(sizeof(command),
                         node_storage::room_for(request.payload) + node_storage::room_for(request.name));
    void* const payload = storage.take(request.payload);
    if (request.bind_views != nullptr) {
      uses = request.bind_views(request.payload, request.payload_source, payload, owner.accelerator());
    } else if (request.payload.move != nullptr) {
      request.payload.move(request.payload_source, payload);
    } else if (request.payload.size != 0) {
      std::memcpy(payload, request.payload_source, request.payload.size);
    }
    const profile::name name = storage.keep(request.name);
    built_ = ref<command>::adopt(&storage.build<command>(owner, request, name, payload));
    future_ = access::adopt(*built_);
    built_->uses_ = std::move(uses);
  }

  void note_call(std::unique_ptr<profile::host_call> call) noexcept { built_->call_ = std::move(call); }

  [[gnu::always_inline]] completion_future enqueue(const completion_future& after,
                                                   std::unique_ptr<command_value> result) {
    command& created = *built_;
    created.value_ = std::move(result);
    created.home().accelerator().prepare(created);
    created.set_input(after);
    const bool is_resolved = created.resolve_input();
    created.home().enqueue(created, is_resolved);
    completion_future future = hand_over();
    if (!is_resolved) created.await_input();
    return future;
  }

  /// The caller keeps other commands out of the stream meanwhile.
  completion_future enter_stream() noexcept {
    if (!built_->try_bind()) std::terminate();
    built_->apply(command_event::released);
    built_->enter_stream();
    return hand_over();
  }

 private:
  completion_future hand_over() noexcept {
    built_.detach()->owner().note_submission();
    return std::move(future_);
  }

  completion_future future_;
  ref<command> built_;
};

namespace {

/// Apart from `submit`, so that a program that is not traced pays for one branch.
[[gnu::noinline]] completion_future submit_traced(queue& owner, const completion_future& after,
                                                  const command_request& request,
                                                  std::unique_ptr<data_use>& uses,
                                                  std::unique_ptr<command_value>& result) {
  auto call = profile::host_call::if_traced(request.function, request.began);
  command_builder builder(owner, request, std::move(uses));
  builder.note_call(std::move(call));
  return builder.enqueue(after, std::move(result));
}

}  // namespace

completion_future submit(queue& owner, const completion_future& after, const command_request& request,
                         std::unique_ptr<data_use> uses, std::unique_ptr<command_value> result) {
  refuse_inside_kernel("a command");
  if (recorder* const recording = recorder::current()) [[unlikely]]
    return recording->add(&owner, after, request, std::move(uses), std::move(result));
  refuse_if_recorded(after, "a command outside the recording");
  this_thread_context.has_submitted = true;
  if (profile::is_tracing()) [[unlikely]]
    return submit_traced(owner, after, request, uses, result);
  return command_builder(owner, request, std::move(uses)).enqueue(after, std::move(result));
}

completion_future submit_unissued(queue& owner, const command_request& request,
                                  std::unique_ptr<data_use> uses) {
  return command_builder(owner, request, std::move(uses)).enter_stream();
}

}  // namespace hc::detail
