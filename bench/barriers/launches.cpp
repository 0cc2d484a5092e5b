#include "launches.hpp"

namespace bench {

template <class Kernel>
void run_with_barriers(const hc::accelerator_view& queue, const Kernel& kernel) {
  hc::parallel_for_each(queue, kernel.tiles(), kernel).get();
}

void run_with_barriers(const hc::accelerator_view& queue, const convolution& kernel) {
  const hc::array_view<const float, 2> image(kernel.n, kernel.n, kernel.in);
  const hc::array_view<float, 2> filtered(kernel.n, kernel.n, kernel.out);
  hc::parallel_for_each(queue, kernel.tiles(), [=] HC_FN(const hc::tiled_index<2>& t) {
    kernel(t, image, filtered);
  }).get();
  filtered.synchronize();
}

template <class Kernel>
void run_in_phases(const hc::accelerator_view& queue, const Kernel& kernel) {
  hc::parallel_for_each_group(queue, kernel.tiles(), kernel).get();
}

void accelerate_all(const hc::accelerator_view& queue, const bodies<plain_columns>& all) {
  hc::parallel_for_each(queue, hc::extent<1>(body_count), [all](int i) { all.accelerate(i); }).get();
}

template void run_with_barriers(const hc::accelerator_view&, const matrix_product&);
template void run_with_barriers(const hc::accelerator_view&, const transpose&);
template void run_with_barriers(const hc::accelerator_view&, const tree_sum&);
template void run_with_barriers(const hc::accelerator_view&, const histogram<>&);
template void run_with_barriers(const hc::accelerator_view&, const row_normalisation&);
template void run_with_barriers(const hc::accelerator_view&, const blocked_product&);
template void run_with_barriers(const hc::accelerator_view&, const n_body_step&);
template void run_with_barriers(const hc::accelerator_view&, const tile_scan&);
template void run_with_barriers(const hc::accelerator_view&, const bitonic_sort&);

template void run_in_phases(const hc::accelerator_view&, const matrix_product&);
template void run_in_phases(const hc::accelerator_view&, const transpose&);
template void run_in_phases(const hc::accelerator_view&, const tree_sum&);
template void run_in_phases(const hc::accelerator_view&, const histogram<>&);

}  // namespace bench
