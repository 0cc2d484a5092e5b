// The lists of a deep copy, which may have millions of items and live for milliseconds.
#pragma once

#include <cstddef>
#include <vector>

namespace hc::detail::present {

/// A large list comes from the host's pool, in huge pages: faulting in new memory would take a third of a
/// deep copy's time.
void* allocate_list(std::size_t bytes);
void free_list(void* memory, std::size_t bytes) noexcept;

template <class T>
struct list_allocator {
  using value_type = T;

  list_allocator() = default;
  template <class U>
  list_allocator(const list_allocator<U>& /*other*/) noexcept {}

  // NOLINTBEGIN(bugprone-sizeof-expression): some lists are of pointers.
  T* allocate(std::size_t count) const { return static_cast<T*>(allocate_list(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) const noexcept { free_list(memory, count * sizeof(T)); }
  // NOLINTEND(bugprone-sizeof-expression)

  bool operator==(const list_allocator&) const = default;
};

template <class T>
using long_vector = std::vector<T, list_allocator<T>>;

}  // namespace hc::detail::present
