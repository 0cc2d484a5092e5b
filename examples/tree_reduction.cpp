// Sums numbers by halving within each group, and launches again on the groups' sums until one is left.
#include <hc/hc.hpp>

#include <cstdint>
#include <iostream>
#include <numeric>
#include <vector>

namespace {

constexpr int group_size = 256;

struct sum_groups {
  hc::array_view<const std::int64_t> terms;
  hc::array_view<std::int64_t> sums;

  HC_FN void operator()(hc::group<group_size> g) const {
    tile_static std::int64_t part[group_size];
    g.for_each_item([&](hc::item<1> it) { part[it.local[0]] = terms.extent.contains(it) ? terms[it] : 0; });
    for (int step = group_size / 2; step > 0; step /= 2) {
      g.for_each_item([&](hc::item<1> it) {
        if (it.local[0] < step) part[it.local[0]] += part[it.local[0] + step];
      });
    }
    g.once([&] { sums[g.id] = part[0]; });
  }
};

}  // namespace

int main() try {
  constexpr int count = 100'000;
  std::vector<std::int64_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 1);

  hc::array_view<const std::int64_t> terms(count, numbers);
  while (terms.extent[0] > 1) {
    const auto tiles = terms.extent.tile<group_size>().pad();
    const hc::array_view<std::int64_t> sums(tiles[0] / group_size);
    hc::parallel_for_each_group(tiles, sum_groups{terms, sums});
    terms = sums;
  }

  std::cout << "The numbers up to " << count << " add up to " << terms[0] << ".\n";
  return terms[0] == std::int64_t{count} * (count + 1) / 2 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "tree_reduction: " << error.what() << '\n';
  return 1;
}
