// The bytes that a view covers, in a form whose size depends only on the rank.
#pragma once

#include "base/interval_map.hpp"
#include "base/small_vector.hpp"
#include "device/work.hpp"

#include <hc/detail/abi/view_link.hpp>

#include <span>

namespace hc::detail {

/// Whether the elements follow one another in row-major order.
inline bool is_packed(const view_shape& shape) noexcept {
  if (shape.strides == nullptr) return true;
  std::int64_t expected = 1;
  for (int d = shape.rank - 1; d >= 0; expected *= shape.extents[d--]) {
    if (shape.extents[d] > 1 && shape.strides[d] != expected) return false;
  }
  return true;
}

inline std::size_t element_count(const view_shape& shape) noexcept {
  if (shape.strides == nullptr) return shape.span_size;
  std::size_t count = 1;
  for (int d = 0; d < shape.rank; ++d) count *= static_cast<std::size_t>(shape.extents[d]);
  return count;
}

struct axis {
  std::size_t count;
  std::size_t stride;  ///< In bytes.

  bool operator==(const axis&) const = default;
};

/// The bytes at `offset + i * axes[0].stride + j * axes[1].stride + ...` of a storage. The strides ascend
/// from 1, and axes that continue each other are merged. So a row has one axis, and a column has two.
struct footprint {
  explicit footprint(byte_range range) : offset(range.begin), axes{{range.size(), 1}} {}
  footprint(std::size_t first, const view_shape& shape) : offset(first) {
    // Most views have no gaps, and this is on the path of every launch.
    axes.push_back({shape.element_bytes * element_count(shape), 1});
    if (!is_empty() && !is_packed(shape)) add_axes_of(shape);
  }

  /// Repeats all of it. The stride is at least that of the last axis.
  void add_axis(axis outer);

  bool is_empty() const noexcept { return axes.front().count == 0; }
  bool is_contiguous() const noexcept { return axes.size() == 1; }

  /// From the first byte to the last.
  byte_range hull() const noexcept;

  /// Whether each step along an axis passes all that the axes before it reach. Strides of 2 and 3 do not.
  bool is_nested() const noexcept;

  /// A byte counts once for each way to reach it.
  std::size_t size() const noexcept;

  bool operator==(const footprint&) const = default;

  std::size_t offset;
  small_vector<axis, 4> axes;

 private:
  void add_axes_of(const view_shape& shape);
};

/// A run of bytes as one element, so that it may be longer than an extent.
view_shape shape_of_bytes(std::size_t bytes, bool writes) noexcept;

using stride_vector = small_vector<std::int64_t, 4>;

/// The strides that the elements would have if they were packed.
stride_vector packed_strides(const view_shape& shape);

/// One dimension of a copy, with strides in bytes.
struct copy_axis {
  std::size_t count;
  std::size_t source_stride;
  std::size_t destination_stride;
};

using copy_axes = small_vector<copy_axis, 5>;
using copy_list = small_vector<copy_work, 1>;

/// Appends the fewest copies that move one byte for each index of `axes`. A copy takes three dimensions.
void append_copies(const std::byte* source, std::byte* destination, copy_axes axes, copy_list& copies);

/// The same for the elements of `shape`, which have these strides in the source and in the destination.
copy_list copies_between(const view_shape& shape, const std::byte* source, const std::int64_t* source_strides,
                         std::byte* destination, const std::int64_t* destination_strides);

}  // namespace hc::detail
