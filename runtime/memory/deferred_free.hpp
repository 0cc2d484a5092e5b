// Frees memory behind the work that may still use it.
#pragma once

#include "memory/allocation_table.hpp"

namespace hc::detail {

/// Frees now if no queue has work, and otherwise once all the work that is there now has ended.
void free_after_pending_work(const allocation& dropped);

/// Waits until the deferred frees have happened, if `owner` has any. Gives up on those behind idle host work.
void reclaim_deferred_frees(const device& owner);

}  // namespace hc::detail
