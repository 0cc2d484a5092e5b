// Tells apart the threads that share a command on `cpu`.
#pragma once

#include <hc/accelerator.hpp>
#include <hc/detail/platform.hpp>

namespace hc::detail {

/// How an accelerator runs the items of a kernel.
struct item_runners {
  int workers;          ///< The threads that `cpu_worker` tells apart, or 0.
  bool checks_kernels;  ///< It is there to find mistakes, and not for speed.
};

HC_API item_runners item_runners_of(const accelerator& target) noexcept;

inline constexpr int no_cpu_worker = -1;

/// Inside a command on `cpu`: a number below `item_runners::workers` that no other thread has in this command
/// at the same time. Elsewhere `no_cpu_worker`. It changes only between calls of user code, so no caller sees
/// two values, and the attribute lets the compiler take the call out of a kernel's loop.
HC_API int cpu_worker() noexcept __attribute__((const));

}  // namespace hc::detail
