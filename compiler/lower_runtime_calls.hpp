// The pass `lower-runtime-calls`.
#pragma once

#include "kernel_request.hpp"
#include "toolkit.hpp"

namespace hc::compiler {

/// Replaces an item function's calls of libhc. Waits become sync calls, facts about the launch become
/// parameters, and checks become comparisons.
void lower_runtime_calls(toolkit& tools, const kernel_request& request, Function& item);

}  // namespace hc::compiler
