#include "options.hpp"

#include <charconv>
#include <climits>
#include <iostream>
#include <stdexcept>
#include <string>

namespace particles {
namespace {

constexpr const char* help = R"(Usage: particles [option]...
Simulates soft spheres that diffuse in a periodic box, and sums their density on a mesh.

  --side N       the width of the box, in diameters (6)
  --per-cell N   particles in each cube of one diameter (3)
  --steps N      time steps (20)
  --seed N       chooses the random numbers (1)
  --help

HC_DEVICE chooses the accelerator. The exit status is 0 if the mesh holds the mass of all particles and, for up to
5000 particles, the first 20 steps agree with a plain version that visits all pairs.
)";

int number(const std::string& option, const std::string& text, int least, int most) {
  int value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error == std::errc() && end == text.data() + text.size() && value >= least && value <= most)
    return value;
  throw std::invalid_argument(option + " takes a number from " + std::to_string(least) + " to " +
                              std::to_string(most) + ", not '" + text + "'");
}

}  // namespace

std::optional<options> parse_options(std::span<char* const> arguments) {
  options chosen;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string name = arguments[i];
    const auto value = [&](int least, int most) {
      if (++i == arguments.size()) throw std::invalid_argument(name + " needs a value");
      return number(name, arguments[i], least, most);
    };
    if (name == "--help" || name == "-h") {
      std::cout << help;
      return std::nullopt;
    }
    // In a narrower box, a particle could be near two images of another.
    if (name == "--side")
      chosen.box.side = value(2, 512);
    else if (name == "--per-cell")
      chosen.box.per_cell = value(1, 8);
    else if (name == "--steps")
      chosen.steps = value(1, 1'000'000);
    else if (name == "--seed")
      chosen.box.seed = value(0, INT_MAX);
    else
      throw std::invalid_argument("unexpected '" + name + "'; --help lists the options");
  }
  return chosen;
}

}  // namespace particles
