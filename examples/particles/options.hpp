// The command line.
#pragma once

#include "physics.hpp"

#include <optional>
#include <span>

namespace particles {

struct options {
  settings box;
  int steps = 20;
};

/// Empty after it has printed the help. Throws `std::invalid_argument`.
std::optional<options> parse_options(std::span<char* const> arguments);

}  // namespace particles
