// The node behind hc::promise.
#pragma once

#include "future/manual_node.hpp"
#include "threads/thread_pool.hpp"

#include <hc/detail/abi/promise.hpp>

#include <mutex>

namespace hc::detail {

/// It is on no pending list: only the work behind it counts as unfinished.
class promise_state final : public manual_node, private task {
 public:
  /// The result holds one reference for the `hc::promise`, which `drop` gives up.
  static promise_state* create(work_owner& owner, const erased_type& value);

  /// Set when the first queue of a GPU is made.
  static inline constinit atomic<bool> has_gpu_queues = false;

  completion_future take_future();

  /// Gives it a failure, or else the value that `construct` builds, if there is one.
  void set(const std::exception_ptr& error, void (*construct)(void* source, void* storage), void* source);

  void drop() noexcept;

  /// Fails it as a broken promise, unless it is set. A later `set` then does nothing.
  void break_at_exit() noexcept;

  const void* value() const noexcept override { return failed() ? nullptr : value_; }

 private:
  friend class node_storage;

  enum class stage : std::uint8_t { unset, set, broken_at_exit };

  struct late_release final : task {
    task* run() noexcept override;

    promise_state* owner = nullptr;
    listener* listeners = nullptr;
  };

  promise_state(work_owner& owner, void* value, void (*destroy_value)(void*) noexcept) noexcept;
  ~promise_state() override;

  void break_unless_set(stage next) noexcept;
  void finish(const failure_ptr& failed) noexcept;
  std::string description() const override;
  void destroy() noexcept override;
  task* run() noexcept override;

  std::mutex mutex_;  ///< Guards the stage and the future, and is held while the value is constructed.
  stage stage_ = stage::unset;
  completion_future future_;  ///< Until the user takes it.
  late_release release_;
  void* const value_;
  void (*const destroy_value_)(void*) noexcept;
};

/// Throws in a kernel and in a forked child. A host task may use a promise.
void refuse_promise_inside_kernel();

}  // namespace hc::detail
