#include "support/kernels.hpp"

namespace test {

HC_GRID_LAUNCH(nothing, const hc::grid_launch_parm& /*lp*/) {}

HC_GRID_LAUNCH(append_digit, const hc::grid_launch_parm& /*lp*/, int* number, int digit) {
  *number = *number * 10 + digit;
}

HC_GRID_LAUNCH(count_items, const hc::grid_launch_parm& /*lp*/, int* counter) { count_up(counter); }

}  // namespace test
