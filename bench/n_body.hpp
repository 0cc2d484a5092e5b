// The accelerations of bodies that all attract each other, with one item for each body.
#pragma once

#include <cmath>
#include <cstddef>

namespace bench {

/// A constant, which lets the compiler vectorise across bodies on both sides.
inline constexpr std::ptrdiff_t body_count = 4096;

struct plain_columns {
  const float *x, *y, *z;
  float *ax, *ay, *az;
};

/// GCC vectorises across bodies only if it knows that the columns do not overlap. OpenMP's `simd` lets it
/// assume so.
struct restrict_columns {
  const float* __restrict__ x, * __restrict__ y, * __restrict__ z;
  float* __restrict__ ax, * __restrict__ ay, * __restrict__ az;
};

template <class Columns>
struct bodies : Columns {
  using Columns::x, Columns::y, Columns::z, Columns::ax, Columns::ay, Columns::az;

  void accelerate(int i) const {
    float sum_x = 0;
    float sum_y = 0;
    float sum_z = 0;
    for (int j = 0; j < body_count; ++j) {
      const float dx = x[j] - x[i];
      const float dy = y[j] - y[i];
      const float dz = z[j] - z[i];
      const float inverse = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + 0.01F);
      const float pull = inverse * inverse * inverse;
      sum_x += dx * pull;
      sum_y += dy * pull;
      sum_z += dz * pull;
    }
    ax[i] = sum_x;
    ay[i] = sum_y;
    az[i] = sum_z;
  }
};

/// Places the bodies in `data`, which has room for six columns.
template <class Columns>
bodies<Columns> bodies_in(float* data) {
  for (int i = 0; i < 3 * body_count; ++i) data[i] = std::sin(static_cast<float>(i));
  const auto column = [&](int index) { return data + index * body_count; };
  return {{column(0), column(1), column(2), column(3), column(4), column(5)}};
}

}  // namespace bench
