// The simulation on an accelerator.
#pragma once

#include "physics.hpp"
#include "state.hpp"

#include <hc/hc.hpp>
#include <hc/scatter_view.hpp>

namespace particles {

class simulation {
 public:
  simulation(const hc::accelerator_view& queue, const settings& box);

  /// Queues one step, and does not wait for it.
  hc::completion_future advance();

  /// Waits for the steps so far.
  state snapshot() const;

 private:
  hc::accelerator_view queue_;
  settings box_;
  int step_ = 0;
  hc::array_view<particle> particles_;
  hc::array_view<particle> sorted_;
  hc::array_view<int> ranks_;   ///< The place of each particle within its cell.
  hc::array_view<int> starts_;  ///< The first of each cell in `sorted_`, and then their number.
  hc::array_view<double, 3> mass_;
  hc::scatter_view<double, 3> added_mass_;
};

}  // namespace particles
