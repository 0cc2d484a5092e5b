// Runs one command the way `checked` does.
#pragma once

#include "core/command.hpp"

#include <cstdint>

namespace hc::detail::checked {

/// A NaN as a float or a double, -1 as an integer, and an address that faults.
inline constexpr int poison_byte = 0xFF;

/// Runs on the calling thread, with groups and their items in the order that `seed` gives. A kernel's
/// exception passes through.
void execute(const command& next, std::uint64_t seed);

}  // namespace hc::detail::checked
