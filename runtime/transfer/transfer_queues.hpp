// The queues that move the data of views, so that transfers overlap with kernels.
#pragma once

#include "queue/queue.hpp"

#include <mutex>

namespace hc::detail {

/// While it lives, no other thread submits to the queue.
struct transfer_queue {
  queue* transfers;  ///< Null if a new one has to be opened first.
  std::unique_lock<std::mutex> guard;
};

/// A queue on which a transfer waits for no kernel but its own dependencies. Each is a stream, and AMD has
/// only four hardware queues, so it asks for a new one only if no other will do. It makes no driver call.
transfer_queue choose_transfer_queue(device& owner, bool is_upload, const dependency_list& earlier);

void open_transfer_queue(device& owner);

}  // namespace hc::detail
