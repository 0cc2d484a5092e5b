// Commits the transfers that a plan asks for.
#pragma once

#include "coherence/storage.hpp"

namespace hc::detail {

/// Under the storage's lock: whether some of the bytes are stale in `target` and valid elsewhere.
bool needs_fetch(replica& target, const footprint& part, const region& where);

/// Queues transfers until none of the bytes needs one, and returns their region. It releases the storage's
/// lock for each driver call, but waits for nothing. If the driver refuses a copy, it throws with the lock
/// held, and those bytes stay stale. The caller keeps `target` from eviction. The transfers are appended to
/// `queued`, unless that is null.
region fetch(record_guard& guard, replica& target, const footprint& part, copy_cause cause,
             std::vector<ref<node>>* queued = nullptr);

}  // namespace hc::detail
