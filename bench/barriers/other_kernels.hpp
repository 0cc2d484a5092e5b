// Kernels with barriers that have no target. They show whether speed holds beyond those of group_kernels.hpp.
#pragma once

#include "group_kernels.hpp"

#include <algorithm>
#include <cmath>

namespace bench {

/// Moves each of `n` bodies, which starts at rest, by the pull of all. A body is x, y, z and its mass.
struct n_body_step : operands<float> {
  static constexpr float softening = 1;
  static constexpr float factor = 0.01F;  ///< Turns an acceleration into a distance.
  static constexpr double tolerance = 1e-4;

  struct body {
    float x, y, z, mass;
  };

  hc::static_tiled_extent<group_size> tiles() const { return hc::extent<1>(n).tile<group_size>(); }
  int inputs() const { return 4 * n; }
  int outputs() const { return 3 * n; }

  HC_FN body load(int number) const {
    const int at = 4 * number;
    return {in[at], in[at + 1], in[at + 2], in[at + 3]};
  }

  HC_FN void operator()(const hc::tiled_index<1>& t) const {
    tile_static body others[group_size];
    const body mine = load(t.global[0]);
    float ax = 0;
    float ay = 0;
    float az = 0;
    for (int first = 0; first < n; first += group_size) {
      others[t.local[0]] = load(first + t.local[0]);
      t.barrier.wait();
      for (int k = 0; k < group_size; ++k) {
        const float dx = others[k].x - mine.x;
        const float dy = others[k].y - mine.y;
        const float dz = others[k].z - mine.z;
        const float squared = dx * dx + dy * dy + dz * dz + softening;
        const float pull = others[k].mass / (squared * std::sqrt(squared));
        ax += dx * pull;
        ay += dy * pull;
        az += dz * pull;
      }
      t.barrier.wait();
    }
    const int at = 3 * t.global[0];
    out[at] = mine.x + factor * ax;
    out[at + 1] = mine.y + factor * ay;
    out[at + 2] = mine.z + factor * az;
  }
};

/// The inclusive sums within each tile, by Hillis and Steele's method with two buffers.
struct tile_scan : operands<unsigned> {
  hc::static_tiled_extent<group_size> tiles() const { return hc::extent<1>(n).tile<group_size>(); }
  int inputs() const { return n; }
  int outputs() const { return n; }

  HC_FN void operator()(const hc::tiled_index<1>& t) const {
    tile_static unsigned sums[2][group_size];
    const int me = t.local[0];
    int from = 0;
    sums[from][me] = in[t.global[0]];
    t.barrier.wait();
    for (int offset = 1; offset < group_size; offset *= 2) {
      if (me >= offset) {
        sums[1 - from][me] = sums[from][me] + sums[from][me - offset];
      } else {
        sums[1 - from][me] = sums[from][me];
      }
      from = 1 - from;
      t.barrier.wait();
    }
    out[t.global[0]] = sums[from][me];
  }
};

/// Sorts each tile.
struct bitonic_sort : operands<unsigned> {
  hc::static_tiled_extent<group_size> tiles() const { return hc::extent<1>(n).tile<group_size>(); }
  int inputs() const { return n; }
  int outputs() const { return n; }

  HC_FN void operator()(const hc::tiled_index<1>& t) const {
    tile_static unsigned keys[group_size];
    const int me = t.local[0];
    keys[me] = in[t.global[0]];
    t.barrier.wait();
    for (int run = 2; run <= group_size; run *= 2) {
      for (int distance = run / 2; distance > 0; distance /= 2) {
        const int partner = me ^ distance;
        if (partner > me && (keys[me] > keys[partner]) == ((me & run) == 0)) {
          const unsigned key = keys[me];
          keys[me] = keys[partner];
          keys[partner] = key;
        }
        t.barrier.wait();
      }
    }
    out[t.global[0]] = keys[me];
  }
};

/// Filters a square image, whose border repeats beyond its edges. The tiles do not divide it.
struct convolution : operands<float> {
  static constexpr int radius = 2;
  static constexpr int taps = 2 * radius + 1;

  int tile_height = 12;
  int tile_width = 32;
  float weights[taps][taps] = {
      {1, 4, 6, 4, 1}, {4, 16, 24, 16, 4}, {6, 24, 36, 24, 6}, {4, 16, 24, 16, 4}, {1, 4, 6, 4, 1}};

  hc::tiled_extent<2> tiles() const {
    const std::size_t bytes = sizeof(float) * (tile_height + 2 * radius) * (tile_width + 2 * radius);
    return hc::extent<2>(n, n).tile_with_dynamic(tile_height, tile_width, bytes).pad();
  }
  int inputs() const { return n * n; }
  int outputs() const { return n * n; }

  HC_FN void operator()(const hc::tiled_index<2>& t, const hc::array_view<const float, 2>& image,
                        const hc::array_view<float, 2>& filtered) const {
    auto* const cells = t.group_memory<float>();
    const int height = t.tile_dim[0] + 2 * radius;
    const int width = t.tile_dim[1] + 2 * radius;
    for (int y = t.local[0]; y < height; y += t.tile_dim[0]) {
      for (int x = t.local[1]; x < width; x += t.tile_dim[1]) {
        cells[y * width + x] = image(std::clamp(t.tile_origin[0] + y - radius, 0, n - 1),
                                     std::clamp(t.tile_origin[1] + x - radius, 0, n - 1));
      }
    }
    t.barrier.wait();
    if (!filtered.extent.contains(t.global)) return;
    float sum = 0;
    for (int dy = 0; dy < taps; ++dy) {
      for (int dx = 0; dx < taps; ++dx)
        sum += weights[dy][dx] * cells[(t.local[0] + dy) * width + t.local[1] + dx];
    }
    filtered[t.global] = sum;
  }
};

template <>
inline constexpr int size_for<n_body_step> = 4096;
template <>
inline constexpr int size_for<tile_scan> = 1 << 20;
template <>
inline constexpr int size_for<bitonic_sort> = 1 << 18;
template <>
inline constexpr int size_for<convolution> = 1000;

}  // namespace bench
