// What happens to data when a GPU faults or its driver refuses a copy.
//
// A fault fails every unfinished and later operation of that GPU, and a refused copy fails that copy. Either
// way, the data that the operation should have written is lost. An operation that reads lost data fails with
// the same error, and its own output is lost too. Lost data must never overwrite the host's copy, because a
// view falls back to that copy. So a GPU does not run an operation whose input is known to be lost. An input
// that comes from unfinished work of another GPU is unproven, since that GPU may still fault while this one
// runs on. A copy of unproven data to the host waits until the data is known to be sound or lost.
#pragma once

#include "base/atomic.hpp"

#include <cstdint>
#include <exception>

namespace hc::detail {

class device;
class operation;

/// From the best to the worst.
enum class data_state : std::uint8_t { sound, unproven, lost };

/// The worst state among the data that `reader` takes from its dependencies, if it runs on `runner`.
data_state state_of_inputs(const operation& reader, const device& runner) noexcept;

/// The mark of an error that loses data. Any other error leaves the output as it was, or partly written.
struct data_loss {
  data_loss() noexcept { has_happened.store(true); }

  /// Until then nobody needs to look for one.
  static inline constinit atomic<bool> has_happened = false;
};

template <class Error>
struct with_data_loss : Error, data_loss {
  using Error::Error;
};

bool has_lost_data(const std::exception_ptr& error) noexcept;

}  // namespace hc::detail
