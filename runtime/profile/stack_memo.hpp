// Recognises a call stack that the thread has unwound before, at a small part of the cost of unwinding it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace hc::detail::profile {

struct call_site;

/// The words of a stack that hold its return addresses, innermost first.
using return_slots = std::span<const std::uintptr_t* const>;

/// A tree of one thread's stacks. The stack pointer says where the first return address is, and each return
/// address says where the next one is. So a lookup reads only the frames of calls that are in progress.
class stack_memo {
 public:
  /// `top` is the address of the calling function's frame. Null if the stack is not known.
  const call_site* find(const void* top) const noexcept;

  /// Remembers the stack as it is now. When there are too many, it forgets the others.
  void add(const void* top, return_slots slots, const call_site& site);

 private:
  /// An inner node has `next`, and a leaf has `site`.
  struct node {
    std::uint64_t key = 0;  ///< A hash of the top and the return addresses so far. Zero in a free place.
    const std::uintptr_t* next = nullptr;
    const call_site* site = nullptr;
  };

  /// The place of that node, or the free place where it belongs.
  std::size_t place_of(std::uint64_t key) const noexcept;
  void put(const node& entry) noexcept;

  std::vector<node> nodes_;  ///< A hash table that is at most half full. Its size is a power of two.
  std::size_t used_ = 0;
};

}  // namespace hc::detail::profile
