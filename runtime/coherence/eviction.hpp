// Device memory as a cache of views.
#pragma once

#include "device/device.hpp"

#include <span>

namespace hc::detail {

struct replica;

/// One step towards freeing a replica other than those `spared`: waiting for its users, writing it back, or
/// freeing it. Idle ones go first, then those of low priority, then the least recently used. False if there
/// is none to work on. Call without the coherence lock.
bool evict_one(device& full, std::span<const void* const> spared);

}  // namespace hc::detail
