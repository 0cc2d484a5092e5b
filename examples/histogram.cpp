// Counts bytes. Each group fills its own histogram with cheap atomics, and adds it to the total once.
#include <hc/hc.hpp>

#include <iostream>
#include <random>
#include <vector>

namespace {

constexpr int bins = 256;
constexpr int bytes_per_item = 32;

struct count_bytes {
  hc::array_view<const unsigned char> bytes;
  hc::array_view<unsigned> totals;

  HC_FN void operator()(hc::group<bins> g) const {
    tile_static unsigned counts[bins];
    g.for_each_item([&](hc::item<1> it) { counts[it.local[0]] = 0; });
    g.for_each_item([&](hc::item<1> it) {
      for (int step = 0; step < bytes_per_item; ++step) {
        const int i = (g.id[0] * bytes_per_item + step) * bins + it.local[0];
        if (i >= bytes.extent[0]) break;
        hc::atomic_ref<unsigned, hc::scope::group>(counts[bytes[i]]).fetch_add(1, std::memory_order_relaxed);
      }
    });
    g.for_each_item([&](hc::item<1> it) { hc::atomic_fetch_add(&totals[it.local], counts[it.local[0]]); });
  }
};

}  // namespace

int main() try {
  constexpr int count = 1'000'003;
  std::mt19937 random(1);
  std::vector<unsigned char> bytes(count);
  std::vector<unsigned> expected(bins);
  for (unsigned char& byte : bytes) {
    byte = static_cast<unsigned char>(random() % 128 + random() % 128);
    ++expected[byte];
  }

  std::vector<unsigned> totals(bins);
  const hc::extent<1> items((count - 1) / bytes_per_item + 1);
  const hc::array_view<unsigned> view(bins, totals);
  hc::parallel_for_each_group(items.tile<bins>().pad(), count_bytes{{count, bytes}, view});
  view.synchronize();

  std::cout << "The byte 127 occurs " << totals[127] << " times, and should " << expected[127] << " times.\n";
  return totals == expected ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "histogram: " << error.what() << '\n';
  return 1;
}
