// Decides whether a GPU could make an access outside the group's and the item's own memory.
#pragma once

#include "backends/checked/memory_access.hpp"
#include "device/device.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>

namespace hc::detail::checked {

struct unreachable_access {
  std::string text;
  bool is_fatal;  ///< Otherwise it is in ordinary host memory, where it works on a CPU.
};

/// Serves one launch, during which no allocation that it uses may go away.
class global_memory_checker {
 public:
  explicit global_memory_checker(const device& owner) noexcept : owner_(owner) {}

  bool has_allowed(const memory_access& access) const noexcept {
    return std::ranges::any_of(allowed_, [&](const allowed_range& each) {
      return each.range.holds(access) && (each.range.owns(access.base) || each.base == access.base);
    });
  }

  /// It reports only the launch's first access to ordinary host memory.
  std::optional<unreachable_access> check(const memory_access& access);

 private:
  struct allowed_range {
    address_range range;
    const void* base = nullptr;  ///< A pointer outside the range, through which an access was allowed.
  };

  std::optional<unreachable_access> check_outside_allocations(const memory_access& access);
  void allow(const address_range& range, const memory_access& access) noexcept {
    allowed_[next_++ % allowed_.size()] = {range, access.base};
  }

  const device& owner_;
  std::array<allowed_range, 16> allowed_ = {};
  std::size_t next_ = 0;
  bool has_used_host_memory_ = false;
};

}  // namespace hc::detail::checked
