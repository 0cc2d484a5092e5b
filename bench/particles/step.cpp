// The particle example beside the same steps in OpenMP, with the same functions for the physics.
#include <hc/hc.hpp>

#include <algorithm>
#include <numeric>
#include <vector>

#include "compare.hpp"
#include "openmp_mesh.hpp"
#include "plain.hpp"
#include "setup.hpp"
#include "simulation.hpp"

namespace {

using particles::particle;

class openmp_simulation {
 public:
  explicit openmp_simulation(const particles::settings& box)
      : box_(box),
        particles_(box.count()),
        sorted_(box.count()),
        ranks_(box.count()),
        starts_(box.cells() + 1),
        mass_(hc::extent<3>(box.mesh_side(), box.mesh_side(), box.mesh_side()).size()) {
    for (int id = 0; id < box.count(); ++id) particles_[id] = initial_particle(box, id);
  }

  void advance() {
    const particles::settings box = box_;
    const int step = ++step_;
    particle* const all = particles_.data();
    particle* const sorted = sorted_.data();
    int* const ranks = ranks_.data();
    int* const starts = starts_.data();
    std::ranges::fill(starts_, 0);
#pragma omp parallel firstprivate(box)
    {
#pragma omp for
      for (int i = 0; i < box.count(); ++i) {
        int& in_cell = starts[cell_of(box, all[i].at)];
#pragma omp atomic capture
        ranks[i] = in_cell++;
      }
#pragma omp single
      std::exclusive_scan(starts_.begin(), starts_.end(), starts_.begin(), 0);
#pragma omp for
      for (int i = 0; i < box.count(); ++i) sorted[starts[cell_of(box, all[i].at)] + ranks[i]] = all[i];
#pragma omp for nowait
      for (int i = 0; i < box.count(); ++i)
        all[i] = moved(box, sorted[i], force_from_neighbours(box, sorted[i].at, starts, sorted), step);
    }
    bench::deposit_by_reduction(box, particles_, mass_);
  }

  particles::state snapshot() const {
    particles::state result = {std::vector<particles::vector3>(particles_.size()), mass_};
    for (const particle& each : particles_) result.positions[each.id] = each.at;
    return result;
  }

 private:
  particles::settings box_;
  int step_ = 0;
  std::vector<particle> particles_, sorted_;
  std::vector<int> ranks_, starts_;
  std::vector<double> mass_;
};

void particle_step(benchmark::State& state) {
  const particles::settings box = {.side = static_cast<int>(state.range(0))};
  const int steps = std::max(100'000 / box.count(), 1);
  particles::simulation ours(bench::cpu_queue(), box);
  openmp_simulation peer(box);
  for (int step = 0; step < 3; ++step) {
    ours.advance();
    peer.advance();
  }
  if (largest_difference(box, ours.snapshot(), peer.snapshot()) > 1e-9)
    return state.SkipWithError("the two simulations disagree");
  bench::compare(
      state, {.calls = 1, .limit = 1.1, .operations = steps},
      [&] {
        for (int step = 1; step < steps; ++step) ours.advance();
        ours.advance().get();
      },
      [&] {
        for (int step = 0; step < steps; ++step) peer.advance();
      });
}

BENCHMARK(particle_step)->ArgName("side")->Arg(8)->Arg(16)->Arg(40)->Apply(bench::in_rounds);

}  // namespace
