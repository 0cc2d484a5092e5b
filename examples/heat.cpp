// Heat spreads over a plate. The views stay on the accelerator; only the row that is printed comes back.
#include <hc/hc.hpp>

#include <cmath>
#include <iostream>
#include <utility>
#include <vector>

namespace {

/// A functor, which unlike a lambda is as fast on the CPU under nvcc as under any compiler.
struct diffuse {
  hc::array_view<const float, 2> before;
  hc::array_view<float, 2> after;

  HC_FN void operator()(hc::index<2> inner) const {
    const int y = inner[0] + 1;
    const int x = inner[1] + 1;
    after(y, x) = (before(y - 1, x) + before(y + 1, x) + before(y, x - 1) + before(y, x + 1)) / 4;
  }
};

}  // namespace

int main() try {
  constexpr int side = 33;
  std::vector<float> plate(std::size_t{side} * side, 0.F);
  std::fill_n(plate.begin(), side, 100.F);
  std::vector<float> other = plate;

  hc::array_view<float, 2> current(side, side, plate);
  hc::array_view<float, 2> next(side, side, other);
  for (int step = 0; step < 2000; ++step) {
    hc::parallel_for_each(current.extent - 2, diffuse{current, next}, "diffuse");
    std::swap(current, next);
  }

  // With one edge of four at 100 degrees, the centre settles at 25.
  const hc::array_view<const float> middle_row = current[side / 2];
  const float centre = middle_row[side / 2];
  std::cout << "The centre is at " << centre << " degrees; " << hc::accelerator().transfers().bytes_to_host
            << " bytes came back.\n";
  return std::abs(centre - 25) < 0.1F ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "heat: " << error.what() << '\n';
  return 1;
}
