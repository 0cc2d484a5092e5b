#include "threads/fibers/workspace.hpp"

#include <utility>

namespace hc::detail {
namespace {

void free_list(workspace* first) noexcept {
  while (first != nullptr) delete std::exchange(first, first->next_idle);
}

}  // namespace

workspace::workspace(std::size_t stack_bytes)
    : runner(stack_bytes), mapping(host_group_memory_bytes, "group memory") {}

workspace& workspace_pool::acquire() {
  std::unique_lock guard(mutex_);
  workspace* found = first_idle_;
  if (found != nullptr) {
    first_idle_ = found->next_idle;
  } else {
    guard.unlock();
    found = new workspace(stack_bytes_);
    guard.lock();
  }
  ++in_use_;
  return *found;
}

void workspace_pool::release(workspace& idle) noexcept {
  std::unique_lock guard(mutex_);
  idle.is_recent = true;
  idle.next_idle = std::exchange(first_idle_, &idle);
  const bool frees_all = is_short_of_memory_ || idle.runner.has_failed_to_grow();
  is_short_of_memory_ = --in_use_ != 0 && frees_all;
  workspace* const surplus = frees_all ? std::exchange(first_idle_, nullptr) : nullptr;
  const bool posts_job = !std::exchange(is_job_posted_, true);
  guard.unlock();
  free_list(surplus);
  if (posts_job) thread_pool::instance().perform_later(*this);
}

/// The list has the most recently used first.
void workspace_pool::perform() noexcept {
  std::unique_lock guard(mutex_);
  workspace** rest = &first_idle_;
  while (*rest != nullptr && std::exchange((*rest)->is_recent, false)) rest = &(*rest)->next_idle;
  workspace* const old = std::exchange(*rest, nullptr);
  const bool posts_job = is_job_posted_ = first_idle_ != nullptr;
  guard.unlock();
  free_list(old);
  if (posts_job) thread_pool::instance().perform_later(*this);
}

}  // namespace hc::detail
