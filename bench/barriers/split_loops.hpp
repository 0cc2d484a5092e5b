// The kernels as loops that were split at their barriers by hand, and an OpenMP loop over their groups.
#pragma once

#include "n_body.hpp"

namespace bench {

/// split_loops.cpp is compiled by each of these, because neither is the faster for every kernel.
enum class compiler { project, clang };

/// Does the work of one group of the `Kernel` at `kernel`. Groups are counted row by row.
template <compiler Compiler, class Kernel>
void run_group(const void* kernel, int group);

using group_function = void (*)(const void* kernel, int group);

/// It has a file of its own, so that loops from either compiler run on one OpenMP runtime.
void run_in_openmp(group_function run, const void* kernel, int groups);

void accelerate_in_openmp(bodies<plain_columns> all);

}  // namespace bench
