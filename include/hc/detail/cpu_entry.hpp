// The loop that a kernel is inlined into on a CPU.
#pragma once

#include <hc/detail/grid.hpp>
#include <hc/detail/view_state.hpp>

#include <bit>
#include <climits>
#include <cstdint>
#include <type_traits>

// Items are independent by contract. Clang's counterpart also covers a kernel's private arrays, which
// would be wrong, so there the vectoriser checks for overlap at run time.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDA_ARCH__)
#define HC_DETAIL_INDEPENDENT_ITERATIONS _Pragma("GCC ivdep")
#else
#define HC_DETAIL_INDEPENDENT_ITERATIONS
#endif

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
void run_rows(const Body& body, const launch_shape shape, const item_box box) {
  const group_divider group_of(shape.group[0]);
  const auto first = static_cast<Counter>(box.first[0]);
  const auto last = static_cast<Counter>(box.last[0]);
  for (std::int64_t z = box.first[2]; z < box.last[2]; ++z) {
    for (std::int64_t y = box.first[1]; y < box.last[1]; ++y) {
      const std::int64_t group_y = y / shape.group[1];
      const std::int64_t group_z = z / shape.group[2];
      const auto local_y = static_cast<int>(y % shape.group[1]);
      const auto local_z = static_cast<int>(z % shape.group[2]);
      HC_DETAIL_INDEPENDENT_ITERATIONS
      for (Counter x = first; x < last; ++x) {
        const Counter group_x = group_of(x);
        const auto local_x = static_cast<int>(x - group_x * shape.group[0]);
        body(shape, work_item{{x, y, z}, {group_x, group_y, group_z}, {local_x, local_y, local_z}});
      }
    }
  }
}

template <class Body>
__attribute__((flatten)) void cpu_entry(const void* stored, const launch_shape& shape, const item_box& box) {
  // Stores cannot alias a local copy, so its members stay in registers.
  constexpr bool cheap_to_copy = std::is_nothrow_copy_constructible_v<Body> && sizeof(Body) <= 1024;
  constexpr bool may_hold_views = cheap_to_copy && !std::is_trivially_copyable_v<Body>;
  if constexpr (may_hold_views) this_thread_views.strips_copies = true;
  const std::conditional_t<cheap_to_copy, Body, const Body&> body = *static_cast<const Body*>(stored);
  if constexpr (may_hold_views) this_thread_views.strips_copies = false;

  // A 64-bit counter under the kernel's `int i = lp.gridIdx[0]` would stop vectorisation.
  if constexpr (Body::has_wide_rows) {
    if (box.last[0] > INT_MAX) return run_rows<std::int64_t>(body, shape, box);
  }
  run_rows<int>(body, shape, box);
}

/// One item, with the checks of its views left in.
template <class Body>
void checked_entry(const void* stored, const launch_shape& shape, const work_item& item) {
  (*static_cast<const Body*>(stored))(shape, item);
}

}  // namespace hc::detail
