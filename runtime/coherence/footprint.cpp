#include "coherence/footprint.hpp"

#include <algorithm>

namespace hc::detail {

void footprint::add_axes_of(const view_shape& shape) {
  const auto axis_of = [&](int d) -> axis {
    return {static_cast<std::size_t>(shape.extents[d]),
            static_cast<std::size_t>(shape.strides[d]) * shape.element_bytes};
  };
  axes.front().count = shape.element_bytes;
  if (std::is_sorted(shape.strides, shape.strides + shape.rank, std::greater())) {
    for (int d = shape.rank - 1; d >= 0; --d) add_axis(axis_of(d));
    return;
  }
  small_vector<axis, 4> steps;
  for (int d = 0; d < shape.rank; ++d) steps.push_back(axis_of(d));
  std::ranges::sort(steps, {}, &axis::stride);
  for (const axis& each : steps) add_axis(each);
}

void footprint::add_axis(axis outer) {
  if (outer.count == 1) return;
  axis& last = axes.back();
  if (outer.stride == last.count * last.stride) {
    last.count *= outer.count;
  } else if (outer.stride < last.count * last.stride && outer.stride % last.stride == 0) {
    last.count += (outer.count - 1) * (outer.stride / last.stride);
  } else {
    axes.push_back(outer);
  }
}

byte_range footprint::hull() const noexcept {
  std::size_t end = offset + 1;
  for (const axis& each : axes) end += (each.count - 1) * each.stride;
  return {offset, end};
}

bool footprint::is_nested() const noexcept {
  std::size_t reach = 1;
  for (const axis& each : axes) {
    if (each.stride < reach) return false;
    reach += (each.count - 1) * each.stride;
  }
  return true;
}

std::size_t footprint::size() const noexcept {
  std::size_t bytes = 1;
  for (const axis& each : axes) bytes *= each.count;
  return bytes;
}

view_shape shape_of_bytes(std::size_t bytes, bool writes) noexcept {
  static constexpr int extent = 1;
  static constexpr std::int64_t stride = 1;
  return {bytes, 1, &extent, &stride, 0, writes};
}

stride_vector packed_strides(const view_shape& shape) {
  stride_vector strides(static_cast<std::size_t>(shape.rank));
  std::int64_t count = 1;
  for (int d = shape.rank - 1; d >= 0; count *= shape.extents[d--]) strides[d] = count;
  return strides;
}

void append_copies(const std::byte* source, std::byte* destination, copy_axes axes, copy_list& copies) {
  if (!std::ranges::is_sorted(axes, {}, &copy_axis::destination_stride))
    std::ranges::sort(axes, {}, &copy_axis::destination_stride);
  copy_axes merged = {{1, 1, 1}};
  for (const copy_axis& next : axes) {
    copy_axis& last = merged.back();
    if (next.count == 1 || (next.source_stride == 0 && next.destination_stride == 0)) continue;
    if (next.source_stride == last.source_stride * last.count &&
        next.destination_stride == last.destination_stride * last.count) {
      last.count *= next.count;
    } else {
      merged.push_back(next);
    }
  }
  while (merged.size() < 3) merged.push_back({1, 0, 0});

  const std::size_t first = copies.size();
  copies.push_back({source, destination, merged[0].count, merged[1].count, merged[1].source_stride,
                    merged[1].destination_stride, merged[2].count, merged[2].source_stride,
                    merged[2].destination_stride});
  for (const copy_axis& outer : std::span(merged.data(), merged.size()).subspan(3)) {
    const std::size_t inner = copies.size() - first;
    for (std::size_t at = first; at < first + inner * (outer.count - 1); ++at)
      copies.push_back(copies[at].moved_by(outer.source_stride, outer.destination_stride));
  }
}

copy_list copies_between(const view_shape& shape, const std::byte* source, const std::int64_t* source_strides,
                         std::byte* destination, const std::int64_t* destination_strides) {
  copy_axes axes = {{shape.element_bytes, 1, 1}};
  for (int d = shape.rank - 1; d >= 0; --d) {
    if (shape.extents[d] == 1) continue;
    axes.push_back({static_cast<std::size_t>(shape.extents[d]),
                    static_cast<std::size_t>(source_strides[d]) * shape.element_bytes,
                    static_cast<std::size_t>(destination_strides[d]) * shape.element_bytes});
  }
  copy_list copies;
  append_copies(source, destination, std::move(axes), copies);
  return copies;
}

}  // namespace hc::detail
