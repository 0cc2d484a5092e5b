// Tells old kernels which item is running. include/hc/detail/abi/old_kernels.hpp has their side.
#pragma once

namespace hc::detail {

/// Whether the program has a function that asks. Kernels that may call one must then start on fibers.
bool tracks_running_items() noexcept;

}  // namespace hc::detail
