// Whether the process has any unfinished work.
#pragma once

#include "base/atomic.hpp"

#include <cstdint>

namespace hc::detail {

/// Remembers that the last scan of the queues found nothing, until something is submitted. That makes the
/// common question one load, and costs a busy process one load per command.
class idle_state {
 public:
  /// Call once new work can be found in a stream or a pending list.
  static void note_submission() noexcept {
    if (state_.load() != maybe_busy) state_.store(maybe_busy);
  }

  static bool is_known_idle() noexcept { return state_.load() == idle; }

  /// Returns the scan's number.
  static std::uint64_t begin_scan() noexcept {
    const std::uint64_t number = scans_.fetch_add(1);
    state_.store(number);
    return number;
  }

  /// Has no effect if anything was submitted since the scan began, perhaps to a queue that it had passed.
  static void note_empty_scan(std::uint64_t number) noexcept { state_.compare_exchange_strong(number, idle); }

 private:
  enum : std::uint64_t { idle, maybe_busy, first_scan };

  static inline constinit atomic<std::uint64_t> state_ = idle;  ///< Or the number of the latest scan.
  static inline constinit atomic<std::uint64_t> scans_ = first_scan;
};

}  // namespace hc::detail
