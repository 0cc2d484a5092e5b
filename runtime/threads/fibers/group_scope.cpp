// This file is built without ThreadSanitizer, to which the items that call it are threads of their own.
#include "threads/fibers/group_scope.hpp"

#include "base/sanitizers.hpp"
#include "base/settings.hpp"
#include "base/text.hpp"
#include "base/thread_context.hpp"

#include <hc/atomic.hpp>
#include <hc/detail/abi/old_kernels.hpp>
#include <hc/detail/group/block_primitives.hpp>
#include <hc/detail/kernel/plugin_entry.hpp>
#include <hc/group_memory.hpp>

#include <algorithm>
#include <bit>

namespace hc::detail {

group_scope& running_scope(const char* operation) {
  if (this_thread_group.scope != nullptr) return *this_thread_group.scope;
  throw kernel_violation(text(operation, " needs a tiled or grid-launch kernel, and is outside one"));
}

void group_scope::run_on_fibers(const triple& group) {
  group_runner& runner = workspace_.get().runner;
  group_ = group;
  runner.begin(plan_, group);
  this_thread_group.runner = &runner;
  finish();
}

void group_scope::run_in_loop(const triple& group, box_entry loop) {
  const launch_shape& shape = *plan_.shape;
  item_box box;
  for (int d = 0; d < 3; ++d) {
    box.first[d] = group[d] * shape.group[d];
    box.last[d] = box.first[d] + std::min<std::int64_t>(shape.group[d], shape.grid[d] - box.first[d]);
  }
  group_ = group;
  is_in_loop_ = true;
  this_thread_atomic_mark = atomic_mark::unset;
  try {
    loop(plan_.body, shape, box);
  } catch (...) {
    if (this_thread_group.runner == nullptr) throw;
    this_thread_group.runner->fail(std::current_exception());
  }
  is_in_loop_ = false;
  if (this_thread_group.runner != nullptr) finish();
}

void group_scope::finish() {
  has_started_fibers_ = true;
  const std::exception_ptr error = this_thread_group.runner->finish();
  this_thread_group.runner = nullptr;
  if (error) std::rethrow_exception(error);
}

group_runner* group_scope::runner_for(loop_link* loop, int position) {
  if (this_thread_group.runner != nullptr) return this_thread_group.runner;
  if (std::ranges::max(plan_.shape->group) == 1) return nullptr;
  if (loop == nullptr || !is_in_loop_) {
    has_skipped_wait_ = true;
    return nullptr;
  }
  group_runner& runner = workspace_.get().runner;
  runner.begin_as_item(plan_, group_, position);
  *loop = {.is_taken_over = true, .has_waited = true};
  return this_thread_group.runner = &runner;
}

void group_scope::require_no_skipped_wait() const {
  if (has_skipped_wait_)
    throw runtime_exception("a barrier was reached through an index or an lp that is not the running item's");
}

std::byte* group_scope::memory() {
  has_used_memory_ = true;
  return workspace_.get().memory.data() + memory_offset_;
}

std::byte* group_scope::item_storage(std::size_t bytes) {
  std::optional<guarded_mapping>& storage = workspace_.get().item_storage;
  if (!storage || storage->usable().size() < bytes)
    storage.emplace(bytes, "the private variables of a group's items");
  return storage->usable().data();
}

void* hc_item_storage_1(std::size_t bytes) { return running_scope("a barrier").item_storage(bytes); }

void* group_memory_on_host() { return running_scope("dynamic group memory").memory(); }

int wavefront_size_on_host() {
  if (this_thread_group.scope == nullptr && this_thread_views.in_kernel) return process_settings().wavefront;
  return running_scope("a wavefront").plan().wavefront_size;
}

void require_shuffle_width(const char* operation, int width) {
  const int size = wavefront_size_on_host();
  if (width > 0 && width <= size && std::has_single_bit(static_cast<unsigned>(width))) return;
  throw kernel_violation(
      text(operation, ": width ", width, " is not a power of two up to the wavefront's size of ", size));
}

void require_whole_groups(const char* operation, int x, int y, int z) {
  const launch_shape& shape = *running_scope(operation).plan().shape;
  const int named[] = {x, y, z};
  for (int d = 0; d < 3; ++d) {
    if (shape.group[d] != named[d]) {
      throw kernel_violation(text(operation, " is for groups of ", list<int>(named),
                                  ", and the launch has groups of ", list<int>(shape.group),
                                  ", both with the fastest dimension first"));
    }
    if (shape.grid[d] % shape.group[d] != 0) {
      throw kernel_violation(text(operation, " needs whole tiles, and ", shape.group[d], " does not divide ",
                                  shape.grid[d], ": use pad()"));
    }
  }
}

void hc_refuse_group_position_1(const char* operation, int position) {
  const launch_shape& shape = *running_scope(operation).plan().shape;
  const int items = shape.group[0] * shape.group[1] * shape.group[2];
  if (position < 0 || position >= items) {
    throw kernel_violation(
        text(operation, ": source ", position, " is outside the group of ", items, " items"));
  }
  throw kernel_violation(
      text(operation, ": source ", position, " is beyond the edge of the extent: use pad()"));
}

void require_group_position(const char* operation, int position) {
  const group_scope& scope = running_scope(operation);
  const launch_shape& shape = *scope.plan().shape;
  bool is_inside = position >= 0;
  int rest = position;
  for (int d = 0; d < 3; rest /= shape.group[d++])
    is_inside = is_inside && scope.group()[d] * shape.group[d] + rest % shape.group[d] < shape.grid[d];
  if (!is_inside || rest != 0) hc_refuse_group_position_1(operation, position);
}

/// All fences are taken to meet one another, which can hide a race but never invents one.
void sanitizer_fence(std::memory_order order) noexcept {
  static constinit char meeting_point = 0;
  if (order == std::memory_order_relaxed) return;
  if (order != std::memory_order_release) __tsan_acquire(&meeting_point);
  if (order >= std::memory_order_release) __tsan_release(&meeting_point);
  std::atomic_thread_fence(order);
}

}  // namespace hc::detail
