// A second CPU loop for a kernel with many views, for the launches in which they do not overlap.
//
// Without it the compiler tests each written view against each row that the kernel reads, for every row of
// items. For a large stencil on short rows that takes half as long as the kernel itself.
#pragma once

#include <hc/detail/kernel/cpu_entry.hpp>

#include <cstddef>
#include <utility>

namespace hc::detail {

/// Smaller kernels need few tests, and are not worth compiling twice.
template <class Body>
inline constexpr bool gains_from_unaliased_entry =
    exchanges_pointers && has_views_to_strip<Body> && !Body::has_groups && sizeof(Body) >= 256;

/// GCC learns that a pointer is `__restrict__` only from a parameter of the function that it is compiling.
template <class Body, class... Void>
HC_DETAIL_KERNEL_LOOP void run_unaliased_items(const Body& __restrict__ stored, const launch_shape& shape,
                                               const item_box& box, Void* __restrict__... written) {
  loop_link loop;  // NOLINT(misc-const-correctness)
  const auto run = [&](const Body& body) { detail::run_box(body, shape, box, loop); };
  detail::with_local_copy(stored, run, static_cast<void*>(written)...);
}

template <class Body, std::size_t... P>
bool run_with_own_pointers(const Body& stored, const launch_shape& shape, const item_box& box,
                           std::index_sequence<P...> /*pointers*/) {
  pointer_exchange& exchange = this_thread_exchange;
  exchange = {.left = most_exchanged_pointers, .is_collecting = true};
  this_thread_views.strips_copies = true;
  static_cast<void>(Body(stored));
  this_thread_views.strips_copies = false;
  exchange.left = 0;
  if (box.last[0] == 0 && exchange.has_duplicates()) return false;
  detail::run_unaliased_items(stored, shape, box, exchange.pointers[P]...);
  return true;
}

/// As `cpu_entry`, for a launch that reaches the elements of each writable view through that view alone. The
/// runtime uses it only if it returns true for an empty box.
template <class Body>
bool unaliased_entry(const void* stored, const launch_shape& shape, const item_box& box) {
  return detail::run_with_own_pointers(*static_cast<const Body*>(stored), shape, box,
                                       std::make_index_sequence<most_exchanged_pointers>());
}

}  // namespace hc::detail
