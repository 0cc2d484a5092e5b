// A host continuation. continuation.cpp runs its function, and unwrapping.cpp follows the future that it
// returns.
#pragma once

#include "base/floating_point_mode.hpp"
#include "future/access.hpp"
#include "future/free_order.hpp"
#include "future/node.hpp"
#include "profile/host_call.hpp"
#include "threads/thread_pool.hpp"

#include <optional>

namespace hc::detail {

class continuation final : public node, private listener, private task {
 public:
  continuation(work_owner& owner, completion_future input, const continuation_code& code, void* function,
               void* value, const profile::name& name, free_order order) noexcept;

  /// Before `start`, in a traced program. `began` is a reading of the bookkeeping clock.
  void note_call(ticks began) noexcept;

  void start() noexcept;

  const void* value() const noexcept override { return value_; }
  node& value_holder() noexcept override {
    return value_holder_.valid() ? *access::node_of(value_holder_) : *this;
  }

  /// If its function returned work that ended later, a trace links its dependents to that work.
  profile::position trace_position() const noexcept override {
    return call_ && call_->returned.id != 0 && call_->returned.end > times_.end ? call_->returned
                                                                                : node::trace_position();
  }

 private:
  enum class stage : std::uint8_t { before_call, unwrapping, dying };

  /// What a continuation that has run passes to the next one on the same thread.
  struct handover {
    continuation* next = nullptr;

    /// The input of `next`, with the reference that it held to itself. Null if another node is that input.
    continuation* input = nullptr;

    /// The end of the input's function, if `next` follows so closely that it needs no new reading of the
    /// clock.
    std::optional<ticks> begin = std::nullopt;
  };

  ~continuation() override;

  std::string description() const override;
  ref<node> unfinished_input() const noexcept override;
  ref<node> advance() override;
  void destroy() noexcept override;

  void await_input() noexcept;
  void notified() noexcept override;
  void schedule() noexcept;
  task* run() noexcept override;
  handover run_step(const handover& given) noexcept;
  bool run_function(const handover& given, const listener*& close_follower) noexcept;
  bool can_end_at_once(const continuation* handed_input) const noexcept;
  failure_ptr call(completion_future& returned) noexcept;
  void record(const node* input, bool is_skipped) noexcept;
  void prefetch_as_continuation(const listener& follower) const noexcept;
  completion_future replace_input(completion_future next) noexcept;
  void drop_input(continuation* handed_input, completion_future returned) noexcept;
  void announce_return() noexcept;

  void begin_unwrapping() noexcept;
  bool skip_unwrapper() noexcept;
  bool is_covered_by_unwrapper() const noexcept;
  void adopt_returned() noexcept;
  failure_ptr cycle_failure() const;
  void break_cycle() noexcept override;
  bool delays(const pending_free& freeing) const noexcept override;
  bool listen_for_progress(listener& waiting, const pending_free& freeing) noexcept override;

  stage stage_ = stage::before_call;
  bool owns_value_ = false;
  atomic<bool> is_return_awaited_ = false;  ///< Set before anything joins `awaiting_return_`.
  atomic<bool> may_be_settled_ = false;     ///< While it unwraps. Whoever clears it gives the outcome.
  const floating_point_mode mode_ = floating_point_mode::of_this_thread();
  completion_future input_;  ///< What it runs behind, and later the future that the function returned.
  const continuation_code& code_;
  void* function_;
  void* value_;
  completion_future value_holder_;
  ticks scheduled_at_ = 0;
  const profile::name name_;
  std::unique_ptr<profile::host_call> call_;

  free_order order_;
  listener_list awaiting_return_;  ///< Closed after its function, if that returns a future or is awaited.
  atomic<continuation*> unwrapper_ = nullptr;  ///< One that returned this future. It outlives this one's end.
};

/// Moves from `function`.
completion_future start_continuation(work_owner& owner, const completion_future& input,
                                     const continuation_code& code, void* function, const label& name);

}  // namespace hc::detail
