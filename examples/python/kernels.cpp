#include "kernels.hpp"

#include <hc/parallel_for_each.hpp>

#include <stdexcept>

namespace filters {

void saxpy(float a, hc::array_view<const float> x, hc::array_view<float> y) {
  if (x.extent != y.extent) throw std::invalid_argument("saxpy: x and y differ in length");
  hc::parallel_for_each(y.extent, [=] HC_FN(int i) { y[i] += a * x[i]; });
}

hc::completion_future blur(const hc::accelerator_view& queue, picture<const float> from, picture<float> to) {
  if (from.extent != to.extent) throw std::invalid_argument("blur: the pictures differ in shape");
  to.discard_data();
  return hc::parallel_for_each(queue, to.extent, [=] HC_FN(hc::index<2> centre) {
    float sum = 0;
    float count = 0;
    for (int step = 0; step < 9; ++step) {
      const hc::index<2> at = centre + hc::index<2>(step / 3 - 1, step % 3 - 1);
      if (!from.extent.contains(at)) continue;
      sum += from[at];
      ++count;
    }
    to[centre] = sum / count;
  });
}

hc::array_view<bool, 2> threshold(picture<const float> from, float level) {
  const hc::array_view<bool, 2> is_above(from.extent);
  hc::parallel_for_each(from.extent, [=] HC_FN(hc::index<2> at) { is_above[at] = from[at] > level; });
  return is_above;
}

}  // namespace filters
