// Which other GPUs' memory one GPU reaches.
#pragma once

#include <mutex>
#include <unordered_map>

namespace hc::detail::hip {

/// Access has a direction, slows the owner's allocations and is limited in number. So each is enabled when it
/// is first of use, and then stays. Thread-safe.
class peer_access {
 public:
  explicit peer_access(int own_ordinal) noexcept : own_ordinal_(own_ordinal) {}

  /// Whether this GPU, which must be current, reaches the memory of `owner`. Errors are `driver_error`.
  bool open(int owner);

 private:
  const int own_ordinal_;
  std::mutex mutex_;
  std::unordered_map<int, bool> answers_;
};

}  // namespace hc::detail::hip
