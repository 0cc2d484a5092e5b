// The example's scatter-add in OpenMP.
#pragma once

#include <cstddef>
#include <vector>

#include "physics.hpp"

namespace bench {

/// An array reduction, which gives each thread a private mesh on its stack.
inline void deposit_by_reduction(const particles::settings box,
                                 const std::vector<particles::particle>& source, std::vector<double>& mesh) {
  const std::ptrdiff_t side = box.mesh_side();
  const auto count = static_cast<int>(source.size());
  const particles::particle* const all = source.data();
  double* mass = mesh.data();
#pragma omp parallel for reduction(+ : mass[ : side * side * side])
  for (int p = 0; p < count; ++p) {
    deposit(box, all[p].at, [=](int k, int j, int i) -> double& { return mass[(k * side + j) * side + i]; });
  }
}

struct atomic_node {
  double* mass;

  void operator+=(double part) const {
#pragma omp atomic
    *mass += part;
  }
};

/// For a mesh that is too large to copy.
inline void deposit_by_atomics(const particles::settings box, const std::vector<particles::particle>& source,
                               std::vector<double>& mesh) {
  const std::ptrdiff_t side = box.mesh_side();
  const auto count = static_cast<int>(source.size());
  const particles::particle* const all = source.data();
  double* const mass = mesh.data();
#pragma omp parallel for
  for (int p = 0; p < count; ++p) {
    deposit(box, all[p].at,
            [=](int k, int j, int i) { return atomic_node{&mass[(k * side + j) * side + i]}; });
  }
}

}  // namespace bench
