#include "group/workspace.hpp"

#include "group/mapping.hpp"

#include <utility>

namespace hc::detail {

workspace::workspace(std::size_t stack_bytes)
    : runner(stack_bytes), memory(map_guarded(host_group_memory_bytes, "group memory")) {}

workspace& workspace_pool::lend() {
  {
    const std::lock_guard guard(mutex_);
    if (first_idle_ != nullptr) return *std::exchange(first_idle_, first_idle_->next_idle);
  }
  return *new workspace(stack_bytes_);
}

void workspace_pool::take_back(workspace& idle) noexcept {
  const std::lock_guard guard(mutex_);
  idle.next_idle = std::exchange(first_idle_, &idle);
}

}  // namespace hc::detail
