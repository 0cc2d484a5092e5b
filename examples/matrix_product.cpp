// Multiplies matrices a tile at a time, in the barrier form and in the phase form.
#include <hc/hc.hpp>

#include <iostream>
#include <vector>

namespace {

constexpr int side = 16;

struct matrices {
  hc::array_view<const float, 2> a;
  hc::array_view<const float, 2> b;
  hc::array_view<float, 2> product;

  /// The tiles are padded, so every item reaches every barrier. What lies outside a matrix counts as zero.
  HC_FN static float element(const hc::array_view<const float, 2>& matrix, int row, int column) {
    return matrix.extent.contains({row, column}) ? matrix(row, column) : 0.F;
  }
};

struct multiply_with_barriers : matrices {
  HC_FN void operator()(hc::tiled_index<2> t) const {
    tile_static float a_tile[side][side];
    tile_static float b_tile[side][side];
    const int y = t.local[0];
    const int x = t.local[1];
    float sum = 0;
    for (int first = 0; first < a.extent[1]; first += side) {
      a_tile[y][x] = element(a, t.global[0], first + x);
      b_tile[y][x] = element(b, first + y, t.global[1]);
      t.barrier.wait();
      for (int k = 0; k < side; ++k) sum += a_tile[y][k] * b_tile[k][x];
      t.barrier.wait();
    }
    if (product.extent.contains(t.global)) product[t] = sum;
  }
};

/// The same on a GPU, and many times faster on a CPU.
struct multiply_in_phases : matrices {
  HC_FN void operator()(hc::group<side, side> g) const {
    tile_static float a_tile[side][side];
    tile_static float b_tile[side][side];
    auto sum = g.per_item(0.F);
    for (int first = 0; first < a.extent[1]; first += side) {
      g.for_each_item([&](hc::item<2> it) {
        a_tile[it.local[0]][it.local[1]] = element(a, it.global[0], first + it.local[1]);
        b_tile[it.local[0]][it.local[1]] = element(b, first + it.local[0], it.global[1]);
      });
      g.for_each_item([&](hc::item<2> it) {
        for (int k = 0; k < side; ++k) sum[it] += a_tile[it.local[0]][k] * b_tile[k][it.local[1]];
      });
    }
    g.for_each_item([&](hc::item<2> it) {
      if (product.extent.contains(it.global)) product[it] = sum[it];
    });
  }
};

}  // namespace

int main() try {
  constexpr int rows = 150;
  constexpr int inner = 100;
  constexpr int columns = 130;
  std::vector<float> a(std::size_t{rows} * inner);
  std::vector<float> b(std::size_t{inner} * columns);
  for (std::size_t i = 0; i < a.size(); ++i) a[i] = static_cast<float>(i % 7);
  for (std::size_t i = 0; i < b.size(); ++i) b[i] = static_cast<float>(i % 11);

  const matrices first = {{rows, inner, a}, {inner, columns, b}, hc::array_view<float, 2>(rows, columns)};
  const matrices second = {first.a, first.b, hc::array_view<float, 2>(rows, columns)};
  const auto tiles = first.product.extent.tile<side, side>().pad();
  const hc::completion_future barriers = hc::parallel_for_each(tiles, multiply_with_barriers{first});
  const hc::completion_future phases = hc::parallel_for_each_group(tiles, multiply_in_phases{second});

  int wrong = 0;
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) {
      float expected = 0;
      for (int k = 0; k < inner; ++k) expected += first.a(y, k) * first.b(k, x);
      if (first.product(y, x) != expected || second.product(y, x) != expected) ++wrong;
    }
  }
  std::cout << "Barriers took " << barriers.duration().count() / 1000 << " us and phases "
            << phases.duration().count() / 1000 << " us; " << wrong << " elements are wrong.\n";
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "matrix_product: " << error.what() << '\n';
  return 1;
}
