// Builds error messages.
#pragma once

#include <sstream>
#include <string>

namespace hc::detail {

/// Joins values as a stream prints them, whatever the program's locale.
template <class... Parts>
__attribute__((cold, noinline)) std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  (out << ... << parts);
  return out.str();
}

}  // namespace hc::detail
