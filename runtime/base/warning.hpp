// The warnings of `checked`, about what works on a CPU and not on a GPU.
#pragma once

#include <string>

namespace hc::detail {

/// Prints the message to stderr, unless this process has already warned of that cause.
void warn_once(const std::string& cause, const std::string& message);

}  // namespace hc::detail
