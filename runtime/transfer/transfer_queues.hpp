// The queues that move the data of views, so that transfers overlap with kernels.
#pragma once

#include "queue/data_use.hpp"
#include "queue/queue.hpp"

#include <span>

namespace hc::detail {

/// A queue on which a transfer waits for no kernel but its own `hazards`. Each is a stream, and AMD has only
/// four hardware queues, so a new one is opened only if no other will do. Call under the coherence lock, and
/// submit the transfer before releasing it.
queue& lane_for(device& owner, bool is_upload, std::span<const dependency> hazards);

}  // namespace hc::detail
