// Turns one launch into a command on each queue of a set.
#pragma once

#include "queue/command.hpp"

namespace hc::detail {

class launch_division;

/// Set while the thread's next launch is to be divided.
inline constinit thread_local const launch_division* pending_division = nullptr;

/// Carries out `pending_division`, for a launch that has items.
completion_future submit_in_parts(const completion_future& after, command_request request);

}  // namespace hc::detail
