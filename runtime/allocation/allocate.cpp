#include "allocation/deferred_free.hpp"
#include "allocation/heap.hpp"
#include "allocation/room.hpp"
#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "future/access.hpp"
#include "queue/registry.hpp"

#include <hc/exception.hpp>
#include <hc/memory.hpp>
#include <hc/memory_pool.hpp>

namespace hc {
namespace detail {
namespace {

__attribute__((always_inline)) inline void* allocate_for_user(device& owner, std::size_t count,
                                                              std::size_t element_bytes,
                                                              std::size_t alignment, memory kind,
                                                              const queue* in_order_of) {
  const host_task_exemption allowed;
  refuse_inside_kernel("allocate");
  if (count == 0) return nullptr;
  const block_request request = {
      owner, bytes_of("allocate", count, element_bytes), kind, holder::user, alignment, in_order_of};
  block* const found = find_room(request);
  if (found == nullptr) throw_no_room("allocate", request);
  found->allocated = allocation_stamp::now();
  return found->start;
}

[[noreturn]] void refuse_free(const void* pointer) {
  if (const auto around = heap::instance().find(pointer); around && around->start != pointer) {
    throw runtime_exception(text("deallocate of ", pointer, ": it points ", around->offset_of(pointer),
                                 " bytes into the allocation at ", around->start));
  }
  throw runtime_exception(
      text("deallocate of ", pointer, ": it is not from hc::allocate, or was freed already"));
}

}  // namespace

void* allocate(std::size_t count, std::size_t element_bytes, std::size_t alignment, memory kind,
               const accelerator* owner) {
  device& home = owner != nullptr ? access::device_of(*owner) : default_device();
  return allocate_for_user(home, count, element_bytes, alignment, kind, nullptr);
}

void* allocate_in_order(std::size_t count, std::size_t element_bytes, std::size_t alignment, memory kind,
                        const accelerator_view& queue) {
  const detail::queue& user = queue_of(queue);
  return allocate_for_user(user.accelerator(), count, element_bytes, alignment, kind, &user);
}

}  // namespace detail

using detail::access;
using detail::heap;

void deallocate(const void* allocation) {
  if (allocation == nullptr || detail::is_locked_out()) return;
  const detail::host_task_exemption allowed;
  detail::refuse_inside_kernel("deallocate");
  const bool is_idle = detail::busy_owners::is_empty();
  detail::block* left = nullptr;
  if (!heap::instance().drop(allocation, is_idle, left)) detail::refuse_free(allocation);
  if (left == nullptr) return;
  if (is_idle) {
    heap::free(*left);
  } else {
    detail::free_after_pending_work(*left);
  }
}

pool_statistics memory_pool::statistics() const {
  detail::refuse_if_locked_out("use of a memory pool");
  return heap::instance().statistics(access::device_of(owner_));
}
void memory_pool::set_limit(std::size_t bytes) const {
  detail::refuse_if_locked_out("use of a memory pool");
  heap::instance().set_limit(access::device_of(owner_), bytes);
}
void memory_pool::trim(std::size_t keep) const {
  detail::refuse_if_locked_out("use of a memory pool");
  heap::instance().trim(access::device_of(owner_), keep);
}

}  // namespace hc
