// Throws for a check that may be inside a kernel.
#pragma once

#include "base/thread_context.hpp"

#include <hc/detail/abi/view_state.hpp>
#include <hc/exception.hpp>

#include <string>

namespace hc::detail {

/// On `checked`, the back end adds the kernel and the item.
[[noreturn]] inline void refuse(const std::string& message) {
  if (this_thread_views.in_checked_kernel) throw kernel_violation(message);
  throw runtime_exception(message);
}

}  // namespace hc::detail
