// Runs a launch so that ThreadSanitizer takes its items for threads.
#pragma once

#include "backends/checked/group_order.hpp"
#include "device/work.hpp"
#include "threads/fibers/workspace.hpp"

namespace hc::detail::checked {

/// Returns false, having run nothing, if the program has no ThreadSanitizer or other launches hold all the
/// threads that it can track. Throws as `group_checker::run` does.
bool run_detecting_races(const launch_work& launch, const group_order& order, workspace_pool& workspaces);

}  // namespace hc::detail::checked
