// A blast wave in a periodic cube, on any number of ranks: mpirun -n 4 flow [cells a side] [steps]
// [picture.png]
#include "picture.hpp"
#include "reference.hpp"
#include "solver.hpp"

#include <charconv>
#include <cmath>
#include <cstdio>
#include <iostream>
#include <stdexcept>
#include <string_view>

namespace {

constexpr int result_tag = 2;

/// Beyond this many updates of a cell, the plain version would take longer than anyone wants to wait.
constexpr double most_checked_updates = 1e7;

int number_from(std::string_view given, const std::string& noun, int least, int most) {
  int number = 0;
  const auto [end, error] = std::from_chars(given.begin(), given.end(), number);
  if (error == std::errc() && end == given.end() && number >= least && number <= most) return number;
  throw std::invalid_argument("'" + std::string(given) + "' " + noun + ": expected a number from " +
                              std::to_string(least) + " to " + std::to_string(most));
}

/// Returns whether mass, momentum and energy stayed as they were after the first step.
bool run(flow::solver& gas, int steps, bool shows_progress) {
  if (shows_progress) std::puts(" step      time          mass        energy  kinetic energy");
  flow::diagnostic first;
  bool is_conserved = true;
  for (int step = 1; step <= steps; ++step) {
    const flow::diagnostic sums = gas.step();
    if (step == 1) first = sums;
    const double drift = std::abs(sums.mass - first.mass) + std::abs(sums.momentum - first.momentum) +
                         std::abs(sums.energy - first.energy);
    is_conserved = is_conserved && drift < 1e-9 * first.energy;
    if (!shows_progress || (step % (steps / 10 + 1) != 0 && step != steps)) continue;
    std::printf("%5d %9.5f %13.3f %13.3f %15.3f\n", step, gas.time(), sums.mass, sums.energy,
                sums.kinetic_energy);
    std::fflush(stdout);
  }
  return is_conserved;
}

hc::array_view<const double, 4> gather(const hc::mpi::communicator& world, int n) {
  const hc::array_view<double, 4> whole(flow::field_count, n, n, n);
  for (int rank = 0; rank < world.size(); ++rank) {
    const flow::slab part(n, rank, world.size());
    world.receive(whole.section(0, part.first, 0, 0, flow::field_count, part.planes, n, n), rank, result_tag);
  }
  return whole;
}

/// Compilers fuse multiplications and additions differently, so the last bits may differ.
bool matches_plain_version(const hc::array_view<const double, 4>& whole, int steps) {
  const std::vector<double> expected = flow::solve_plainly(whole.extent[1], steps);
  const bool is_same = std::equal(expected.begin(), expected.end(), whole.data(),
                                  [](double a, double b) { return std::abs(a - b) < 1e-9; });
  std::cout << "The result " << (is_same ? "matches" : "DIFFERS FROM") << " that of plain loops.\n";
  return is_same;
}

}  // namespace

int main(int argc, char** argv) try {
  const hc::mpi::communicator world = hc::mpi::world();
  if (argc > 4) throw std::invalid_argument("expected at most cells a side, steps and a picture's path");
  const int n = number_from(argc > 1 ? argv[1] : "24", "cells a side", flow::halo * world.size(), 1024);
  const int steps = number_from(argc > 2 ? argv[2] : "40", "steps", 1, 1'000'000);
  const std::string picture = argc > 3 ? argv[3] : "flow.png";

  flow::solver gas(n, world);
  bool is_right = run(gas, steps, world.rank() == 0);
  world.send(gas.cells(), 0, result_tag);
  if (world.rank() == 0) {
    const hc::array_view<const double, 4> whole = gather(world, n);
    std::cout << "Mass, momentum and energy are " << (is_right ? "conserved" : "NOT CONSERVED") << ".\n";
    if (1. * n * n * n * steps <= most_checked_updates)
      is_right = matches_plain_version(whole, steps) && is_right;
    flow::write_picture(picture, whole[0][n / 4]);
    std::cout << "The density in the plane of the blast is in " << picture << ".\n";
  }
  hc::mpi::wait();
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "flow: " << error.what() << '\n';
  return 1;
}
