// Included by a kernel source and by a file that is compiled for the CPU alone.
#pragma once

#include <hc/hc.hpp>

namespace test {

HC_GRID_LAUNCH(set_to_one, const hc::grid_launch_parm& /*lp*/, int* number) { *number = 1; }

struct set_to_two {
  int* number;
  HC_FN void operator()(hc::index<1> /*i*/) const { *number = 2; }
};

HC_FN inline void set_to_three(const hc::grid_launch_parm& /*lp*/, int* number) { *number = 3; }

/// Launches kernel 1, 2 or 3 of this header, or 2 as a continuation for 4, from the CPU-only file.
hc::completion_future launch_from_cpu_only_file(int kernel, const hc::accelerator_view& queue, int* number);

}  // namespace test
