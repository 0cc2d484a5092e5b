#include "allocation/heap.hpp"
#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "future/access.hpp"
#include "queue/pending_work.hpp"
#include "queue/registry.hpp"

#include <hc/exception.hpp>
#include <hc/memory_hints.hpp>
#include <hc/pinned_range.hpp>
#include <hc/pointer_info.hpp>

#include <utility>

namespace hc {
namespace {

using detail::access;
using detail::heap;
using detail::text;

detail::allocation allocation_around(const char* operation, const void* memory, std::size_t bytes) {
  detail::refuse_if_locked_out(operation);
  const auto known = heap::instance().find(memory);
  if (!known)
    throw runtime_exception(text(operation, " of ", memory, ": it is not from hc::allocate, or was freed"));
  if (bytes > known->bytes - known->offset_of(memory)) {
    throw runtime_exception(text(operation, ": the range of ", bytes, " bytes at offset ",
                                 known->offset_of(memory), " overruns its allocation of ", known->bytes));
  }
  return *known;
}

}  // namespace

void advise(const void* memory, std::size_t bytes, advice use) {
  if (bytes == 0) return;
  const detail::allocation known = allocation_around("advise", memory, bytes);
  known.owner->advise(memory, bytes, known.kind, use);
}

void set_priority(const void* memory, std::size_t bytes, memory_priority priority) {
  if (bytes == 0) return;
  const detail::allocation known = allocation_around("set_priority", memory, bytes);
  known.owner->set_priority(memory, bytes, priority);
}

std::optional<pointer_info> query_pointer(const void* pointer) {
  detail::refuse_if_locked_out("query_pointer");
  const auto known = heap::instance().find(pointer);
  if (!known || known->offset_of(pointer) == known->bytes) return std::nullopt;
  detail::device& host = detail::host_queue().accelerator();
  detail::device* const place =
      known->kind == memory::pinned || known->owner->capabilities().works_in_host_memory ? &host
      : known->kind == memory::device                                                    ? known->owner
                                      : known->owner->location_of(pointer, host);
  pointer_info facts = {known->start, known->bytes, known->kind, access::accelerator_of(*known->owner),
                        std::nullopt};
  if (place != nullptr) facts.location = access::accelerator_of(*place);
  return facts;
}

pinned_range::pinned_range(const void* memory, std::size_t bytes, const accelerator& owner)
    : start_(bytes != 0 ? memory : nullptr) {
  if (bytes == 0) return;
  detail::refuse_if_locked_out("pinning");
  detail::device& home = access::device_of(owner);
  void* const start = const_cast<void*>(memory);
  if (memory == nullptr || bytes > PTRDIFF_MAX ||
      !heap::instance().add_pinned_range({start, bytes, memory::pinned, &home})) {
    throw runtime_exception(
        text("pinning of ", bytes, " bytes at ", memory,
             ": the range is null or too long, or overlaps one that hc has allocated or pinned"));
  }
  try {
    home.pin(start, bytes);
  } catch (...) {
    heap::instance().remove_pinned_range(start);
    throw;
  }
}

pinned_range::pinned_range(pinned_range&& other) noexcept : start_(std::exchange(other.start_, nullptr)) {}

pinned_range& pinned_range::operator=(pinned_range other) noexcept {
  std::swap(start_, other.start_);
  return *this;
}

pinned_range::~pinned_range() {
  if (start_ == nullptr || detail::is_locked_out()) return;
  // As a kernel's capture it dies with that kernel, which cannot be waited for from there.
  if (!detail::this_thread_context.in_bookkeeping) {
    for (detail::queue_snapshot& busy : detail::pending_work::scan_streams()) busy.wait();
  }
  const detail::allocation range = heap::instance().remove_pinned_range(start_);
  range.owner->unpin(range.start);
}

}  // namespace hc
