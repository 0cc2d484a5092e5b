// Small kernels that many tests launch.
#pragma once

#include <hc/hc.hpp>

namespace test {

HC_FN inline int count_up(int* counter) {
#if HC_DETAIL_DEVICE_PASS
  return atomicAdd(counter, 1);
#else
  return __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
#endif
}

HC_DECLARE_GRID_LAUNCH(nothing, const hc::grid_launch_parm& lp);

/// `*number = *number * 10 + digit`, so a number spells the order in which launches ran.
HC_DECLARE_GRID_LAUNCH(append_digit, const hc::grid_launch_parm& lp, int* number, int digit);

/// Adds 1 for each item.
HC_DECLARE_GRID_LAUNCH(count_items, const hc::grid_launch_parm& lp, int* counter);

}  // namespace test
