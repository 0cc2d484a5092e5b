// Soft spheres in a periodic box, which repel one another and diffuse. Lengths are in units of their
// diameter.
#pragma once

#include <hc/constant.hpp>
#include <hc/math.hpp>
#include <hc/random.hpp>

#include <cstdint>

namespace particles {

struct settings {
  int side = 6;      ///< Of the box. It has `side` cubed cells, each as wide as the range of the force.
  int per_cell = 3;  ///< Particles, on average.
  std::uint64_t seed = 1;

  HC_FN int cells() const { return side * side * side; }
  HC_FN int count() const { return cells() * per_cell; }
  HC_FN int mesh_side() const { return 2 * side; }
};

struct vector3 {
  double x, y, z;
};

struct particle {
  vector3 at;
  int id;  ///< Chooses its random numbers, wherever sorting has put it.
};

HC_CONSTANT double time_step = 0.01;
HC_CONSTANT double stiffness = 25;
HC_CONSTANT double random_step = 0.1;  ///< The standard deviation along each axis.

HC_FN inline particle initial_particle(const settings& box, int id) {
  hc::philox4x32 engine(box.seed, id);
  const hc::uniform_real_distribution<double> anywhere(0, box.side);
  return {{anywhere(engine), anywhere(engine), anywhere(engine)}, id};
}

HC_FN inline int cell_of(const settings& box, const vector3& at) {
  return (static_cast<int>(at.z) * box.side + static_cast<int>(at.y)) * box.side + static_cast<int>(at.x);
}

/// Adds the force on a particle that is `apart` from another. It falls to zero at a distance of 1.
HC_FN inline void add_repulsion(vector3& force, const vector3& apart) {
  const double square = apart.x * apart.x + apart.y * apart.y + apart.z * apart.z;
  const double overlap = square < 1 ? 1 - square : 0;
  const double strength = stiffness * overlap * overlap;
  force = {force.x + strength * apart.x, force.y + strength * apart.y, force.z + strength * apart.z};
}

/// From the 27 cells around `at`. Those of cell `c` are `sorted[starts[c]]` up to `sorted[starts[c + 1]]`.
/// A view's subscripts are free on a CPU only if they are inlined into the kernel, which clang would not do
/// here.
template <class Starts, class Particles>
[[gnu::always_inline]] HC_FN inline vector3 force_from_neighbours(const settings& box, const vector3& at,
                                                                  const Starts& starts,
                                                                  const Particles& sorted) {
  // A cell that is just outside the box is an image of the one `side` cells further in.
  const auto shift = [&](int cell) { return cell < 0 ? box.side : cell < box.side ? 0 : -box.side; };
  vector3 force = {};
  for (int k = static_cast<int>(at.z) - 1; k <= static_cast<int>(at.z) + 1; ++k) {
    for (int j = static_cast<int>(at.y) - 1; j <= static_cast<int>(at.y) + 1; ++j) {
      for (int i = static_cast<int>(at.x) - 1; i <= static_cast<int>(at.x) + 1; ++i) {
        const int cell = ((k + shift(k)) * box.side + j + shift(j)) * box.side + i + shift(i);
        const vector3 image = {at.x + shift(i), at.y + shift(j), at.z + shift(k)};
        const int end = starts[cell + 1];
        for (int other = starts[cell]; other < end; ++other) {
          const vector3& there = sorted[other].at;
          add_repulsion(force, {image.x - there.x, image.y - there.y, image.z - there.z});
        }
      }
    }
  }
  return force;
}

/// In [0, side).
HC_FN inline double wrapped(double x, int side) {
  const double inside = x - side * hc::precise_math::floor(x / side);
  return inside >= 0 && inside < side ? inside : 0;
}

/// One step of Brownian dynamics. Steps count from 1, because stream 0 placed the particle.
HC_FN inline particle moved(const settings& box, const particle& before, const vector3& force, int step) {
  hc::philox4x32 engine(box.seed, before.id, step);
  const hc::normal_distribution<double> kick(0, random_step);
  const auto [kick_x, kick_y] = kick.pair(engine);
  return {{wrapped(before.at.x + time_step * force.x + kick_x, box.side),
           wrapped(before.at.y + time_step * force.y + kick_y, box.side),
           wrapped(before.at.z + time_step * force.z + kick(engine), box.side)},
          before.id};
}

/// The two nodes of the mesh around a coordinate, and the share of the upper one.
struct node_pair {
  int lower, upper;
  double share;

  HC_FN static node_pair around(double x, int mesh_side) {
    const int lower = static_cast<int>(2 * x);
    return {lower, lower + 1 < mesh_side ? lower + 1 : 0, 2 * x - lower};
  }
};

/// Cloud in cell: shares a mass of 1 among the eight nearest nodes, by `mesh(k, j, i) += part`.
template <class Mesh>
HC_FN void deposit(const settings& box, const vector3& at, const Mesh& mesh) {
  const node_pair x = node_pair::around(at.x, box.mesh_side());
  const node_pair y = node_pair::around(at.y, box.mesh_side());
  const node_pair z = node_pair::around(at.z, box.mesh_side());
  const auto add_to_row = [&](int k, int j, double part) {
    mesh(k, j, x.lower) += part * (1 - x.share);
    mesh(k, j, x.upper) += part * x.share;
  };
  add_to_row(z.lower, y.lower, (1 - z.share) * (1 - y.share));
  add_to_row(z.lower, y.upper, (1 - z.share) * y.share);
  add_to_row(z.upper, y.lower, z.share * (1 - y.share));
  add_to_row(z.upper, y.upper, z.share * y.share);
}

}  // namespace particles
