// Memory that kernels reach through plain pointers.
#pragma once

#include <hc/accelerator.hpp>
#include <hc/detail/platform.hpp>

#include <cstddef>
#include <type_traits>

namespace hc {

/// Where an allocation lives. Pointers are never synchronised for you: order accesses with futures.
enum class memory {
  shared,  ///< Shared virtual memory: one address for the host and its accelerator, moved on demand.
  device,  ///< The accelerator's own memory. The host reaches it only through copies.
  pinned,  ///< Host memory that its accelerator reaches directly.
};

namespace detail {

/// A null `owner` leaves the choice to the runtime.
HC_API void* allocate(std::size_t count, std::size_t element_bytes, std::size_t alignment, memory kind,
                      const accelerator* owner);

HC_API void* allocate_in_order(std::size_t count, std::size_t element_bytes, std::size_t alignment,
                               memory kind, const accelerator_view& queue);

template <class T>
concept allocatable = std::is_object_v<T> && !std::is_const_v<T>;

}  // namespace detail

/// Uninitialised room for `count` elements, aligned to 256 bytes or more; null for none. Throws
/// `out_of_memory`.
template <detail::allocatable T>
[[nodiscard]] T* allocate(std::size_t count, memory kind, const accelerator& owner) {
  return static_cast<T*>(detail::allocate(count, sizeof(T), alignof(T), kind, &owner));
}

/// The same on the default accelerator.
template <detail::allocatable T>
[[nodiscard]] T* allocate(std::size_t count, memory kind = memory::shared) {
  return static_cast<T*>(detail::allocate(count, sizeof(T), alignof(T), kind, nullptr));
}

/// In the queue's order: it may reuse memory that earlier commands of this queue still use, so only work that
/// is ordered after them may touch it.
template <detail::allocatable T>
[[nodiscard]] T* allocate(std::size_t count, memory kind, const accelerator_view& queue) {
  return static_cast<T*>(detail::allocate_in_order(count, sizeof(T), alignof(T), kind, queue));
}

/// Frees an allocation once the commands and host continuations submitted so far have ended, without waiting
/// for them. Null is ignored; any other pointer that `allocate` did not return, or a second free, throws.
HC_API void deallocate(const void* allocation);

}  // namespace hc
