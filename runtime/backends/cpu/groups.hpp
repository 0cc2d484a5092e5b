// Runs some of a launch's groups on the calling thread.
#pragma once

#include "device/work.hpp"

#include <cstdint>
#include <optional>

namespace hc::detail::cpu {

/// Whether the kernel may call a function such as `__shfl`, which finds its item only on fibers.
bool may_ask_for_its_item(const launch_work& launch);

/// Those from `first` up to `last`, counted with dimension 0 fastest. A kernel's exception passes through.
/// Returns whether any of them started fibers.
bool run_groups(const launch_work& launch, std::int64_t first, std::int64_t last);

/// Whether the kernel's waits need fibers, as far as its compiler has said. `body` may be null.
std::optional<bool> uses_fibers(const kernel_code& code, const void* body);

}  // namespace hc::detail::cpu
