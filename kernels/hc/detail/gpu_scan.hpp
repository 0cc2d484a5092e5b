// The two things that the GPU libraries' scans lack: a fixed order, and care for what the operation is given.
#pragma once

#include <hc/detail/abi/grid.hpp>
#include <hc/detail/group/block_primitives.hpp>
#include <hc/detail/steps.hpp>

namespace hc::detail {

/// A sum, and the positions that it covers. Zeroed, it covers none.
template <class T>
struct partial_sum {
  T value;
  int64_t begin;
  int64_t end;
};

/// The libraries also combine padding and the values of idle lanes, and drop the results. This calls the
/// user's operation only for sums that are neighbours.
template <class T, class Operation>
struct join_neighbours {
  mutable Operation operation;

  HC_FN partial_sum<T> operator()(const partial_sum<T>& a, const partial_sum<T>& b) const {
    if (a.begin == a.end) return b;
    if (b.begin == b.end) return a;
    if (a.end != b.begin) return {a.value, 0, 0};
    return {static_cast<T>(operation(a.value, b.value)), a.begin, b.end};
  }
};

namespace step {

template <class T>
struct as_partial_sum {
  HC_FN static partial_sum<T> at(int64_t i, auto& source) { return {source[i], i, i + 1}; }
};

struct from_partial_sum {
  HC_FN static void take(int64_t i, const auto& sum, auto& sink) { detail::put(sink, i, sum.value); }
};

/// Folds an initial value into the first element.
template <class T>
struct after_initial {
  HC_FN static T at(int64_t i, auto& source, const T& initial, auto& operation) {
    return i == 0 ? static_cast<T>(operation(initial, source[i])) : detail::as_sum<T>(source[i]);
  }
};

}  // namespace step

inline constexpr int scan_group_size = usual_group_size;
inline constexpr int scan_item_size = 8;
inline constexpr int scan_tile_size = scan_group_size * scan_item_size;

/// A kernel of the scan in a fixed order. Each group takes a tile, and each item some consecutive elements of
/// it.
template <class Sum, class Source, class Join>
struct tile_pass {
  static constexpr int guarded_dimensions = 0;
  using primitives = block_primitives<Sum, scan_group_size, 1, 1>;

  Source source;
  Join join;
  int64_t count;

  HC_FN Sum sum_of(const work_item& item) const {
    Sum total = {};
    for (int64_t i = first_of(item); i < last_of(item); ++i) total = join(total, source[i]);
    return total;
  }
  HC_FN static int64_t first_of(const work_item& item) { return item.global[0] * scan_item_size; }
  HC_FN int64_t last_of(const work_item& item) const {
    return smaller(first_of(item) + scan_item_size, count);
  }
};

template <class Sum, class Source, class Join>
struct sum_tiles : tile_pass<Sum, Source, Join> {
  Sum* totals;

  HC_FN void operator()(const launch_shape& shape, const work_item& item) const {
    const Sum total =
        sum_tiles::primitives::inclusive_scan({shape, item}, this->sum_of(item), this->join, {});
    if (item.local[0] == scan_group_size - 1) totals[item.group[0]] = total;
  }
};

template <class Sum, class Source, class Sink, class Join>
struct scan_tiles : tile_pass<Sum, Source, Join> {
  Sink sink;
  scan_kind kind;
  const Sum* before_tiles;  ///< Null if there is one tile.
  Sum initial;

  HC_FN void operator()(const launch_shape& shape, const work_item& item) const {
    const Sum before = before_tiles != nullptr ? before_tiles[item.group[0]] : initial;
    Sum total =
        scan_tiles::primitives::exclusive_scan({shape, item}, this->sum_of(item), before, this->join, {});
    for (int64_t i = this->first_of(item); i < this->last_of(item); ++i) {
      const Sum next = this->join(total, this->source[i]);
      detail::put(sink, i, kind == scan_kind::inclusive ? next : total);
      total = next;
    }
  }
};

}  // namespace hc::detail
