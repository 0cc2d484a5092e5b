// A reduction whose kernel holds the code of its source once, for sources that call the user's functions.
#pragma once

#include <hc/detail/abi/grid.hpp>
#include <hc/detail/group/block_primitives.hpp>
#include <hc/detail/steps.hpp>

namespace hc::detail {

/// Enough threads to keep the memory of the largest GPUs busy.
inline constexpr int64_t most_reducing_groups = 2048;

/// Each group leaves one sum. The grid has no more items than there are elements, so no sum starts empty.
template <class T, class Source, class Operation>
struct reduce_by_groups {
  static constexpr int guarded_dimensions = 0;

  Source source;
  Operation operation;
  int64_t count;
  T* sums;
  T initial;
  bool is_last_pass;  ///< It has one group, and adds `initial`.

  HC_FN void operator()(const launch_shape& shape, const work_item& item) const {
    tile_static raw_array<T, usual_group_size> storage;
    T* const partials = storage.get();
    const int me = item.local[0];

    T total = source[item.global[0]];
    for (int64_t i = item.global[0] + shape.grid[0]; i < count; i += shape.grid[0])
      total = operation(total, source[i]);
    partials[me] = total;

    const group_member member(shape, item);
    for (int half = usual_group_size / 2; half > 0; half /= 2) {
      member.wait(source_line::of_call());
      if (me < half && me + half < shape.group[0])
        partials[me] = operation(partials[me], partials[me + half]);
    }
    if (me == 0) sums[item.group[0]] = is_last_pass ? operation(initial, partials[0]) : partials[0];
  }
};

}  // namespace hc::detail
