// Runs some of a launch's groups on the calling thread.
#pragma once

#include "device/work.hpp"

#include <cstdint>

namespace hc::detail::cpu {

/// Those from `first` up to `last`, counted with dimension 0 fastest. A kernel's exception passes through.
void run_groups(const launch_work& launch, std::int64_t first, std::int64_t last);

}  // namespace hc::detail::cpu
