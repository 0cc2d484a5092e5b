// Ties the barriers and the group memory of a kernel to the launch that its thread is running.
#pragma once

#include "threads/fibers/group_plan.hpp"
#include "threads/fibers/workspace.hpp"

#include <hc/detail/abi/grid.hpp>

namespace hc::detail {

class group_scope;

struct group_context {
  group_scope* scope = nullptr;
  group_runner* runner = nullptr;  ///< Set while a group is on fibers.
};

inline constinit thread_local group_context this_thread_group;

/// Throws if the calling thread runs no group.
group_scope& running_scope(const char* operation);

/// Lives while the calling thread runs groups of one launch. Each `run` passes on a kernel's exception.
class group_scope {
 public:
  /// Dynamic group memory begins `memory_offset` bytes into the workspace's.
  group_scope(const group_plan& plan, workspace_pool::handle& handle, std::size_t memory_offset = 0) noexcept
      : plan_(plan), workspace_(handle), memory_offset_(memory_offset) {
    this_thread_group.scope = this;
  }
  group_scope(const group_scope&) = delete;
  group_scope& operator=(const group_scope&) = delete;
  ~group_scope() { this_thread_group = {}; }

  /// Gives each item of the group a fiber from the start.
  void run_on_fibers(const triple& group);

  /// Runs the group in the kernel's own loop, and starts fibers only if an item waits.
  void run_in_loop(const triple& group, box_entry loop);

  /// The runner that the item at `position` waits through, or null if it is alone in its group.
  group_runner* runner_for(loop_link* loop, int position);

  /// The compiler's proof that a kernel cannot wait leaves out the paths that end in a throw. On those a wait
  /// does nothing. Call this if the kernel has returned all the same.
  void require_no_skipped_wait() const;

  const group_plan& plan() const noexcept { return plan_; }
  const triple& group() const noexcept { return group_; }
  std::byte* memory();
  std::byte* item_storage(std::size_t bytes);
  bool has_used_memory() const noexcept { return has_used_memory_; }
  bool has_started_fibers() const noexcept { return has_started_fibers_; }

 private:
  void finish();

  const group_plan& plan_;
  workspace_pool::handle& workspace_;
  const std::size_t memory_offset_;
  triple group_ = {};
  bool is_in_loop_ = false;
  bool has_skipped_wait_ = false;
  bool has_used_memory_ = false;
  bool has_started_fibers_ = false;
};

}  // namespace hc::detail
