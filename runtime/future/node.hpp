// The state behind a future.
#pragma once

#include "base/atomic.hpp"
#include "base/listener.hpp"
#include "base/os.hpp"
#include "base/ref.hpp"
#include "base/spin.hpp"
#include "device/operation.hpp"
#include "future/failure.hpp"
#include "profile/record.hpp"

#include <hc/completion_future.hpp>

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace hc::detail {

class work_owner;
struct pending_free;

struct wait_options {
  /// Whether the thread runs or polls the work and its prerequisites, or only sleeps. One that helps a stream
  /// sees the limits below only when the command that it helps has ended.
  bool helps = true;

  ticks deadline = forever;

  /// Asked whenever the wait has lasted another `check_interval`. It ends the wait by returning true.
  ticks check_interval = forever;
  std::function<bool()> gives_up = nullptr;
};

/// A command, a host continuation, a join, a deferred free or a `manual_node`. It has two kinds of owner:
/// handles, which users and pending dependents hold and which can deliver a failure, and the runtime's own
/// references, which cannot.
class node : public completion {
 public:
  enum class kind : std::uint8_t {
    command,
    continuation,
    all,
    any,
    deallocation,
    division,
    promise,
    manual,
    recorded
  };

  void retain_handle() noexcept { counts_.fetch_add(one_handle, std::memory_order_relaxed); }
  void release_handle() noexcept;

  /// `retain_handle` for a caller that holds only a reference.
  void revive_handle() noexcept;
  bool has_handles() const noexcept { return (counts_.load(std::memory_order_relaxed) & handle_mask) != 0; }

  kind type() const noexcept { return kind_; }

  /// The queue whose `wait` reports this node's failure, and covers its host continuations.
  work_owner& owner() const noexcept { return *owner_; }

  /// Notifies just before the node becomes ready, so that what the listener frees is free when a wait
  /// returns. False if that moment has passed. Not for a host continuation, which never uses a view's
  /// storage.
  [[nodiscard]] bool listen_before_ready(listener& waiting) noexcept { return before_ready_.add(waiting); }

  /// Whether that moment has passed.
  bool is_ending() const noexcept { return before_ready_.is_closed(); }

  /// Whether a deferred free must wait for this work, as long as it is unfinished.
  virtual bool delays(const pending_free& /*freeing*/) const noexcept { return true; }

  /// Whether it is unfinished, and delays the free if one is given.
  bool is_pending_for(const pending_free* freeing) const noexcept {
    return !is_ready() && (freeing == nullptr || delays(*freeing));
  }

  /// Notifies when it is ready, or may no longer delay that free. False if that is so already.
  [[nodiscard]] virtual bool listen_for_progress(listener& waiting,
                                                 const pending_free& /*freeing*/) noexcept {
    return listen(waiting);
  }

  /// The one way to wait for work on the host. Returns whether it is ready. A wait that helps throws if it
  /// could never end, as inside a continuation that the work stands behind.
  bool wait(const wait_options& how = {});

  /// Whether it has its place among the users of its views, and waits for no work on the host.
  virtual bool is_under_way() const noexcept { return false; }

  /// Whether it has failed, or is about to become ready with a failure.
  bool is_failing() const noexcept { return (counts_.load() & has_failure) != 0; }

  /// How many nodes of the process have begun to fail.
  static std::uint64_t failures_so_far() noexcept;

  /// For a host continuation: the future that it stands behind, or has returned, unless that has ended.
  virtual ref<node> unfinished_input() const noexcept { return nullptr; }

  /// Appends the work that must end first, as far as host work can be among it. Some may have ended.
  virtual void append_prerequisites(std::vector<ref<node>>& out) const;

  /// For a host continuation that stands behind the future it returned, which in turn stands behind it: fails
  /// it, so that the cycle ends. Other nodes do nothing.
  virtual void break_cycle() noexcept {}

  // The outcome: to be read once the node is ready.
  const failure_ptr& failed() const noexcept { return failure_; }
  bool has_timestamps() const noexcept { return has_timestamps_; }
  virtual profile::position trace_position() const noexcept {
    return {track_, times_.begin, times_.end, record_id_};
  }
  virtual const void* value() const noexcept { return nullptr; }

  /// The node whose storage holds `value()`.
  virtual node& value_holder() noexcept { return *this; }

  /// Draws it on another row of the timeline than its queue's. Call before it is ready.
  void move_to_track(profile::track row) noexcept { track_ = row; }

  /// Links of the owner's `pending_list`.
  struct list_hook {
    node* older = nullptr;
    node* newer = nullptr;
    std::uint64_t number = 0;  ///< Zero while not listed.
  } pending_hook;

 protected:
  /// Starts with one handle, for the caller, and one reference, which the node drops when it has ended.
  /// With `borrows_owner`, it takes no count of the owner. It must then hold a node of the same owner until
  /// it has called `retain_owner`.
  node(kind type, work_owner& owner, bool has_timestamps, bool borrows_owner = false) noexcept;
  virtual ~node();

  /// One step of a `wait` that helps. Returns a prerequisite to wait for first, or null after it has helped
  /// for a while, or this node if there is nothing to do but sleep.
  virtual ref<node> advance() { return ref<node>(this); }

  /// How a message names the work, if it can fail by itself.
  virtual std::string description() const { return {}; }

  /// Called if `watches_handles_` is set, or the node has failed.
  virtual void on_last_handle() noexcept {}

  void destroy() noexcept override;

  /// Ends the borrowing of the owner, if any. `dying` is null, or a node of the same owner that has ended and
  /// that no other thread can reach. Taking over its count spares the cache line that all of a queue's work
  /// shares.
  void retain_owner(node* dying) noexcept;

  /// @{ For a node that holds a user's value. Its destructor may wait, which the runtime's own steps must
  /// not, and it may drop another future's value, which must not recurse. Where `can_destroy_value` is false,
  /// the node posts a task that calls `destroy_with_value`.
  static bool can_destroy_value() noexcept;
  void destroy_with_value() noexcept;
  /// @}

  /// Call at most once, before `become_ready`, and before dropping the handle that the failure came from.
  void set_failure(const failure_ptr& failed) noexcept;

  /// Publishes the outcome and wakes waiters. The caller notifies the listeners that it returns.
  [[nodiscard]] listener* become_ready() noexcept;

  /// @{ For a node that cannot become ready meanwhile.
  bool is_awaited_only_by(const listener& waiting) const noexcept { return listeners_.holds_only(waiting); }
  bool replace_only_listener(listener& waiting, listener& other) noexcept {
    return listeners_.replace_only(waiting, other);
  }
  /// @}

  /// Whether it has not failed, and has no owners but one handle and its own reference.
  bool has_one_handle_and_no_reader() const noexcept { return counts_.load() == one_handle + one_reference; }

  bool has_timestamps_;
  bool watches_handles_ = false;  ///< Set before the node is shared.
  mutable spin_lock input_lock_;  ///< Lets a waiter read the inputs while they are being dropped.
  profile::track track_;
  std::uint64_t record_id_ = 0;  ///< What the profiler returned, if it was told.

 private:
  friend class node_storage;

  std::string try_describe() const noexcept;

  static constexpr std::uint64_t one_handle = std::uint64_t{1} << 31;
  static constexpr std::uint64_t has_failure = count_flag;
  static constexpr std::uint64_t handle_mask = has_failure - one_handle;

  const kind kind_;
  bool borrows_owner_;
  listener_list before_ready_;
  work_owner* const owner_;
  failure_ptr failure_;
  std::size_t block_bytes_ = 0;  ///< Zero if the node came from `new`.
};

/// Every completion of the runtime is a node.
inline node& node_of(completion& done) noexcept { return static_cast<node&>(done); }

/// The failure that work takes over from its finished input, which may be null, or else from the finished
/// work whose data it reads. Lost data comes before both, because it marks what the work wrote as garbage.
failure_ptr inherited_failure(const node* input, const dependency_list& earlier) noexcept;

}  // namespace hc::detail
