// The object behind an accelerator_view.
#pragma once

#include "base/atomic.hpp"
#include "device/device.hpp"
#include "future/free_order.hpp"
#include "future/work_owner.hpp"
#include "queue/command.hpp"

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

namespace hc::detail {

struct block;

/// Decides when a command enters the stream, and knows what `wait` covers. Its nodes keep it alive.
class queue final : public work_owner, private listener {
 public:
  queue(device& accelerator, ref<stream> commands, const view_options& options);

  /// Every queue that is alive.
  static std::vector<ref<queue>> all();

  device& accelerator() const noexcept { return device_; }
  stream& commands() const noexcept { return *stream_; }
  const view_options& options() const noexcept { return options_; }
  profile::track track() const noexcept { return track_; }

  /// The last command that has entered its stream; null only if that has finished.
  ref<command> last_released() const noexcept {
    return ref<command>::adopt(static_cast<command*>(stream_->last().detach()));
  }

  /// Whether a command that was submitted now would have nothing in this queue to wait for.
  bool is_idle() noexcept {
    if (has_foreign_work_.load(std::memory_order_relaxed) || pending().size() != 0) return false;
    const ref<command> last = last_released();
    return !last || last->is_ready();
  }

  /// Takes a new command. One that is not resolved is held back until `note_resolved`.
  void enqueue(command& next, bool is_resolved);
  void note_resolved(command& held) noexcept;

  /// From now on the stream may hold work that is not ours.
  void expect_foreign_work() noexcept { has_foreign_work_.store(true, std::memory_order_relaxed); }

  /// From now on the stream may hold host tasks, which can give any pointer to a vendor's library.
  void expect_host_tasks() noexcept { has_host_tasks_.store(true); }

  /// Whether a command in its stream could use the memory of that free.
  bool may_use(const pending_free& freeing) const noexcept {
    return freeing.family == nullptr || freeing.family == device_.capabilities().family ||
           has_host_tasks_.load();
  }

  void wait();

  /// The part of `wait` that a marker would not cover, and no more if there is none. Reports no failure.
  /// A continuation waits only for the held-back commands that do not stand behind it.
  void wait_for_host_work();

  /// The blocking marker that keeps a command in the backlog, or null.
  ref<node> marker_ahead_of(const command& held);

  /// The device memory of its newest routine, while one is in flight.
  struct {
    std::mutex mutex;
    std::weak_ptr<block> latest;
  } scratch;

  /// A host task is running, and may be waiting for any thread of the program.
  atomic<bool> is_in_host_task = false;

  /// Some of its pending work may be under way, as a message is. Set before it is shared.
  bool has_work_outside_stream = false;

  /// What HC programs ask it. Set before it is shared.
  struct {
    execute_order order = execute_in_order;
    queuing_mode mode = queuing_mode_automatic;
    bool is_auto_selection = false;
  } hcc;

  /// That of the command that its stream finished last.
  alignas(cache_line) atomic<std::uint64_t> finished_sequence = 0;

 private:
  ~queue() override;

  void pass_to_stream(command& due, std::unique_lock<std::mutex>& guard) noexcept;
  void notified() noexcept override;
  void drain_backlog_later() noexcept;

  alignas(cache_line) device& device_;
  const ref<stream> stream_;
  const view_options options_;
  const profile::track track_;
  atomic<bool> has_foreign_work_ = false;
  atomic<bool> has_host_tasks_ = false;

  alignas(cache_line) std::mutex order_mutex_;
  std::deque<command*> backlog_;  ///< A held-back blocking marker, and the commands behind it.
  bool is_draining_backlog_ = false;
};

/// The work that a queue holds at one moment: released commands, held-back ones and host continuations.
class queue_snapshot {
 public:
  /// With a free, it leaves out the work that does not delay that.
  explicit queue_snapshot(queue& source, const node* ignored = nullptr,
                          std::optional<pending_free> freeing = {});

  /// A part of that work that has not ended; null when all of it has.
  ref<node> next_unfinished() noexcept;

  /// False if the wait for some part gave up.
  bool wait(const wait_options& how = {});

  /// Whether the queue had no work at all, not even any that the snapshot leaves out.
  bool was_idle() const noexcept { return was_idle_; }

  queue& source() const noexcept { return *queue_; }

  /// Whether it holds work on the host, which may yet submit more.
  bool has_host_work() const noexcept { return newest_number_ != 0; }

  /// Narrows it to the work that is under way.
  void drop_host_work();

 private:
  ref<queue> queue_;
  std::uint64_t ignored_number_;  ///< Zero unless that node is in this queue's list.
  std::optional<pending_free> freeing_;
  ref<node> newest_pending_;  ///< Dropped once it no longer matters.
  std::uint64_t newest_number_;
  ref<node> last_released_;
  std::vector<ref<node>> outside_stream_;
  bool was_idle_;
};

}  // namespace hc::detail
