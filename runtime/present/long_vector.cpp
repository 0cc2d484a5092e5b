#include "present/long_vector.hpp"

#include "allocation/heap.hpp"
#include "base/pages.hpp"
#include "queue/registry.hpp"

#include <new>

namespace hc::detail::present {
namespace {

constexpr std::size_t least_pooled_bytes = std::size_t{1} << 20;

}  // namespace

void* allocate_list(std::size_t bytes) {
  if (bytes < least_pooled_bytes) return ::operator new(bytes);
  const block* const found = heap::instance().take({host_queue().accelerator(), bytes, memory::pinned});
  if (found == nullptr) throw std::bad_alloc();
  prefer_huge_pages(found->start, bytes);
  return found->start;
}

void free_list(void* memory, std::size_t bytes) noexcept {
  if (bytes < least_pooled_bytes) return ::operator delete(memory);
  block* uncached = nullptr;
  heap::instance().drop(memory, true, uncached);
  if (uncached != nullptr) heap::free(*uncached);
}

}  // namespace hc::detail::present
