// Where the elements of a view lie, in the order of its iterators.
#pragma once

#include <hc/detail/abi/view_link.hpp>
#include <hc/detail/platform.hpp>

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
    const auto take_digit = [&](int extent, std::int64_t stride) {
      if (position < extent) {
        offset += position * stride;
        position = 0;
      } else {
        offset += position % extent * stride;
        position /= extent;
      }
    };
    // With no loop over the members, an iterator can stay in registers.
    take_digit(extents[3], strides[3]);
    take_digit(extents[2], strides[2]);
    take_digit(extents[1], strides[1]);
    return offset + position * strides[0];
  }

  friend bool operator==(const element_spacing&, const element_spacing&) = default;
};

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
