// The loop that a kernel is inlined into on a CPU.
#pragma once

#include <hc/detail/abi/grid.hpp>
#include <hc/detail/kernel/local_copy.hpp>
#include <hc/detail/kernel/order_proof.hpp>
#include <hc/detail/platform.hpp>

#include <bit>
#include <climits>
#include <cstdint>

namespace hc::detail {

/// Divides non-negative integers by a group size with a multiplication, which vectorises.
class group_divider {
 public:
  explicit group_divider(int divisor)
      : divisor_(divisor),
        shift_(31 + static_cast<int>(std::bit_width(static_cast<unsigned>(divisor - 1)))),
        factor_(static_cast<std::uint32_t>(
            ((std::uint64_t{1} << shift_) - 1) / static_cast<unsigned>(divisor) + 1)) {}

  int operator()(int value) const {
    return static_cast<int>(std::uint64_t{factor_} * static_cast<std::uint32_t>(value) >> shift_);
  }
  std::int64_t operator()(std::int64_t value) const { return value / divisor_; }

 private:
  int divisor_;
  int shift_;
  std::uint32_t factor_;
};

/// Rows run straight across groups, so a small group costs nothing. What a kernel does not read of its
/// position is never computed.
template <class Counter, class Body>
HC_DETAIL_INLINE_CALLS void run_rows(const Body& body, const launch_shape shape, const item_box box,
                                     loop_link& loop) {
  const group_divider group_of(shape.group[0]);
  const auto first = static_cast<Counter>(box.first[0]);
  const auto last = static_cast<Counter>(box.last[0]);
  for (std::int64_t z = box.first[2]; z < box.last[2]; ++z) {
    for (std::int64_t y = box.first[1]; y < box.last[1]; ++y) {
      const std::int64_t group_y = y / shape.group[1];
      const std::int64_t group_z = z / shape.group[2];
      const auto local_y = static_cast<int>(y % shape.group[1]);
      const auto local_z = static_cast<int>(z % shape.group[2]);
#ifndef __clang__
      // If the kernel ignores `y`, GCC would make that loop the innermost one, and then vectorise nothing.
      asm volatile("");
#endif
      for (Counter x = first; x < last; ++x) {
        const Counter group_x = group_of(x);
        const auto local_x = static_cast<int>(x - group_x * shape.group[0]);
        body(shape, work_item{{x, y, z}, {group_x, group_y, group_z}, {local_x, local_y, local_z}, &loop});
        if (loop.is_taken_over) return;
      }
    }
  }
}

template <class Body>
HC_DETAIL_INLINE_CALLS void run_box(const Body& body, const launch_shape& shape, const item_box& box,
                                    loop_link& loop) {
  // A 64-bit counter under the kernel's `int i = lp.gridIdx[0]` would stop vectorisation.
  if constexpr (Body::has_wide_rows) {
    if (box.last[0] > INT_MAX) return detail::run_rows<std::int64_t>(body, shape, box, loop);
  }
  detail::run_rows<int>(body, shape, box, loop);
}

/// A body of the phase form, which has its own loops over the items.
template <class Body>
concept whole_group_body = requires { &Body::run_whole_groups; };

#if defined(__clang__)
#define HC_DETAIL_KERNEL_LOOP __attribute__((flatten))
#else
// GCC learns of `__restrict__` members only from a parameter of the function that it is compiling.
#define HC_DETAIL_KERNEL_LOOP __attribute__((flatten, noinline, noclone))
#endif

/// The compiler is not told that the items are independent, because GCC and clang would then also reorder the
/// accesses within one item. "What the compiler is told" in docs/architecture.md has the reasoning.
template <class Body>
HC_DETAIL_KERNEL_LOOP bool run_items(const Body& __restrict__ stored, const launch_shape& shape,
                                     const item_box& box) {
  // NOLINTBEGIN(misc-const-correctness): the phase form changes neither.
  loop_link loop;
  bool is_independent = true;
  // NOLINTEND(misc-const-correctness)
  detail::with_local_copy(stored, [&](const Body& body) HC_DETAIL_INLINE_CALLS {
    if constexpr (whole_group_body<Body>) {
      body.run_whole_groups(box);
    } else {
      const order_proof proof;
      detail::run_box(body, shape, box, loop);
      is_independent = __builtin_constant_p(loop.has_waited) && proof.is_unordered();
    }
  });
  return is_independent;
}

/// Runs the box, up to and including the first item that waits for its group. Returns whether the compiler
/// has proved that items cannot communicate, in which case a box may hold many groups. An empty box only
/// asks.
template <class Body>
bool cpu_entry(const void* stored, const launch_shape& shape, const item_box& box) {
  return detail::run_items(*static_cast<const Body*>(stored), shape, box);
}

/// One item, with the checks of its views left in.
template <class Body>
void checked_entry(const void* stored, const launch_shape& shape, const work_item& item) {
  (*static_cast<const Body*>(stored))(shape, item);
}

/// One item on a fiber of `cpu`.
template <class Body>
__attribute__((flatten)) void fiber_entry(const void* stored, const launch_shape& shape,
                                          const work_item& item) {
  detail::with_local_copy(*static_cast<const Body*>(stored),
                          [&](const Body& body) HC_DETAIL_INLINE_CALLS { body(shape, item); });
}

/// A third copy of the kernel is compiled only where it can differ from the checked one.
template <class Body>
constexpr item_entry fiber_entry_of() {
  if constexpr (Body::has_groups && has_views_to_strip<Body> && !whole_group_body<Body>) {
    return &fiber_entry<Body>;
  } else {
    return &checked_entry<Body>;
  }
}

}  // namespace hc::detail
