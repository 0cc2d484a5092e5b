// The threads that run CPU kernels and host continuations.
#pragma once

#include "base/atomic.hpp"
#include "base/spin.hpp"

#include <hc/accelerator_view.hpp>

#include <cstdint>
#include <vector>

namespace hc::detail {

/// Work for one pool thread. Whoever posts it keeps it alive until it has run.
class task {
 public:
  /// Returns a task to run next on the same thread, or null.
  virtual task* run() noexcept = 0;

  /// Whether other work makes no progress until this runs. The pool holds its lock while it asks.
  virtual bool is_urgent() const noexcept { return true; }

  task* next_task = nullptr;

 protected:
  ~task() = default;
};

/// A source of tasks that may want one more thread than it asked for.
class supervised {
 public:
  /// Called about every millisecond until it returns false. The source keeps itself alive until then.
  virtual bool on_tick() noexcept = 0;

 protected:
  ~supervised() = default;
};

/// Housekeeping that the supervisor runs after a delay. It must not be posted again before it has started.
class delayed_job {
 public:
  virtual void perform() noexcept = 0;

  delayed_job* next_delayed_job = nullptr;

 protected:
  ~delayed_job() = default;
};

/// Wakes one thread fewer than its size at once, which leaves a core to the thread that submits and then
/// waits and helps. A supervisor adds the last thread when nobody does, and more beyond the size when
/// blocked tasks leave urgent ones waiting. Idle threads spin briefly, then sleep without a timer.
/// If the system allows no worker at all, the supervisor runs the tasks itself.
class thread_pool {
 public:
  /// How long an idle thread polls before it sleeps.
  static constexpr ticks idle_spin = 300 * microsecond;

  static thread_pool& instance();

  int size() const noexcept { return size_; }

  /// Queues `first` and its successors.
  void post(task* first, queue_priority priority = priority_normal) noexcept;

  /// Queues a task and wakes a thread for it, even if that uses the core that is kept for a waiting thread.
  void post_and_wake(task& extra, queue_priority priority) noexcept;

  /// Removes the next waiting task, if any, for a thread whose own task has run out of work.
  task* take() noexcept { return has_backlog() ? take_locked(false, priority_low) : nullptr; }

  /// Removes an urgent task of at least that priority, unless an idle thread will take it. A long task calls
  /// this between two steps, so that it does not starve others.
  task* take_urgent(queue_priority priority) noexcept {
    return has_backlog() ? take_locked(true, priority) : nullptr;
  }

  /// Whether a thread could be added without exceeding the size.
  bool has_free_core() const noexcept;

  /// Whether tasks have waited for half a second while the system refused threads and none was taken.
  bool is_starved() const noexcept;

  void supervise(supervised& source);

  /// The supervisor calls `job.perform()` in about a second.
  void perform_later(delayed_job& job) noexcept;

  /// A pool thread makes one before it sleeps in a wait, so that the pool can wake another in its place.
  class sleep_scope {
   public:
    sleep_scope() noexcept;
    sleep_scope(const sleep_scope&) = delete;
    sleep_scope& operator=(const sleep_scope&) = delete;
    ~sleep_scope();

   private:
    bool was_counted_;
  };

 private:
  struct task_list {
    task* first = nullptr;
    task* last = nullptr;
  };

  explicit thread_pool(int size);

  bool has_backlog() const noexcept { return backlog_.load(std::memory_order_relaxed) != 0; }
  void append(task* first, queue_priority priority) noexcept;
  task* pop(bool urgent_only, queue_priority least) noexcept;
  task* take_locked(bool urgent_only, queue_priority least) noexcept;
  void wake_and_unlock(int wanted, int limit) noexcept;
  int eager_limit() const noexcept { return (size_ > 1 ? size_ - 1 : 1) + extra_threads_; }

  void work() noexcept;
  task* next_task() noexcept;
  bool sleep_and_unlock() noexcept;

  void wake_supervisor() noexcept;
  void run_supervisor() noexcept;
  void relieve_backlog() noexcept;
  void run_without_workers() noexcept;
  void perform_delayed_jobs() noexcept;
  bool promote_urgent() noexcept;

  const int size_;

  alignas(cache_line) mutable spin_lock lock_;
  atomic<int> backlog_ = 0;
  task_list waiting_[3];
  int awake_ = 0;
  int searching_ = 0;  ///< Awake and without a task.
  int asleep_ = 0;
  int extra_threads_ = 0;  ///< Threads allowed in place of those that are stuck in a task.
  std::uint64_t taken_ = 0;

  alignas(cache_line) atomic<std::uint32_t> wake_tokens_ = 0;
  atomic<std::uint32_t> supervisor_awake_ = 0;
  atomic<std::uint32_t> tick_ = 0;
  atomic<bool> has_had_worker_ = false;
  std::vector<supervised*> new_sources_;
  delayed_job* delayed_jobs_ = nullptr;  ///< Guarded by the lock.
  atomic<ticks> delayed_jobs_due_ = forever;
  std::uint64_t taken_at_last_tick_ = 0;
  int stalled_ticks_ = 0;
  std::uint64_t taken_at_refusal_ = 0;  ///< Guarded by the lock, as is the next.
  ticks refused_since_ = forever;       ///< The first refusal of a thread since a task was taken.
};

}  // namespace hc::detail
