// The same simulation in plain loops over all pairs, with no cells and no accelerator.
#pragma once

#include "physics.hpp"
#include "state.hpp"

namespace particles {

/// Its time grows with the square of the number of particles.
state simulate_plainly(const settings& box, int steps);

/// The largest difference in a coordinate, or in the mass at a node. A NaN counts as infinite.
double largest_difference(const settings& box, const state& a, const state& b);

}  // namespace particles
