// The pull of gravity on each of many bodies. A grid-launch kernel stages them in dynamic group memory.
#include <hc/hc.hpp>

#include <cmath>
#include <iostream>
#include <random>
#include <vector>

namespace {

struct body {
  float x, y, z, mass;
};

struct pull {
  float x = 0, y = 0, z = 0;

  HC_FN void add(const body& on, const body& from) {
    constexpr float softening = 0.01F;
    const float dx = from.x - on.x;
    const float dy = from.y - on.y;
    const float dz = from.z - on.z;
    const float squared = dx * dx + dy * dy + dz * dz + softening;
    const float strength = from.mass / (squared * std::sqrt(squared));
    x += dx * strength;
    y += dy * strength;
    z += dz * strength;
  }
};

HC_GRID_LAUNCH(attract, const hc::grid_launch_parm& lp, const hc::array_view<const body>& bodies,
               const hc::array_view<pull>& pulls) {
  body* const staged = lp.group_memory<body>();
  const int count = bodies.extent[0];
  const auto me = static_cast<int>(lp.gridIdx[0]);

  // Items past the end do not return: they stage massless bodies, and reach every barrier.
  const body mine = me < count ? bodies[me] : body{};
  pull sum;
  for (int first = 0; first < count; first += lp.groupDim[0]) {
    const int other = first + lp.groupIdx[0];
    staged[lp.groupIdx[0]] = other < count ? bodies[other] : body{};
    lp.barrier();
    for (int i = 0; i < lp.groupDim[0]; ++i) sum.add(mine, staged[i]);
    lp.barrier();
  }
  if (me < count) pulls[me] = sum;
}

}  // namespace

int main() try {
  constexpr int count = 1000;
  constexpr int group_size = 128;
  std::mt19937 random(1);
  std::uniform_real_distribution<float> within(0.F, 1.F);
  std::vector<body> bodies(count);
  for (body& each : bodies) each = {within(random), within(random), within(random), within(random) / count};

  const hc::array_view<pull> pulls(count);
  attract({.gridDim = {count, 1, 1}, .groupDim = {group_size}, .groupMemBytes = group_size * sizeof(body)},
          {count, bodies}, pulls)
      .get();

  int wrong = 0;
  for (int i = 0; i < count; ++i) {
    pull expected;
    for (const body& other : bodies) expected.add(bodies[i], other);
    const float error = std::hypot(pulls[i].x - expected.x, pulls[i].y - expected.y, pulls[i].z - expected.z);
    wrong += error < 1e-4F ? 0 : 1;
  }
  std::cout << wrong << " of " << count << " pulls differ from those of a plain loop.\n";
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "tiled_n_body: " << error.what() << '\n';
  return 1;
}
