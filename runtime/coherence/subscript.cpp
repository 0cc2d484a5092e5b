// The runtime's side of a host subscript.
#include "base/thread_context.hpp"
#include "coherence/host_access.hpp"

#include <hc/detail/view/view_acquire.hpp>
#include <hc/exception.hpp>

namespace hc::detail {
namespace {

/// A raw pointer, so that it works even while the thread's destructors run. Throwing frees it.
thread_local constinit failure_ptr* last_failure = nullptr;

failure_ptr try_acquire(storage& data, std::size_t offset, const view_shape& shape) noexcept {
  try {
    if (this_thread_context.in_host_task) {
      throw runtime_exception(
          "a host task uses an array, or a view that it did not capture by value: capture an array_view. A "
          "function that cannot be copied must hold its views directly, and not in a container");
    }
    if (this_thread_views.in_kernel) {
      throw runtime_exception(
          "a kernel uses an array, or a view that it did not capture by value: capture an array_view. For "
          "old code, see docs/porting.md");
    }
    return acquire_on_host(data, {offset, shape}, shape.writes);
  } catch (...) {
    return current_failure();
  }
}

}  // namespace

host_address acquire_view(std::uintptr_t record, std::size_t offset, const view_shape& shape) noexcept {
  if (is_locked_out()) return {};
  storage& data = storage::of(record);
  if (this_thread_views.in_checked_kernel && !this_thread_context.in_host_task &&
      data.address_on_checked.load() != host_address{})
    return data.address_on_checked.load();
  const failure_ptr failed = try_acquire(data, offset, shape);
  if (!failed) return data.bytes != 0 ? data.host_start() : no_elements;
  delete std::exchange(last_failure, new (std::nothrow) failure_ptr(failed));

  // So that the optimiser cannot give a later subscript this result.
  const std::lock_guard guard(data.lock);
  data.has_grants = true;
  data.end_epoch();
  return {};
}

void throw_acquire_failure() {
  refuse_if_locked_out("subscript of a view");
  const std::unique_ptr<failure_ptr> failed(std::exchange(last_failure, nullptr));
  if (failed) deliver(**failed);
  throw runtime_exception("subscript of a view whose data could not be brought to the host");
}

}  // namespace hc::detail
