// What a simulation has computed, on the host.
#pragma once

#include "physics.hpp"

#include <vector>

namespace particles {

struct state {
  std::vector<vector3> positions;  ///< By the particles' ids.
  std::vector<double> mass;        ///< At each node of the mesh, summed over all steps.
};

}  // namespace particles
