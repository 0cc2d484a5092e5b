// What the runtime does to divide work among the queues of a set.
#pragma once

#include <hc/detail/abi/routine.hpp>
#include <hc/multi_device/queue_set.hpp>

#include <cstdint>
#include <vector>

namespace hc::detail {

struct queue_set_access {
  static const std::vector<double>& weights(const queue_set& set) { return set.weights_; }
  static const completion_future& after(const queue_set& set) { return set.after_; }
};

/// The positions from `first` up to `last`, and the queue that gets them.
struct work_share {
  accelerator_view queue;
  std::int64_t first;
  std::int64_t last;
};

/// Cuts `count` positions at multiples of `group`, or if that is zero where GPUs can still have full groups.
/// Empty shares are left out, but there is always one.
HC_DETAIL_SHARES_VECTOR HC_API std::vector<work_share> shares_of(const queue_set& set, std::int64_t count,
                                                                 int group = 0);

/// Pass the result to one launch as its `after`, and use it for nothing else. That launch then goes in parts
/// to the queues of the set, which must still exist, behind the set's own futures. `grid_dimension` counts
/// from the fastest. A row of a divided view goes with `items_per_row` items along it.
HC_API completion_future divide_launch(const queue_set& queues, int grid_dimension,
                                       std::int64_t items_per_row);

/// The same where the first items go with row `first_row`, and not with row 0.
HC_API completion_future divide_launch(const queue_set& queues, int grid_dimension,
                                       std::int64_t items_per_row, int first_row);

/// How the rows of a view go with the items of a launch.
struct row_rule {
  int halo = 0;
  bool is_per_group = false;
};

struct row_range {
  int first;
  int count;
};

/// The rows that a view keeps in the part that this thread is submitting; all of them at any other time.
HC_API row_range rows_in_part(int rows, row_rule rule) noexcept;

[[noreturn]] HC_API void throw_outside_part(int row, row_range own);
[[noreturn]] HC_API void throw_negative_halo(int halo);

/// A plan that is never carried out, for the errors that an algorithm on that queue would throw.
HC_DETAIL_SHARES_VECTOR HC_API staging_plan trial_plan(const accelerator_view& queue, const char* algorithm,
                                                       bool has_gpu_code);

/// Whether later commands that use its views are ordered behind it: it is not held back.
HC_API bool has_bound_views(const completion_future& submitted) noexcept;

}  // namespace hc::detail
