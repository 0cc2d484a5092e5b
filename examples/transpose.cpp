// Transposes a matrix through group memory, so that both the reads and the writes run along rows.
#include <hc/hc.hpp>

#include <iostream>
#include <numeric>
#include <vector>

namespace {

constexpr int side = 16;

struct transpose {
  hc::array_view<const int, 2> source;
  hc::array_view<int, 2> target;

  HC_FN void operator()(hc::group<side, side> g) const {
    // The extra column puts the elements of a column in different banks of a GPU's group memory.
    tile_static int cells[side][side + 1];
    g.for_each_item([&](hc::item<2> it) {
      if (source.extent.contains(it.global)) cells[it.local[0]][it.local[1]] = source[it];
    });
    g.for_each_item([&](hc::item<2> it) {
      const hc::index<2> place = hc::index<2>(g.origin[1], g.origin[0]) + it.local;
      if (target.extent.contains(place)) target[place] = cells[it.local[1]][it.local[0]];
    });
  }
};

}  // namespace

int main() try {
  constexpr int rows = 300;
  constexpr int columns = 170;
  std::vector<int> numbers(std::size_t{rows} * columns);
  std::iota(numbers.begin(), numbers.end(), 0);

  const hc::array_view<const int, 2> source(rows, columns, numbers);
  const hc::array_view<int, 2> target(columns, rows);
  hc::parallel_for_each_group(source.extent.tile<side, side>().pad(), transpose{source, target}).get();

  int wrong = 0;
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) wrong += target(x, y) == source(y, x) ? 0 : 1;
  }
  std::cout << wrong << " of " << numbers.size() << " elements are out of place.\n";
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "transpose: " << error.what() << '\n';
  return 1;
}
