// Counts the unfinished work that may wait for something that hc cannot see.
#pragma once

#include <atomic>

namespace hc::detail {

/// A message or a host task holds one. While there is any, ordering two unrelated commands could deadlock.
class outside_wait {
 public:
  outside_wait() noexcept { count_.fetch_add(1); }
  outside_wait(const outside_wait&) = delete;
  outside_wait& operator=(const outside_wait&) = delete;
  ~outside_wait() { count_.fetch_sub(1); }

  static bool is_possible() noexcept { return count_.load() != 0; }

 private:
  static inline constinit std::atomic<int> count_ = 0;
};

}  // namespace hc::detail
