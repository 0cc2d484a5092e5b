// The unfinished work of all queues together.
#pragma once

#include "queue/queue.hpp"

#include <optional>
#include <vector>

namespace hc::detail {

class pending_work {
 public:
  /// A snapshot of each queue that has unfinished work, leaving out the calling continuation. With a free,
  /// only the work counts that delays it. Idle queues cost nothing.
  static std::vector<queue_snapshot> scan(std::optional<pending_free> freeing = {});

  /// The same for the commands that are in a stream.
  static std::vector<queue_snapshot> scan_streams(std::optional<pending_free> freeing = {});

  /// Waits until no work is left, including what continuations submit meanwhile. False if a wait gave up.
  /// Call it only if `can_drain`.
  static bool drain(const wait_options& how);

  /// The unset promises that unfinished work stands behind. Empty if any work can go on without them.
  static std::vector<ref<node>> blocking_promises();
};

}  // namespace hc::detail
