// The nodes behind when_all and when_any.
#pragma once

#include "future/node.hpp"

#include <optional>
#include <span>
#include <vector>

namespace hc::detail {

/// What the two share: inputs that count as live futures only for as long as the join itself does. A join is
/// on no queue's list, so otherwise a dropped one could hide a failure from every `wait`.
class join_node : public node {
 public:
  /// Appends the inputs, unless they have been dropped. True if they have, and the join has failed.
  bool append_inputs(std::vector<ref<node>>& out) const;

  /// The same, but it appends the summary instead if there is one, and then returns what that says.
  bool append_summary_or_inputs(std::vector<ref<node>>& out) const;

  /// Notes a few commands that cannot all end before the inputs have, and whether an input is known to fail.
  /// That spares the next command behind this join a walk over all of it. It holds until `failures_so_far`
  /// differs from `failures`.
  void summarize(const dependency_list& events, bool will_fail, std::uint64_t failures);

  /// @{ While one held-back command walks the inputs, the others of its family of devices wait for its
  /// summary. `claim_walk` fails if there has been such a command, and `end_walk` returns those that wait.
  bool claim_walk(const void* family) noexcept {
    const void* none = nullptr;
    return walked_for_.compare_exchange_strong(none, family);
  }
  bool is_being_walked(const void* family) const noexcept {
    return walked_for_.load() == family && !awaiting_walk_.is_closed();
  }
  [[nodiscard]] bool listen_for_summary(listener& waiting) noexcept { return awaiting_walk_.add(waiting); }
  [[nodiscard]] listener* end_walk() noexcept { return awaiting_walk_.close(); }
  /// @}

  void append_prerequisites(std::vector<ref<node>>& out) const override { append_inputs(out); }

 protected:
  /// Empty futures stay in place, as null.
  join_node(kind type, work_owner& owner, std::vector<completion_future> inputs);

  /// Takes over the times and the first failure of `causes`, which are finished inputs, and becomes ready.
  void finish(const char* name, std::span<const ref<node>> causes) noexcept;

  std::vector<ref<node>> inputs_;  ///< Changed only by `finish`, under `input_lock_`.

 private:
  struct abandonment final : listener {
    ref<join_node> join;
    void notified() noexcept override;
  };

  void on_last_handle() noexcept override;

  struct summary {
    std::vector<ref<node>> events;
    bool will_fail;
    std::uint64_t failures;
  };

  atomic<const void*> walked_for_ = nullptr;
  listener_list awaiting_walk_;
  std::optional<summary> summary_;  ///< Guarded by `input_lock_`.
  std::vector<completion_future> handles_;
  abandonment abandonment_;
};

completion_future start_when_all(work_owner& owner, std::vector<completion_future> inputs);

/// Its value is the position of the first input to end. There must be at least one.
completion_future start_when_any(work_owner& owner, std::vector<completion_future> inputs);

}  // namespace hc::detail
