// Runs one command the way `checked` does.
#pragma once

#include "core/work.hpp"

#include <cstdint>

namespace hc::detail::checked {

/// Runs on the calling thread, with groups and their items in the order that `seed` gives. A kernel's
/// exception passes through.
void execute(const work& task, std::uint64_t seed);

}  // namespace hc::detail::checked
