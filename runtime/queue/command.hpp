// A launch, routine, copy, fill, prefetch or marker, from the call to its end.
#pragma once

#include "base/atomic.hpp"
#include "base/block_cache.hpp"
#include "queue/data_use.hpp"
#include "base/floating_point_mode.hpp"
#include "future/free_order.hpp"
#include "future/node.hpp"
#include "device/work.hpp"

#include <memory>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

namespace hc::detail {

/// What is known of a command at the call.
struct command_request {
  profile::activity activity;
  profile::name name;
  work task;
  erased_type payload = {};  ///< A kernel's body or a fill's element, which the command takes over.
  void* payload_source = nullptr;
  bool blocks_queue = false;
};

inline command_request marker_request() noexcept {
  return {.activity = profile::activity::marker, .name = {.text = "marker"}, .task = marker_work{}};
}

/// What a command's future holds. It dies with the command's state.
class command_value {
 public:
  virtual ~command_value() = default;

  /// Null if the command has failed, or gives no value.
  virtual const void* get() const noexcept = 0;

  /// The command is about to become ready, whether it ran or not.
  virtual void command_ended() noexcept = 0;
};

/// "launch of saxpy on hip:0", the start of every message about a command.
std::string describe(profile::activity activity, const profile::name& name, const queue& owner);

/// The one submission path: queues the command behind `after`, or holds it back. A kernel's `uses` are found
/// in its body.
completion_future submit(queue& owner, const completion_future& after, const command_request& request,
                         std::unique_ptr<data_use> uses = nullptr,
                         std::unique_ptr<command_value> result = nullptr);

class command final : public node, private listener {
 public:
  const void* value() const noexcept override { return value_ ? value_->get() : nullptr; }

  // For the back ends.

  /// A marker if the command is skipped.
  const work& task() const noexcept { return task_; }
  work& task() noexcept { return task_; }

  /// The future that it was put behind, or null. Valid until `finish`.
  node* input() const noexcept;

  /// The unfinished commands that `input()` consists of. Valid until `finish`.
  std::span<const ref<command>> events() const noexcept;

  /// Earlier commands that use the same data. Valid until `finish`.
  std::span<const hazard> hazards() const noexcept {
    return uses_ ? uses_->hazards() : std::span<const hazard>();
  }

  void begin_on_checked() const noexcept {
    if (uses_) uses_->begin_on_checked();
  }

  /// The input or a hazard that is unfinished; null once there is none. For one thread at a time.
  node* blocker() noexcept;

  /// When the last of those ended, as far as they were timed.
  ticks unblocked_at() const noexcept;

  /// Whether its stream must measure it.
  bool is_timed() const noexcept { return is_timed_; }

  /// When it was given to its stream, if it is timed.
  ticks submitted_at() const noexcept { return submitted_at_; }

  profile::activity activity() const noexcept { return activity_; }

  /// "launch of saxpy", and the same with its accelerator.
  std::string action() const;
  std::string description() const override;

  /// The mode of the thread that submitted it, in which its items compute on a CPU.
  const floating_point_mode& mode() const noexcept { return mode_; }

  /// Before it enters its stream: the command keeps its place, does nothing, and fails.
  void doom(failure_ptr cause) noexcept;

  /// From the stream, once `input()` has failed: the command does nothing.
  void skip() noexcept;

  /// Destroys the kernel's captures and makes the future ready. Call with no lock held.
  void finish(time_span measured, const failure_ptr& own_failure) noexcept;

  /// Belongs to the stream from `submit` on.
  struct stream_hook {
    command* next = nullptr;
    std::uint64_t sequence = 0;
    ticks due = 0;                   ///< On `checked`: when it may start.
    void* event = nullptr;           ///< On a GPU: what other streams wait for, while it is in flight.
    atomic<bool> is_issued = false;  ///< On a GPU: the driver has it, and can order others behind it.
    bool loses_data = false;         ///< On a GPU, once it is issued: it will fail with a `data_loss`.
  } in_stream;

  // For the queue.

  /// Gives it to the stream, where it may finish at once, so the caller holds a count. Returns the held-back
  /// commands to notify once the queue is unlocked.
  [[nodiscard]] listener* release_to_stream() noexcept;

  /// Tells the views that it uses.
  void note_held_back() noexcept {
    if (uses_) uses_->hold(*this);
  }

  bool is_released() const noexcept { return followers_.is_closed(); }
  bool blocks_queue() const noexcept { return blocks_queue_; }

  /// Guarded by the queue.
  bool is_resolved = false;
  bool is_in_line = false;
  ref<command> marker_ahead;  ///< While it is in line: the nearest blocking marker before it.

 private:
  friend class node_storage;
  friend completion_future submit(queue& owner, const completion_future& after,
                                  const command_request& request, std::unique_ptr<data_use> uses,
                                  std::unique_ptr<command_value> result);

  /// Exists only for a command whose input was unfinished at the call.
  struct dependencies {
    static void* operator new(std::size_t bytes) { return allocate_block(bytes); }
    static void operator delete(void* memory, std::size_t bytes) noexcept { free_block(memory, bytes); }

    // The usual single input allocates nothing more.
    ref<node> next;  ///< Unresolved, as are `rest`.
    std::vector<ref<node>> rest;
    std::unordered_set<const node*> joins_seen;
    ref<command> only_event;
    std::vector<ref<command>> events;  ///< All of them, if there are several.
  };

  command(queue& owner, const command_request& request, const profile::name& name, void* payload) noexcept;
  ~command() override;

  void depend_on(const completion_future& after);
  bool resolve();
  void add_event(command& event);
  command* as_own_event(node& other) const noexcept;
  void await_blocker() noexcept;
  void notified() noexcept override;
  ref<node> advance() override;
  bool delays(const pending_free& freeing) const noexcept override { return !freeing.ignores(frees_before_); }
  void append_prerequisites(std::vector<ref<node>>& out) const override;
  void destroy_payload() noexcept;
  failure_ptr inherited_failure() const noexcept;
  void add_to_profile() noexcept;

  const profile::activity activity_;
  const bool blocks_queue_;
  const bool is_timed_;
  bool is_skipped_ = false;
  atomic<bool> will_fail_ = false;
  const floating_point_mode mode_ = floating_point_mode::of_this_thread();
  listener_list followers_;  ///< Closed when the command is released.
  work task_;
  void* payload_;
  void (*destroy_payload_)(void*) noexcept;
  completion_future input_;
  std::unique_ptr<dependencies> dependencies_;
  std::unique_ptr<data_use> uses_;
  std::unique_ptr<command_value> value_;
  std::size_t finished_hazards_ = 0;  ///< A prefix of them.
  failure_ptr doom_;
  ticks submitted_at_ = 0;
  const std::uint64_t frees_before_ = frees_begun();
  const profile::name name_;
};

}  // namespace hc::detail
