#include "plain.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace particles {
namespace {

/// To the nearest periodic image.
vector3 separation(const settings& box, const vector3& a, const vector3& b) {
  const double half = box.side / 2.0;
  const auto nearest = [&](double d) { return d > half ? d - box.side : d < -half ? d + box.side : d; };
  return {nearest(a.x - b.x), nearest(a.y - b.y), nearest(a.z - b.z)};
}

}  // namespace

state simulate_plainly(const settings& box, int steps) {
  const std::size_t side = box.mesh_side();
  state now = {std::vector<vector3>(box.count()), std::vector<double>(side * side * side)};
  const auto node = [&](int k, int j, int i) -> double& { return now.mass[(k * side + j) * side + i]; };
  for (int id = 0; id < box.count(); ++id) now.positions[id] = initial_particle(box, id).at;
  for (int step = 1; step <= steps; ++step) {
    const std::vector<vector3> before = now.positions;
    for (int id = 0; id < box.count(); ++id) {
      vector3 force = {};
      for (const vector3& other : before) add_repulsion(force, separation(box, before[id], other));
      now.positions[id] = moved(box, {before[id], id}, force, step).at;
      deposit(box, now.positions[id], node);
    }
  }
  return now;
}

double largest_difference(const settings& box, const state& a, const state& b) {
  double largest = 0;
  const auto note = [&](double d) { largest = std::isnan(d) ? HUGE_VAL : std::max(largest, std::abs(d)); };
  for (std::size_t id = 0; id < a.positions.size(); ++id) {
    const vector3 apart = separation(box, a.positions[id], b.positions[id]);
    for (const double each : {apart.x, apart.y, apart.z}) note(each);
  }
  for (std::size_t node = 0; node < a.mass.size(); ++node) note(a.mass[node] - b.mass[node]);
  return largest;
}

}  // namespace particles
