// Builds error messages.
#pragma once

#include <span>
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

/// "(1, 2, 3)"
template <class Integer>
std::string list(std::span<const Integer> values) {
  std::string joined;
  for (const Integer value : values) joined += (joined.empty() ? "(" : ", ") + std::to_string(value);
  return joined + ")";
}

}  // namespace hc::detail
