#include "coherence/index_space.hpp"

#include <algorithm>
#include <functional>

namespace hc::detail {

/// Cuts a footprint at the rows of each dimension, from the first dimension to the last.
class index_space::box_finder {
 public:
  /// The axes of the footprint up to number `last`, with `count` steps along that one.
  struct slab {
    std::size_t offset;
    std::size_t last;
    std::size_t count;
  };

  box_finder(const index_space& space, const footprint& bytes, box_list& boxes, std::size_t most) noexcept
      : space_(space), axes_(bytes.axes.data()), boxes_(boxes), most_(most) {}

  /// The offset counts from the start of the row that the dimensions before `d` have chosen.
  bool cover(slab part, std::size_t d) {
    if (part.count == 0) return true;
    if (d + 1 == space_.rank_ && part.last == 0) return add_box(d, {part.offset, part.offset + part.count});
    if (part.count == 1 && part.last != 0)
      return cover({part.offset, part.last - 1, axes_[part.last - 1].count}, d);

    const std::size_t pitch = space_.pitches_[d];
    const std::size_t stride = axes_[part.last].stride;
    const std::size_t inner = reach_below(part.last);
    const std::size_t row = part.offset < pitch ? 0 : part.offset / pitch;
    const std::size_t column = part.offset - row * pitch;
    if (column + inner + (part.count - 1) * stride <= pitch) {
      chosen_[d] = {row, row + 1};
      return cover({column, part.last, part.count}, d + 1);
    }
    const auto steps = [&](std::size_t first, std::size_t count) {
      return cover({part.offset + first * stride, part.last, count}, d);
    };

    // The usual case: each step lies in one row.
    if (stride == pitch && column + inner <= pitch) {
      chosen_[d] = {row, row + part.count};
      return cover({column, part.last, 1}, d + 1);
    }
    // If every full row holds the same steps, one of them stands for all.
    if (const std::size_t per_row = pitch / stride; per_row * stride == pitch) {
      const std::size_t head = std::min(part.count, (per_row - column / stride) % per_row);
      if (const std::size_t rows = (part.count - head) / per_row; rows > 1) {
        const std::size_t first_box = boxes_.size();
        if (!steps(head, per_row)) return false;
        for (std::size_t at = first_box; at < boxes_.size(); ++at) boxes_[at][d].end += rows - 1;
        const std::size_t tail = head + rows * per_row;
        return steps(0, head) && steps(tail, part.count - tail);
      }
    }
    for (std::size_t next = 0, count = 0; next < part.count; next += count) {
      const std::size_t room = pitch - (column + next * stride) % pitch;
      count = room < inner ? 1 : std::min((room - inner) / stride + 1, part.count - next);
      if (!steps(next, count)) return false;
    }
    return true;
  }

 private:
  /// The length of the hull of one step along that axis.
  std::size_t reach_below(std::size_t outer) const noexcept {
    std::size_t reach = 1;
    for (const axis& each : std::span(axes_, outer)) reach += (each.count - 1) * each.stride;
    return reach;
  }

  bool add_box(std::size_t d, byte_range run) {
    if (most_-- == 0) return false;
    boxes_.emplace_back(chosen_)[d] = run;
    return true;
  }

  const index_space& space_;
  const axis* const axes_;
  box_list& boxes_;
  std::size_t most_;
  byte_box chosen_ = {};
};

bool index_space::has_strides_of(const footprint& bytes) const noexcept {
  return std::ranges::all_of(bytes.axes, [&](const axis& each) {
    return std::ranges::find(pitches_, each.stride) != pitches_.end();
  });
}

std::optional<index_space> index_space::with_strides_of(const footprint& bytes) const noexcept {
  index_space finer = *this;
  for (const axis& each : bytes.axes) {
    if (std::ranges::find(finer.pitches_, each.stride) != finer.pitches_.end()) continue;
    if (finer.rank_ == most_dimensions) return std::nullopt;
    finer.pitches_[finer.rank_++] = each.stride;
  }
  std::ranges::sort(finer.pitches_, std::greater());
  for (std::size_t d = 0, outer = bytes_; d < finer.rank_; outer = finer.pitches_[d++])
    finer.bounds_[d] = {0, (outer + finer.pitches_[d] - 1) / finer.pitches_[d]};
  for (std::size_t d = 1; d < finer.rank_; ++d)
    finer.is_regular_ &= finer.pitches_[d - 1] % finer.pitches_[d] == 0;
  return finer;
}

bool index_space::cover(const footprint& bytes, box_list& boxes, std::size_t most) const {
  return box_finder(*this, bytes, boxes, most)
      .cover({bytes.offset, bytes.axes.size() - 1, bytes.axes.back().count}, 0);
}

footprint index_space::footprint_of(const byte_box& part) const {
  footprint bytes(part[rank_ - 1]);
  for (std::size_t d = rank_ - 1; d-- > 0;) {
    bytes.offset += part[d].begin * pitches_[d];
    bytes.add_axis({part[d].size(), pitches_[d]});
  }
  return bytes;
}

bool index_space::overlap(const byte_box& a, const byte_box& b) const noexcept {
  return std::equal(a.data(), a.data() + rank_, b.data(),
                    [](byte_range x, byte_range y) { return x.overlaps(y); });
}

bool region::overlaps(const region& other) const noexcept {
  return std::ranges::any_of(boxes, [&](const byte_box& own) {
    return std::ranges::any_of(other.boxes, [&](const byte_box& each) { return space->overlap(own, each); });
  });
}

}  // namespace hc::detail
