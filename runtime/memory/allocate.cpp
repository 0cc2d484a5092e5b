#include "core/access.hpp"
#include "core/registry.hpp"
#include "core/text.hpp"
#include "core/thread_context.hpp"
#include "memory/allocation_table.hpp"
#include "memory/deferred_free.hpp"

#include <hc/exception.hpp>
#include <hc/memory.hpp>

#include <cstddef>
#include <memory>

namespace hc {

void* detail::allocate(std::size_t count, std::size_t element_bytes, std::size_t alignment, memory kind,
                       const accelerator* owner) {
  refuse_inside_kernel("allocate");
  device& home = owner != nullptr ? access::device_of(*owner) : default_device();
  if (count == 0) return nullptr;

  constexpr std::size_t most_bytes = PTRDIFF_MAX;
  const std::size_t padding = alignment > allocation_alignment ? alignment : 0;
  if (count > (most_bytes - padding) / element_bytes) {
    throw out_of_memory(text("allocate on ", home.info().name, ": ", count, " elements of ", element_bytes,
                             " bytes exceed the limit of ", most_bytes, " bytes"));
  }
  const std::size_t bytes = count * element_bytes;
  const std::size_t block_bytes = bytes + padding;
  void* block = home.allocate(block_bytes, kind);
  if (block == nullptr) {
    // A deferred free may also have ended by itself in the meantime.
    if (bytes <= home.info().memory_bytes) reclaim_deferred_frees(home);
    block = home.allocate(block_bytes, kind);
  }
  if (block == nullptr) {
    const std::size_t limit = kind == memory::device ? home.info().memory_bytes : physical_memory_bytes();
    throw out_of_memory(text("allocate on ", home.info().name, ": no room for ", bytes, " bytes of ",
                             name_of(kind), " memory, whose size is ", limit));
  }

  void* start = block;
  std::size_t room = block_bytes;
  std::align(alignment, bytes, start, room);
  allocation_table::instance().insert({start, bytes, kind, &home, block, block_bytes});
  return start;
}

void deallocate(const void* allocation) {
  if (allocation == nullptr) return;
  detail::refuse_inside_kernel("deallocate");
  auto& table = detail::allocation_table::instance();
  if (const auto dropped = table.extract(allocation)) return detail::free_after_pending_work(*dropped);

  if (const auto around = table.find(allocation)) {
    throw runtime_exception(detail::text("deallocate of ", allocation, ": it points ",
                                         around->offset_of(allocation), " bytes into the allocation at ",
                                         around->start));
  }
  throw runtime_exception(
      detail::text("deallocate of ", allocation, ": it is not from hc::allocate, or was freed already"));
}

}  // namespace hc
