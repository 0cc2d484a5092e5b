// Four kernels with groups, each in the barrier form and the phase form. The barrier form is a template, so
// that a peer's fibers can run the same code.
#pragma once

#include <hc/hc.hpp>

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

}  // namespace bench
