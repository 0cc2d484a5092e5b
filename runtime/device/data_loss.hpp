// Tells the errors after which a command's output is garbage from those that leave it as it was, or partial.
#pragma once

#include "base/atomic.hpp"

#include <exception>

namespace hc::detail {

struct data_loss {
  data_loss() noexcept { has_happened.store(true); }

  /// Until then nobody needs to look for one.
  static inline constinit atomic<bool> has_happened = false;
};

/// A device fault, or a failed copy.
template <class Error>
struct with_data_loss : Error, data_loss {
  using Error::Error;
};

inline bool has_lost_data(const std::exception_ptr& error) noexcept try {
  std::rethrow_exception(error);
} catch (const data_loss&) {
  return true;
} catch (...) {
  return false;
}

}  // namespace hc::detail
