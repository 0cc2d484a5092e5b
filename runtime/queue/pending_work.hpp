// The unfinished work of all queues together.
#pragma once

#include "future/idle_state.hpp"
#include "queue/queue.hpp"

#include <cstdint>
#include <vector>

namespace hc::detail {

class pending_work {
 public:
  /// A snapshot of each queue that has unfinished work, leaving out the calling continuation. With a free,
  /// only the work counts that delays it.
  static std::vector<queue_snapshot> scan(std::optional<pending_free> freeing = {});

  /// The same for released commands alone.
  static std::vector<queue_snapshot> scan_streams();
};

}  // namespace hc::detail
