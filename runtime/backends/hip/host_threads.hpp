// The threads that do the host's part of GPU operations.
#pragma once

#include <functional>

namespace hc::detail::hip {

/// Starts `job` at once on an idle thread or a new one, so a job may block without holding up any other.
/// Throws if the system refuses the thread. A thread ends when it has been idle for a second.
void run_on_host_thread(std::function<void()> job);

}  // namespace hc::detail::hip
