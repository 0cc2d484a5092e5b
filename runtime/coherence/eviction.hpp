// Device memory as a cache of views. Idle replicas go first, then those of low priority, and then the least
// recently used.
#pragma once

namespace hc::detail {

struct replica;

/// @{ Call these under the storage's lock. Only `note_use` is on the path of a launch, and it takes no other.
void note_use(replica& used) noexcept;

/// Enters a replica on a device, or moves it to the place that its priority and its last use give it now.
void list_for_eviction(replica& copy);
void unlist_for_eviction(const replica& copy) noexcept;
/// @}

}  // namespace hc::detail
