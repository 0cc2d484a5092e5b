// A phase whose items read neighbouring elements, through an index that LLVM cannot keep from wrapping.
#include <hc/hc.hpp>

void square(const hc::accelerator_view& queue, const float* in, float* out, int n) {
  hc::parallel_for_each_group(queue, hc::extent<2>(n, n).tile<16, 16>(), [=](const hc::group<16, 16>& g) {
    tile_static float left[16][16];
    tile_static float right[16][16];
    auto sums = g.per_item(0.F);
    for (int first = 0; first < n; first += 16) {
      g.for_each_item([&](hc::item<2> it) {
        left[it.local[0]][it.local[1]] = in[it.global[0] * n + first + it.local[1]];
        right[it.local[0]][it.local[1]] = in[(first + it.local[0]) * n + it.global[1]];
      });
      g.for_each_item([&](hc::item<2> it) {
        for (int k = 0; k < 16; ++k) sums[it] += left[it.local[0]][k] * right[k][it.local[1]];
      });
    }
    g.for_each_item([&](hc::item<2> it) { out[it.global[0] * n + it.global[1]] = sums[it]; });
  });
}
