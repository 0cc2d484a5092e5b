// The pass `flatten`.
#pragma once

#include "toolkit.hpp"

namespace hc::compiler {

/// Inlines, at any depth, each call that may lead to a wait, that takes the address of a local, or that does
/// nothing but compute. The copy of the kernel then splits into scalars, and its views' checks fold away.
void flatten(toolkit& tools, Function& function);

/// Inlines a call that the plugin has made.
void inline_call(CallBase& call);

}  // namespace hc::compiler
