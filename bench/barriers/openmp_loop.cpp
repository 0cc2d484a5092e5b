#include "split_loops.hpp"

namespace bench {

void run_in_openmp(group_function run, const void* kernel, int groups) {
#pragma omp parallel for
  for (int group = 0; group < groups; ++group) run(kernel, group);
}

void accelerate_in_openmp(bodies<plain_columns> all) {
#pragma omp parallel for simd firstprivate(all)
  for (int i = 0; i < body_count; ++i) all.accelerate(i);
}

}  // namespace bench
