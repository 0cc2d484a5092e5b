// The order of the plugin's passes. docs/compiler.md describes each of them.
#pragma once

#include "kernel_request.hpp"
#include "remarks.hpp"
#include "toolkit.hpp"

namespace hc::compiler {

/// Gives the `box_entry` that answers the request.
Function& compile_kernel(toolkit& tools, const kernel_request& request, const remarks& report);

}  // namespace hc::compiler
