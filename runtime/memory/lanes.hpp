// The queues that move the data of views, so that transfers overlap with kernels.
#pragma once

#include "core/queue.hpp"

namespace hc::detail {

/// Transfers that `can_start` share one lane for each direction, which therefore never stands behind a
/// kernel. The others spread over a few more. Call under the coherence lock.
queue& lane_for(device& owner, bool is_upload, bool can_start);

}  // namespace hc::detail
