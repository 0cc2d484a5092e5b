// Frees memory behind the work that may still use it.
#pragma once

#include "allocation/heap.hpp"
#include "future/node.hpp"

namespace hc::detail {

/// For a block that `heap::drop` left to defer: gives it back once all the work that is there now has ended.
/// If there is no memory to keep track of that work, the block is never given back.
void free_after_pending_work(block& dropped) noexcept;

/// Gives back a block that no command uses. Never blocks one of the runtime's own steps in a driver.
void free_idle(block& idle) noexcept;

/// Waits until the frees that are deferred now have happened, or are stuck.
void reclaim_deferred_frees();

/// False if, after `patience`, the work is unfinished and no command is running. It then stands behind host
/// work, which may be waiting for this very thread.
bool wait_unless_stuck(node& awaited, ticks patience);

}  // namespace hc::detail
