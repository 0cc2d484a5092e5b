// Large kernels on views that must stay vectorised under every compiler, and one that cannot be.
#include <hc/array_view.hpp>
#include <hc/parallel_for_each.hpp>

#include <cstdio>

using field = hc::array_view<double, 3>;

struct gas {
  field density;
  field momentum[3];
  field energy;
};

namespace {

double pressure(const gas& all, int k, int j, int i) {
  return all.energy(k, j, i) - all.momentum[0](k, j, i) * all.momentum[1](k, j, i) / all.density(k, j, i);
}

/// It copies its view, and projects it.
double pair_sum(field values, int k, int j, int i) { return values(k, j, i) + values[k][j][i + 1]; }

}  // namespace

#define RING(r)                                                                           \
  (pressure(now, k - r, j, i) + pressure(now, k + r, j, i) + pressure(now, k, j - r, i) + \
   pressure(now, k, j + r, i) + pressure(now, k, j, i - r) + pressure(now, k, j, i + r))

void many_subscripts(const hc::index_range<3>& interior, const gas& now, const field& next) {
  hc::parallel_for_each(interior, [=](int k, int j, int i) {
    next(k, j, i) = RING(1) * RING(2) + RING(3) * RING(4) + RING(5) + pair_sum(now.momentum[2], k, j, i);
  });
}

void prints(int count) {
  hc::parallel_for_each(count, [](int i) { std::printf("%d\n", i); });
}
