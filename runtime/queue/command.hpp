// A launch, routine, copy, fill, prefetch, graph or marker, from the call to its end.
#pragma once

#include "base/atomic.hpp"
#include "base/block_cache.hpp"
#include "device/operation.hpp"
#include "future/free_order.hpp"
#include "future/node.hpp"
#include "profile/host_call.hpp"
#include "queue/command_state.hpp"
#include "queue/data_use.hpp"

#include <memory>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

namespace hc::detail {

class join_node;
class queue;

/// What is known of a command at the call.
struct command_request {
  profile::activity activity;
  profile::name name;
  work task;
  erased_type payload = {};  ///< A kernel's body or a fill's element, which the command takes over.
  void* payload_source = nullptr;
  view_binder bind_views = nullptr;  ///< Null if the payload holds no views.
  bool blocks_queue = false;

  /// @{ For a trace. See `profile::host_call`. A call that does much before `submit` sets `began`.
  const char* function = nullptr;
  ticks began = 0;
  /// @}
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

  /// For a recorded command: makes a state with which `task` can run again and again on `runner`, and points
  /// `task` at it. Its runs give no value.
  virtual std::unique_ptr<command_value> for_graph(queue& /*runner*/, work& /*task*/) const {
    return nullptr;
  }
};

/// "launch of saxpy"
std::string action_of(profile::activity activity, const profile::name& name);

/// "launch of saxpy on hip:0", the start of every message about a command.
std::string describe(profile::activity activity, const profile::name& name, const queue& owner);

/// For the profile, of work that has succeeded. Empty unless it is a launch on `cpu`.
std::optional<profile::cpu_launch> cpu_launch_of(const runnable& launch) noexcept;

/// The one submission path: queues the command behind `after`, holds it back, or records it. A kernel's
/// `uses` are found in its body.
completion_future submit(queue& owner, const completion_future& after, const command_request& request,
                         std::unique_ptr<data_use> uses = nullptr,
                         std::unique_ptr<command_value> result = nullptr);

/// Puts a command straight into the stream, for a caller that holds the queue's lock or is the queue's only
/// user. Its `uses` must need no fetch. It makes no driver call, so the caller must see to it that the
/// stream's `issue` follows.
completion_future submit_unissued(queue& owner, const command_request& request,
                                  std::unique_ptr<data_use> uses);

class command final : public node, public operation, private listener {
 public:
  using node::release;
  using node::retain;

  /// Null if the node is no command.
  static command* of(completion& done) noexcept { return static_cast<command*>(done.source()); }

  queue& home() const noexcept;
  command_state state() const noexcept { return state_.load(std::memory_order_acquire); }
  bool is_released() const noexcept { return detail::is_released(state()); }
  bool is_under_way() const noexcept override { return is_released(); }
  bool blocks_queue() const noexcept { return blocks_queue_; }
  profile::activity activity() const noexcept { return activity_; }
  const void* value() const noexcept override { return value_ ? value_->get() : nullptr; }

  std::string action() const { return action_of(activity_, name_); }

  /// Null unless the program made it, and is traced.
  const profile::host_call* call() const noexcept { return call_.get(); }

  /// Under the queue's lock, before another thread can end the command.
  void end_call(bool is_held_back) noexcept {
    if (call_) call_->hand_over(is_held_back);
  }

  /// What it depended on, other than by queue order, as far as that has ended.
  using position_list = small_vector<profile::position, 4>;
  position_list finished_sources() const noexcept;

  /// While it is being bound, its views append to this.
  dependency_list& dependencies_to_bind() noexcept { return dependencies_; }

  /// Before it enters its stream: it keeps its place, does nothing, and fails.
  void cancel_with(failure_ptr cause) noexcept;

  /// The failure that it will end with, if it was cancelled or the driver has turned it down. Does not wait.
  failure_ptr known_failure() const noexcept;

  /// Tells the views that it uses.
  void note_held_back() noexcept {
    if (uses_) uses_->hold(*this);
  }

  /// Takes one step of the state machine, and returns the new state. Only `ended` happens outside the queue's
  /// lock.
  command_state apply(command_event event) noexcept;

  /// Under the queue's lock, which is then held until `enter_stream`. See `data_use` for these two.
  bool try_bind() noexcept;
  void fetch() noexcept { uses_->fetch(*this); }

  /// Once it is bound, in the state `entering_stream`. The command may finish at once, so the caller holds a
  /// count.
  void enter_stream() noexcept;

  /// After a held-back command has entered its stream: the commands to notify once the queue is unlocked.
  [[nodiscard]] listener* take_followers() noexcept { return followers_.close(); }

  ref<command>
      marker_ahead;  ///< In the backlog: the nearest blocking marker before it. Guarded by the queue.

  std::string description() const override;
  bool are_times_wanted() const noexcept override;
  void cancel(const std::exception_ptr& error) noexcept override { cancel_with(failure_from(error)); }
  void skip() noexcept override;
  void report_refusal(const std::exception_ptr& error) noexcept override;
  bool has_unaliased_views() const noexcept override;
  void note_kernel_start() const noexcept override;
  void finish(time_span measured, const std::exception_ptr& error) noexcept override;

 private:
  friend class node_storage;
  friend class command_builder;

  /// The parts of its input that have yet to be looked at. Exists only if the input was unfinished at the
  /// call.
  struct unresolved_input {
    static void* operator new(std::size_t bytes) { return allocate_block(bytes); }
    static void operator delete(void* memory, std::size_t bytes) noexcept { free_block(memory, bytes); }

    ref<node> next;
    std::vector<ref<node>> rest;
    std::unordered_set<const node*> joins_seen;
    bool has_claimed_walk = false;
  };

  command(queue& owner, const command_request& request, const profile::name& name, void* payload) noexcept;
  ~command() override;

  node* input_node() const noexcept;
  void set_input(const completion_future& after);
  bool resolve_input();
  bool open_join(join_node& join);
  void summarize_join();
  command* as_event(node& other) const noexcept;
  void await_input() noexcept;
  void notified() noexcept override;

  ref<node> advance() override;
  bool delays(const pending_free& freeing) const noexcept override;
  void append_prerequisites(std::vector<ref<node>>& out) const override;

  void on_last_handle() noexcept override;
  void destroy_payload() noexcept;
  failure_ptr choose_failure(const std::exception_ptr& error) noexcept;
  void add_to_profile() noexcept;

  const profile::activity activity_;
  const bool blocks_queue_;
  atomic<command_state> state_ = command_state::created;
  atomic<bool> is_skipped_ = false;
  bool has_final_value_ = false;    ///< Guarded by `input_lock_`.
  std::uint32_t input_events_ = 0;  ///< A prefix of its dependencies, which its input consists of.
  listener_list followers_;  ///< Held-back commands that wait for this held-back one to enter its stream.
  void* payload_;
  void (*destroy_payload_)(void*) noexcept;
  completion_future input_future_;
  std::unique_ptr<unresolved_input> unresolved_;
  std::unique_ptr<data_use> uses_;
  std::unique_ptr<command_value> value_;
  std::unique_ptr<profile::host_call> call_;
  failure_ptr own_failure_;  ///< Guarded by `input_lock_`.
  const std::uint64_t frees_before_ = frees_begun();
  const profile::name name_;
};

}  // namespace hc::detail
