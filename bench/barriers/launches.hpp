// Runs a kernel with hc and waits for it. Only launches.cpp compiles kernels.
#pragma once

#include "n_body.hpp"
#include "other_kernels.hpp"

namespace bench {

template <class Kernel>
void run_with_barriers(const hc::accelerator_view& queue, const Kernel& kernel);
void run_with_barriers(const hc::accelerator_view& queue, const convolution& kernel);

template <class Kernel>
void run_in_phases(const hc::accelerator_view& queue, const Kernel& kernel);

void accelerate_all(const hc::accelerator_view& queue, const bodies<plain_columns>& all);

}  // namespace bench
