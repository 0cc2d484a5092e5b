#include "split_loops.hpp"

namespace bench {

void run_in_openmp(group_function run, const void* kernel, int groups) {
#pragma omp parallel for
  for (int group = 0; group < groups; ++group) run(kernel, group);
}

}  // namespace bench
