// A particle code: random numbers for each particle, cell lists for the forces, and a scatter-add for the
// density.
#include "options.hpp"
#include "plain.hpp"
#include "simulation.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <numeric>
#include <stdexcept>

namespace particles {
namespace {

/// The plain version is too slow for more particles, and differences in rounding grow with every step.
constexpr int most_compared_particles = 5000;
constexpr int most_compared_steps = 20;

bool agrees_with_plain_version(const hc::accelerator_view& queue, const options& chosen) {
  if (chosen.box.count() > most_compared_particles) {
    std::cout << "plain version: not run for more than " << most_compared_particles << " particles\n";
    return true;
  }
  const int steps = std::min(chosen.steps, most_compared_steps);
  simulation fluid(queue, chosen.box);
  for (int step = 0; step < steps; ++step) fluid.advance();
  const double difference =
      largest_difference(chosen.box, fluid.snapshot(), simulate_plainly(chosen.box, steps));
  const bool agrees = difference < 1e-8;
  std::cout << "plain version: " << (agrees ? "agrees" : "DISAGREES") << " after " << steps
            << " steps, with differences of up to " << difference << '\n';
  return agrees;
}

bool run(const options& chosen) {
  const hc::accelerator device;
  const hc::accelerator_view queue = device.create_view({.timestamps = false});
  const bool agrees = agrees_with_plain_version(queue, chosen);

  simulation fluid(queue, chosen.box);
  queue.wait();
  const auto begin = std::chrono::steady_clock::now();
  for (int step = 1; step <= chosen.steps; ++step) {
    const hc::completion_future done = fluid.advance();
    // Without a wait now and then, the queue would hold the commands of every step.
    if (step % 64 == 0 || step == chosen.steps) done.get();
  }
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - begin;

  const std::vector<double> mass = fluid.snapshot().mass;
  const auto nodes = static_cast<double>(mass.size());
  const double total = std::reduce(mass.begin(), mass.end());
  const double squares = std::transform_reduce(mass.begin(), mass.end(), mass.begin(), 0.0);
  const double moves = static_cast<double>(chosen.box.count()) * chosen.steps;
  std::cout << "mass on the mesh: " << total / chosen.steps << " of " << chosen.box.count() << " particles\n"
            << "relative spread of the mean density: " << std::sqrt(squares * nodes / (total * total) - 1)
            << '\n'
            << "speed: " << moves / time.count() / 1e6 << " million moves per second on " << device.name()
            << '\n';
  return agrees && std::abs(total / moves - 1) < 1e-9;
}

}  // namespace
}  // namespace particles

int main(int argc, char** argv) try {
  const std::optional<particles::options> chosen = particles::parse_options({argv + 1, argv + argc});
  const bool is_right = !chosen || particles::run(*chosen);
  if (!std::cout.flush()) throw std::runtime_error("cannot write the standard output");
  return is_right ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << "particles: " << error.what() << '\n';
  return 2;
}
