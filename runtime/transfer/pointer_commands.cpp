// Turns copies, fills and prefetches into commands.
#include "allocation/heap.hpp"
#include "base/text.hpp"
#include "queue/command.hpp"
#include "queue/registry.hpp"
#include "transfer/copy_command.hpp"

#include <hc/completion_future.hpp>
#include <hc/exception.hpp>

#include <cstdint>

namespace hc {
namespace detail {
namespace {

device* separate_memory_of(const std::optional<allocation>& known) {
  return known && known->kind == memory::device && !known->owner->capabilities().works_in_host_memory
             ? known->owner
             : nullptr;
}

/// Validates one transfer, and submits it.
class transfer_builder {
 public:
  transfer_builder(const accelerator_view& view, profile::activity activity)
      : queue_(queue_of(view)),
        request_{.activity = activity, .name = {.text = profile::noun_for(activity)}, .task = marker_work{}} {
  }

  /// Returns the allocation that it is in, if it is in one.
  std::optional<allocation> check_range(const char* role, const void* start, std::size_t bytes) const {
    if (start == nullptr) refuse("the ", role, " of ", bytes, " bytes is null");
    if (bytes > PTRDIFF_MAX) refuse(bytes, " bytes exceed the limit of ", PTRDIFF_MAX);
    const auto known = heap::instance().find(start);
    if (!known || known->offset_of(start) == known->bytes) return std::nullopt;

    const std::size_t offset = known->offset_of(start);
    if (bytes > known->bytes - offset) {
      refuse("the ", role, " of ", bytes, " bytes at offset ", offset, " overruns its allocation of ",
             known->bytes);
    }
    return known;
  }

  /// `check_range`, for memory that this queue must be able to move.
  std::optional<allocation> check_own_range(const char* role, const void* start, std::size_t bytes) const {
    auto known = check_range(role, start, bytes);
    check_back_end(role, separate_memory_of(known));
    return known;
  }

  void check_back_end(const char* role, const device* home) const {
    if (home == nullptr || home->is_in_family_of(queue_.accelerator())) return;
    refuse("the ", role, " is device memory of ", home->info().name, ": use a queue of that accelerator");
  }

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    throw runtime_exception(text(describe(request_.activity, request_.name, queue_), ": ", parts...));
  }

  device& accelerator() const noexcept { return queue_.accelerator(); }
  command_request& request() noexcept { return request_; }
  completion_future submit_after(const completion_future& after) const {
    return submit(queue_, after, request_);
  }

 private:
  queue& queue_;
  command_request request_;
};

const char* name_of_place(const std::optional<allocation>& known) {
  return known ? name_of(known->kind) : "host";
}

bool overlap(const void* a, const void* b, std::size_t bytes) {
  const auto first = reinterpret_cast<std::uintptr_t>(a);
  const auto second = reinterpret_cast<std::uintptr_t>(b);
  return (first < second ? second - first : first - second) < bytes;
}

completion_future prefetch(const completion_future& after, const accelerator_view& view,
                           const prefetch_work& hint) {
  transfer_builder builder(view, profile::activity::prefetch);
  if (hint.bytes != 0) {
    const auto known = builder.check_own_range("range", hint.memory, hint.bytes);
    if (!known || known->kind == memory::shared) builder.request().task = hint;
    if (known && known->kind == memory::shared && builder.accelerator().info().supports_prefetch)
      ++builder.accelerator().transfers.prefetches;
  }
  if (hint.to_host) builder.request().name.text = "prefetch to host";
  return builder.submit_after(after);
}

}  // namespace
}  // namespace detail

completion_future completion_future::then_copy(const accelerator_view& queue, const void* source,
                                               void* destination, std::size_t bytes) const {
  detail::transfer_builder builder(queue, detail::profile::activity::copy);
  std::string name;
  if (bytes != 0) {
    const auto from = builder.check_range("source", source, bytes);
    const auto to = builder.check_range("destination", destination, bytes);
    detail::device* const giver = detail::separate_memory_of(from);
    detail::device* const taker = detail::separate_memory_of(to);
    if (detail::needs_host_between(giver, taker)) {
      builder.refuse("no queue reaches the device memory of both ", giver->info().name, " and ",
                     taker->info().name, ": copy through host memory, or use views");
    }
    builder.check_back_end("source", giver);
    builder.check_back_end("destination", taker);
    if (detail::overlap(source, destination, bytes)) {
      builder.refuse("the ", bytes, " bytes at ", source, " overlap those at ", destination);
    }
    name.append("copy ").append(detail::name_of_place(from)).append(" to ").append(detail::name_of_place(to));
    detail::count_copy(giver, taker, bytes);
    builder.request().name = {.text = name, .is_static = false};
    builder.request().task = detail::copy_work{source, destination, bytes};
  }
  return builder.submit_after(*this);
}

completion_future completion_future::then_fill_bytes(const accelerator_view& queue, void* destination,
                                                     const void* element, std::size_t element_bytes,
                                                     std::size_t count) const {
  detail::transfer_builder builder(queue, detail::profile::activity::fill);
  if (count > PTRDIFF_MAX / element_bytes) {
    builder.refuse(count, " elements of ", element_bytes, " bytes exceed the limit of ", PTRDIFF_MAX,
                   " bytes");
  }
  if (count != 0) {
    builder.check_own_range("destination", destination, count * element_bytes);
    builder.request().task = detail::fill_work{destination, element, element_bytes, count * element_bytes};
    builder.request().payload = {.size = element_bytes};
    builder.request().payload_source = const_cast<void*>(element);
  }
  return builder.submit_after(*this);
}

completion_future completion_future::then_prefetch(const accelerator_view& queue, const void* memory,
                                                   std::size_t bytes) const {
  return detail::prefetch(*this, queue, {memory, bytes, false});
}

completion_future completion_future::then_prefetch_to_host(const accelerator_view& queue, const void* memory,
                                                           std::size_t bytes) const {
  return detail::prefetch(*this, queue, {memory, bytes, true});
}

completion_future completion_future::then_discard(const accelerator_view& queue, void* memory,
                                                  std::size_t bytes) const {
  detail::transfer_builder builder(queue, detail::profile::activity::discard);
  const auto known = bytes != 0 ? builder.check_own_range("range", memory, bytes) : std::nullopt;
  const detail::device& user = builder.accelerator();
  if (known && known->kind == hc::memory::shared &&
      (user.capabilities().discards_any_shared_memory || user.is_in_family_of(*known->owner))) {
    builder.request().task = detail::discard_work{memory, bytes};
  }
  return builder.submit_after(*this);
}

}  // namespace hc
