// Where the elements of a view lie, in the order of its iterators.
#pragma once

#include <hc/detail/abi/view_link.hpp>
#include <hc/detail/platform.hpp>
#include <hc/detail/view/view_acquire.hpp>

#include <climits>
#include <cstddef>
#include <cstdint>

namespace hc::detail {

/// A shape whose type does not depend on the view's rank. Dimensions that continue one another count as one,
/// and those that are left over come first, with an extent of 1.
struct element_spacing {
  static constexpr int rank = 4;

  int extents[rank] = {1, 1, 1, 1};
  std::int64_t strides[rank] = {};
  bool is_contiguous = true;  ///< Then the other members mean nothing.

  /// The distance from the first element to the one at that position, in elements.
  HC_FN std::int64_t offset_of(std::int64_t position) const {
    std::int64_t offset = 0;
    for (int d = rank - 1; d > 0; --d) {
      if (position < extents[d]) return offset + position * strides[d];
      offset += position % extents[d] * strides[d];
      position /= extents[d];
    }
    return offset + position * strides[0];
  }

  friend bool operator==(const element_spacing&, const element_spacing&) = default;
};

/// The address of an element of a view with gaps, or null on failure. It acquires the view's elements and not
/// its gaps. It takes few arguments, all scalars, because GCC takes the test for gaps out of a loop only if
/// the loop is small.
template <std::size_t ElementBytes, bool Writes, class... Strides>
HC_DETAIL_HOISTABLE void* spaced_element_on_host(std::uintptr_t record, void* data, view_epoch epoch,
                                                 std::size_t offset, std::int64_t size, std::int64_t position,
                                                 int slowest, int second, int third,
                                                 Strides... strides) noexcept {
  const std::int64_t fastest = size / (std::int64_t{slowest} * second * third);
  auto* const first = static_cast<std::byte*>(detail::first_on_host<ElementBytes, Writes>(
      record, data, epoch, offset, std::int64_t{slowest}, std::int64_t{second}, std::int64_t{third}, fastest,
      strides...));
  const element_spacing spacing = {{slowest, second, third, static_cast<int>(fastest)}, {strides...}, false};
  return first == nullptr ? nullptr : first + spacing.offset_of(position) * std::int64_t{ElementBytes};
}

/// Throws if more dimensions than `element_spacing::rank` remain.
template <int N>
element_spacing spacing_of(const int* extents, const std::int64_t* strides) {
  bool is_contiguous = true;
  std::int64_t inside = 1;
  for (int d = N - 1; d >= 0; inside *= extents[d--]) {
    if (extents[d] == 0) return {};
    is_contiguous = is_contiguous && (extents[d] == 1 || strides[d] == inside);
  }
  if (is_contiguous) return {};

  element_spacing spacing = {.is_contiguous = false};
  int outer = element_spacing::rank;
  for (int d = N - 1; d >= 0; --d) {
    if (extents[d] == 1) continue;
    if (outer < element_spacing::rank && strides[d] == spacing.extents[outer] * spacing.strides[outer] &&
        extents[d] <= INT_MAX / spacing.extents[outer]) {
      spacing.extents[outer] *= extents[d];
      continue;
    }
    if (outer == 0) {
      detail::throw_size("begin", "a view of rank ", N, " has more dimensions with gaps than the limit of ",
                         element_spacing::rank);
    }
    --outer;
    spacing.extents[outer] = extents[d];
    spacing.strides[outer] = strides[d];
  }
  return spacing;
}

}  // namespace hc::detail
