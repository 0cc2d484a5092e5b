// This file is built without ThreadSanitizer, to which the items that call it are threads of their own.
#include "threads/fibers/running_item.hpp"

#include "base/refuse.hpp"
#include "threads/fibers/group_scope.hpp"

#include <hc/detail/abi/old_kernels.hpp>

#include <atomic>

namespace hc::detail {
namespace {

constinit std::atomic<bool> is_tracking = false;

const group_item& running_item() {
  if (this_thread_group.runner != nullptr) return this_thread_group.runner->running_item();
  refuse(
      "a function such as __shfl or amp_get_global_id cannot find its item: call it from the kernel of a "
      "launch. "
      "If that kernel has a barrier and hc's plugin compiles it, the call must be in the same file");
}

}  // namespace

__thread atomic_mark this_thread_atomic_mark = atomic_mark::unset;

bool track_running_items() noexcept {
  is_tracking.store(true, std::memory_order_relaxed);
  return true;
}

bool tracks_running_items() noexcept { return is_tracking.load(std::memory_order_relaxed); }

int running_position_on_host() { return running_item().position; }

int running_coordinate_on_host(item_coordinate kind, unsigned dimension) {
  const group_item& item = running_item();
  if (dimension >= 3) return 0;
  const group_scope& scope = *this_thread_group.scope;
  const std::int64_t group = scope.group()[dimension];
  switch (kind) {
    case item_coordinate::local: return item.local[dimension];
    case item_coordinate::group: return static_cast<int>(group);
    default: return static_cast<int>(group * scope.plan().shape->group[dimension] + item.local[dimension]);
  }
}

void wait_at_fence_on_host(loop_link* loop, int position, source_line line) {
  if (this_thread_atomic_mark == atomic_mark::set) return;
  group_runner* const runner = running_scope("a fence").runner_for(loop, position);
  if (runner != nullptr) runner->wait_at_fence(line);
}

}  // namespace hc::detail
