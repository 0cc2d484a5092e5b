// Kernels with groups. The first four also have a phase form, and their barrier form is a template, so that a
// peer's fibers can run the same code.
#pragma once

#include <hc/hc.hpp>

#include <cmath>

namespace bench {

inline constexpr int side = 16;
inline constexpr int group_size = side * side;

template <class Tiled>
concept with_barrier = requires(const Tiled& t) { t.barrier; };

template <class T>
struct operands {
  const T* in;
  T* out;
  int n;  ///< The side of a matrix, or the length of an array.
};

/// Squares a matrix.
struct matrix_product : operands<float> {
  hc::static_tiled_extent<side, side> tiles() const { return hc::extent<2>(n, n).tile<side, side>(); }
  int inputs() const { return n * n; }
  int outputs() const { return n * n; }

  template <with_barrier Tiled>
  HC_FN void operator()(const Tiled& t) const {
    tile_static float a[side][side];
    tile_static float b[side][side];
    const int y = t.local[0];
    const int x = t.local[1];
    float sum = 0;
    for (int first = 0; first < n; first += side) {
      a[y][x] = in[t.global[0] * n + first + x];
      b[y][x] = in[(first + y) * n + t.global[1]];
      t.barrier.wait();
      for (int k = 0; k < side; ++k) sum += a[y][k] * b[k][x];
      t.barrier.wait();
    }
    out[t.global[0] * n + t.global[1]] = sum;
  }

  HC_FN void operator()(const hc::group<side, side>& g) const {
    tile_static float a[side][side];
    tile_static float b[side][side];
    auto sums = g.per_item(0.F);
    for (int first = 0; first < n; first += side) {
      g.for_each_item([&](hc::item<2> it) {
        a[it.local[0]][it.local[1]] = in[it.global[0] * n + first + it.local[1]];
        b[it.local[0]][it.local[1]] = in[(first + it.local[0]) * n + it.global[1]];
      });
      g.for_each_item([&](hc::item<2> it) {
        float sum = sums[it];
        for (int k = 0; k < side; ++k) sum += a[it.local[0]][k] * b[k][it.local[1]];
        sums[it] = sum;
      });
    }
    g.for_each_item([&](hc::item<2> it) { out[it.global[0] * n + it.global[1]] = sums[it]; });
  }
};

struct transpose : operands<float> {
  hc::static_tiled_extent<side, side> tiles() const { return hc::extent<2>(n, n).tile<side, side>(); }
  int inputs() const { return n * n; }
  int outputs() const { return n * n; }

  template <with_barrier Tiled>
  HC_FN void operator()(const Tiled& t) const {
    tile_static float cells[side][side + 1];
    const int y = t.local[0];
    const int x = t.local[1];
    cells[y][x] = in[t.global[0] * n + t.global[1]];
    t.barrier.wait();
    out[(t.tile[1] * side + y) * n + t.tile[0] * side + x] = cells[x][y];
  }

  HC_FN void operator()(const hc::group<side, side>& g) const {
    tile_static float cells[side][side + 1];
    g.for_each_item(
        [&](hc::item<2> it) { cells[it.local[0]][it.local[1]] = in[it.global[0] * n + it.global[1]]; });
    g.for_each_item([&](hc::item<2> it) {
      out[(g.origin[1] + it.local[0]) * n + g.origin[0] + it.local[1]] = cells[it.local[1]][it.local[0]];
    });
  }
};

/// Gives the sum of each group.
struct tree_sum : operands<float> {
  hc::static_tiled_extent<group_size> tiles() const { return hc::extent<1>(n).tile<group_size>(); }
  int inputs() const { return n; }
  int outputs() const { return n / group_size; }

  template <with_barrier Tiled>
  HC_FN void operator()(const Tiled& t) const {
    tile_static float part[group_size];
    const int me = t.local[0];
    part[me] = in[t.global[0]];
    t.barrier.wait();
    for (int step = group_size / 2; step > 0; step /= 2) {
      if (me < step) part[me] += part[me + step];
      t.barrier.wait();
    }
    if (me == 0) out[t.tile[0]] = part[0];
  }

  HC_FN void operator()(const hc::group<group_size>& g) const {
    tile_static float part[group_size];
    g.for_each_item([&](hc::item<1> it) { part[it.local[0]] = in[it.global[0]]; });
    for (int step = group_size / 2; step > 0; step /= 2) {
      g.for_each_item([&](hc::item<1> it) {
        if (it.local[0] < step) part[it.local[0]] += part[it.local[0] + step];
      });
    }
    g.once([&] { out[g.id[0]] = part[0]; });
  }
};

/// Adds to `group_size` bins. `Scope` is that of the atomics on each group's own bins.
template <hc::scope Scope = hc::scope::group>
struct histogram : operands<unsigned> {
  static constexpr int values_per_item = 32;

  hc::static_tiled_extent<group_size> tiles() const {
    return hc::extent<1>(n / values_per_item).tile<group_size>();
  }
  int inputs() const { return n; }
  static int outputs() { return group_size; }

  HC_FN void count(unsigned* bins, int group, int me) const {
    for (int step = 0; step < values_per_item; ++step) {
      const unsigned value = in[(group * values_per_item + step) * group_size + me];
      hc::atomic_ref<unsigned, Scope>(bins[value]).fetch_add(1, std::memory_order_relaxed);
    }
  }

  template <with_barrier Tiled>
  HC_FN void operator()(const Tiled& t) const {
    tile_static unsigned bins[group_size];
    const int me = t.local[0];
    bins[me] = 0;
    t.barrier.wait();
    count(bins, t.tile[0], me);
    t.barrier.wait();
    hc::atomic_fetch_add(out + me, bins[me]);
  }

  HC_FN void operator()(const hc::group<group_size>& g) const {
    tile_static unsigned bins[group_size];
    g.for_each_item([&](hc::item<1> it) { bins[it.local[0]] = 0; });
    g.for_each_item([&](hc::item<1> it) { count(bins, g.id[0], it.local[0]); });
    g.for_each_item([&](hc::item<1> it) { hc::atomic_fetch_add(out + it.local[0], bins[it.local[0]]); });
  }
};

/// Gives each row of `n` values a mean of 0 and a variance of 1. A group does one row.
struct row_normalisation : operands<float> {
  static constexpr int rows = 1024;
  static constexpr float epsilon = 1e-5F;
  static constexpr double tolerance = 1e-4;

  static hc::static_tiled_extent<group_size> tiles() {
    return hc::extent<1>(rows * group_size).tile<group_size>();
  }
  int inputs() const { return rows * n; }
  int outputs() const { return rows * n; }

  HC_FN static float wavefront_sum(const hc::wavefront& wave, float value) {
    for (int offset = wave.size() / 2; offset > 0; offset /= 2) value += wave.shuffle_xor(value, offset);
    return value;
  }

  HC_FN static float group_sum(const hc::tiled_index<1>& t, float value) {
    tile_static float slots[group_size / 32];
    const hc::wavefront wave(t);
    value = wavefront_sum(wave, value);
    if (wave.lane() == 0) slots[wave.id()] = value;
    t.barrier.wait();
    value = wave.lane() < group_size / wave.size() ? slots[wave.lane()] : 0;
    t.barrier.wait();
    return wavefront_sum(wave, value);
  }

  HC_FN void operator()(const hc::tiled_index<1>& t) const {
    const int me = t.local[0];
    const int first = t.tile[0] * n;
    float sum = 0;
    for (int i = me; i < n; i += group_size) sum += in[first + i];
    const float mean = group_sum(t, sum) / static_cast<float>(n);
    float squares = 0;
    for (int i = me; i < n; i += group_size) {
      const float deviation = in[first + i] - mean;
      squares += deviation * deviation;
    }
    const float scale = 1 / std::sqrt(group_sum(t, squares) / static_cast<float>(n) + epsilon);
    for (int i = me; i < n; i += group_size) out[first + i] = (in[first + i] - mean) * scale;
  }
};

/// Squares a matrix. Each item keeps a block of the result in registers.
struct blocked_product : operands<float> {
  static constexpr int block = 4;
  static constexpr int span = side * block;  ///< The side of a group's part of the result.
  static constexpr int depth = 16;           ///< The terms of each sum between two barriers.

  hc::static_tiled_extent<side, side> tiles() const {
    return hc::extent<2>(n / block, n / block).tile<side, side>();
  }
  int inputs() const { return n * n; }
  int outputs() const { return n * n; }

  // NOLINTNEXTLINE(readability-function-cognitive-complexity): the loops are the point.
  HC_FN void operator()(const hc::tiled_index<2>& t) const {
    tile_static float a[span][depth];
    tile_static float b[depth][span];
    const int y = t.local[0];
    const int x = t.local[1];
    const int top = t.tile[0] * span;
    const int left = t.tile[1] * span;
    float sums[block][block] = {};
    for (int first = 0; first < n; first += depth) {
      for (int i = y * side + x; i < span * depth; i += group_size) {
        a[i / depth][i % depth] = in[(top + i / depth) * n + first + i % depth];
        b[i / span][i % span] = in[(first + i / span) * n + left + i % span];
      }
      t.barrier.wait();
      for (int k = 0; k < depth; ++k) {
        float column[block];
        float row[block];
        for (int i = 0; i < block; ++i) column[i] = a[y * block + i][k];
        for (int j = 0; j < block; ++j) row[j] = b[k][x * block + j];
        for (int i = 0; i < block; ++i) {
          for (int j = 0; j < block; ++j) sums[i][j] += column[i] * row[j];
        }
      }
      t.barrier.wait();
    }
    for (int i = 0; i < block; ++i) {
      for (int j = 0; j < block; ++j) out[(top + y * block + i) * n + left + x * block + j] = sums[i][j];
    }
  }
};

/// The `n` at which each kernel is measured on a CPU.
template <class Kernel>
inline constexpr int size_for = 1 << 22;
template <>
inline constexpr int size_for<matrix_product> = 512;
template <>
inline constexpr int size_for<transpose> = 2048;
template <>
inline constexpr int size_for<row_normalisation> = 4096;
template <>
inline constexpr int size_for<blocked_product> = 512;

}  // namespace bench
