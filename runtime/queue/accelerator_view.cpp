#include "base/fork.hpp"
#include "future/access.hpp"
#include "queue/registry.hpp"

#include <hc/accelerator.hpp>
#include <hc/accelerator_view.hpp>

namespace hc {

using detail::queue_of;

void detail::retain(queue* held) noexcept { held->retain(); }
void detail::release(queue* held) noexcept {
  if (!is_locked_out()) held->release();
}

accelerator accelerator_view::get_accelerator() const {
  return detail::access::accelerator_of(queue_of(*this).accelerator());
}

queue_priority accelerator_view::get_queue_priority() const { return queue_of(*this).options().priority; }

void accelerator_view::wait(hcWaitMode /*mode*/) const { queue_of(*this).wait(); }

void accelerator_view::flush() const { queue_of(*this).commands().flush(); }

completion_future accelerator_view::create_marker(memory_scope /*reach*/) const {
  return completion_future().then_marker(*this);
}

completion_future accelerator_view::create_blocking_marker(const completion_future& dependency,
                                                           memory_scope /*reach*/) const {
  detail::command_request request = detail::marker_request();
  request.blocks_queue = true;
  return detail::submit(queue_of(*this), dependency, request);
}

completion_future completion_future::then_marker(const accelerator_view& queue) const {
  return detail::submit(queue_of(queue), *this, detail::marker_request());
}

void* accelerator_view::native_handle() const {
  detail::queue& self = queue_of(*this);
  void* const handle = self.commands().native_handle();
  if (handle != nullptr) self.expect_foreign_work();
  return handle;
}

}  // namespace hc
