// Not a kernel source. It links first, so without ABI tags its instances would be the ones kept.
#include "launch/header_kernel.hpp"

namespace test {

hc::completion_future launch_from_cpu_only_file(int kernel, const hc::accelerator_view& queue, int* number) {
  switch (kernel) {
    case 1: return set_to_one({.view = queue}, number);
    case 2: return hc::parallel_for_each(queue, hc::extent<1>(1), set_to_two{number});
    case 3: return hc::grid_launch<set_to_three>({.view = queue}, number);
    default: return hc::completion_future().then(queue, hc::extent<1>(1), set_to_two{number});
  }
}

}  // namespace test
