// The unfinished work of all queues together.
#pragma once

#include "base/atomic.hpp"
#include "queue/queue.hpp"

#include <cstdint>
#include <vector>

namespace hc::detail {

/// Remembers that the last scan found nothing, until something is submitted. That makes the common question
/// one load, and costs a busy process one load per command.
class pending_work {
 public:
  /// Call once new work can be found in a stream or a pending list.
  static void note_submission() noexcept {
    if (state_.load() != maybe_busy) state_.store(maybe_busy);
  }

  static bool is_known_idle() noexcept { return state_.load() == idle; }

  /// A snapshot of each queue that has unfinished work, leaving out the calling continuation. With a free,
  /// only the work counts that delays it.
  static std::vector<queue_snapshot> scan(std::optional<pending_free> freeing = {});

  /// The same for released commands alone.
  static std::vector<queue_snapshot> scan_streams();

 private:
  enum : std::uint64_t { idle, maybe_busy, first_scan };

  static inline constinit atomic<std::uint64_t> state_ = idle;  ///< Or the number of the latest scan.
  static inline constinit atomic<std::uint64_t> scans_ = first_scan;
};

}  // namespace hc::detail
