#include "simulation.hpp"

#include <hc/algorithm.hpp>

#include <cstddef>

namespace particles {
namespace {

/// A counting sort. The order within a cell depends on the timing, which changes only how forces are rounded.
void sort_into_cells(const hc::accelerator_view& queue, const settings& box,
                     const hc::array_view<const particle>& all, const hc::array_view<int>& ranks,
                     const hc::array_view<int>& starts, const hc::array_view<particle>& sorted) {
  hc::fill(hc::par.on(queue), starts.begin(), starts.end(), 0);
  hc::parallel_for_each(
      queue, box.count(),
      [=] HC_FN(int i) { ranks[i] = hc::atomic_fetch_inc(&starts[cell_of(box, all[i].at)]); }, "count");
  hc::exclusive_scan(hc::par.on(queue), starts.begin(), starts.end(), starts.begin(), 0);
  hc::parallel_for_each(
      queue, box.count(), [=] HC_FN(int i) { sorted[starts[cell_of(box, all[i].at)] + ranks[i]] = all[i]; },
      "sort");
}

void place(const hc::accelerator_view& queue, const settings& box, const hc::array_view<particle>& all) {
  hc::parallel_for_each(
      queue, box.count(), [=] HC_FN(int id) { all[id] = initial_particle(box, id); }, "place");
}

void move(const hc::accelerator_view& queue, const settings& box, int step,
          const hc::array_view<const int>& starts, const hc::array_view<const particle>& sorted,
          const hc::array_view<particle>& all) {
  hc::parallel_for_each(
      queue, box.count(),
      [=] HC_FN(int i) {
        all[i] = moved(box, sorted[i], force_from_neighbours(box, sorted[i].at, starts, sorted), step);
      },
      "move");
}

hc::completion_future add_mass(const hc::accelerator_view& queue, const settings& box,
                               const hc::array_view<const particle>& all,
                               const hc::scatter_view<double, 3>& mass) {
  hc::parallel_for_each(
      queue, box.count(), [=] HC_FN(int i) { deposit(box, all[i].at, mass.access()); }, "deposit");
  return mass.contribute(queue);
}

}  // namespace

simulation::simulation(const hc::accelerator_view& queue, const settings& box)
    : queue_(queue),
      box_(box),
      particles_(box.count()),
      sorted_(box.count()),
      ranks_(box.count()),
      starts_(box.cells() + 1),
      mass_(box.mesh_side(), box.mesh_side(), box.mesh_side()),
      added_mass_(queue, mass_, {.expected_additions = std::size_t{8} * box.count()}) {
  hc::fill(hc::par.on(queue), mass_.begin(), mass_.end(), 0.0);
  place(queue, box, particles_);
}

hc::completion_future simulation::advance() {
  sort_into_cells(queue_, box_, particles_, ranks_, starts_, sorted_);
  move(queue_, box_, ++step_, starts_, sorted_, particles_);
  return add_mass(queue_, box_, particles_, added_mass_);
}

state simulation::snapshot() const {
  const hc::array_view<const particle> all = particles_;
  const hc::array_view<const double, 3> mass = mass_;
  state result = {std::vector<vector3>(box_.count()), {mass.data(), mass.data() + mass.extent.size()}};
  for (int i = 0; i < box_.count(); ++i) result.positions[all[i].id] = all[i].at;
  return result;
}

}  // namespace particles
