#include "coherence/region.hpp"

#include <algorithm>

namespace hc::detail {
namespace {

/// Strides are in bytes.
struct axis {
  std::size_t count;
  std::size_t source_stride;
  std::size_t destination_stride;
};

/// Equal blocks, repeated along axes. The fastest axis is first.
struct walk {
  std::size_t block_bytes;
  std::vector<axis> axes;

  /// Calls `visit(source_offset, destination_offset)` for each step along the axes from `first` on.
  template <class Visit>
  void for_each_block(std::size_t first, Visit visit) const {
    std::size_t blocks = 1;
    for (std::size_t d = first; d < axes.size(); ++d) blocks *= axes[d].count;
    for (std::size_t number = 0; number < blocks; ++number) {
      std::size_t source = 0;
      std::size_t destination = 0;
      for (std::size_t d = first, rest = number; d < axes.size(); rest /= axes[d++].count) {
        source += rest % axes[d].count * axes[d].source_stride;
        destination += rest % axes[d].count * axes[d].destination_stride;
      }
      visit(source, destination);
    }
  }
};

/// Merges the dimensions that are contiguous in both shapes.
walk walk_over(const view_shape& source, const view_shape& destination) {
  const auto in_bytes = [](const view_shape& shape, int d) {
    return static_cast<std::size_t>(shape.strides[d]) * shape.element_bytes;
  };
  std::vector<axis> axes;
  for (int d = 0; d < source.rank; ++d) {
    const axis next = {static_cast<std::size_t>(source.extents[d]), in_bytes(source, d),
                       in_bytes(destination, d)};
    if (next.count > 1 && (next.source_stride != 0 || next.destination_stride != 0)) axes.push_back(next);
  }
  std::ranges::sort(axes, {}, &axis::destination_stride);

  walk merged = {source.element_bytes, {}};
  for (const axis& next : axes) {
    axis* const last = merged.axes.empty() ? nullptr : &merged.axes.back();
    if (last == nullptr && next.source_stride == merged.block_bytes &&
        next.destination_stride == merged.block_bytes) {
      merged.block_bytes *= next.count;
    } else if (last != nullptr && next.source_stride == last->source_stride * last->count &&
               next.destination_stride == last->destination_stride * last->count) {
      last->count *= next.count;
    } else {
      merged.axes.push_back(next);
    }
  }
  return merged;
}

}  // namespace

view_shape shape_of_bytes(std::size_t bytes, bool writes) noexcept {
  static constexpr int extent = 1;
  static constexpr std::int64_t stride = 1;
  return {bytes, 1, &extent, &stride, 0, writes};
}

bool is_packed(const view_shape& shape) noexcept {
  if (shape.strides == nullptr) return true;
  std::int64_t expected = 1;
  for (int d = shape.rank - 1; d >= 0; expected *= shape.extents[d--]) {
    if (shape.extents[d] > 1 && shape.strides[d] != expected) return false;
  }
  return true;
}

byte_range hull_of(std::size_t offset, const view_shape& shape) noexcept {
  if (shape.strides == nullptr) return {offset, offset + shape.span_size * shape.element_bytes};
  std::size_t elements = 1;
  for (int d = 0; d < shape.rank; ++d) {
    if (shape.extents[d] == 0) return {offset, offset};
    elements += static_cast<std::size_t>((shape.extents[d] - 1) * shape.strides[d]);
  }
  return {offset, offset + elements * shape.element_bytes};
}

void list_runs(std::size_t offset, const view_shape& shape, run_list& runs) {
  const byte_range hull = hull_of(offset, shape);
  if (hull.size() == 0) return;
  if (is_packed(shape)) return runs.push_back(hull);

  const walk steps = walk_over(shape, shape);
  // Strides may interleave or overlap, so the blocks need not come in order.
  std::vector<std::size_t> starts;
  steps.for_each_block(0, [&](std::size_t start, std::size_t /*same*/) { starts.push_back(offset + start); });
  std::ranges::sort(starts);
  for (const std::size_t start : starts) {
    if (runs.empty() || runs.back().end < start) runs.push_back({start, start});
    runs.back().end = start + steps.block_bytes;
  }
}

std::vector<copy_work> copies_between(const std::byte* source, const view_shape& source_shape,
                                      std::byte* destination, const view_shape& destination_shape) {
  const walk steps = walk_over(source_shape, destination_shape);
  const axis rows = steps.axes.empty() ? axis{1, 0, 0} : steps.axes.front();
  std::vector<copy_work> copies;
  steps.for_each_block(1, [&](std::size_t from, std::size_t to) {
    copies.push_back({source + from, destination + to, steps.block_bytes, rows.count, rows.source_stride,
                      rows.destination_stride});
  });
  return copies;
}

}  // namespace hc::detail
