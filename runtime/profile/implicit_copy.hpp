// Why the runtime made a copy that the program did not ask for.
#pragma once

#include "profile/call_site.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

namespace hc::detail::profile {

/// The data of an array and its views. Renaming the data makes a new object with the same number.
struct subject {
  std::uint64_t number;
  std::size_t bytes;
  const call_site* made_at = nullptr;
  std::string name = {};
  mutable bool is_in_trace = false;  ///< Guarded by the profiler.
};

enum class direction : std::uint8_t { to_device, to_host, between_devices };

struct implicit_copy {
  std::shared_ptr<const subject> view;
  direction way;
  std::string cause;
  const call_site* site = nullptr;  ///< Of the access.
  const char* function = nullptr;   ///< That of the `host_call` which made the access, if any.
};

}  // namespace hc::detail::profile
