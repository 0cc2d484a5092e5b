// Places in the user's program. They stay addresses, for hc-prof to look up.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

namespace hc::detail::profile {

struct call_site {
  /// Innermost first, and then zeros. Enough to get past the library and unoptimised headers, the standard
  /// containers' too.
  using calls = std::array<std::uintptr_t, 32>;

  calls frames;
  std::size_t number;
  mutable bool is_in_trace = false;  ///< Guarded by the profiler.
};

/// Returns the caller's site, which is never freed, or null once very many are known. It takes microseconds
/// the first time that a thread comes with a stack, and tens of nanoseconds after that.
const call_site* current_site();

struct place_in_binary {
  std::string path;        ///< As the loader has it, so it may be relative or a link.
  std::uintptr_t address;  ///< As the binary's debug information has it.
};

/// Nothing if the code has been unloaded.
std::optional<place_in_binary> locate(std::uintptr_t frame);

}  // namespace hc::detail::profile
