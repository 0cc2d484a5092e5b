// How the parts of hc::root fail.
#pragma once

#include "base/text.hpp"

#include <stdexcept>

namespace hc::detail::root {

/// Throws the cause alone. `guarded` adds the operation and the file.
template <class... Parts>
[[noreturn]] void refuse(const Parts&... cause) {
  throw std::runtime_error(text(cause...));
}

}  // namespace hc::detail::root
