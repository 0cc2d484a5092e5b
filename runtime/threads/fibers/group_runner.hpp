// Runs the items of one group at a time on fibers, in turns.
#pragma once

#include "base/floating_point_mode.hpp"
#include "threads/fibers/fiber_switch.hpp"
#include "threads/fibers/group_plan.hpp"
#include "threads/fibers/mapping.hpp"

#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <vector>

namespace hc::detail {

/// Items switch straight to one another, and no thread but the caller's is involved. An item that has
/// returned no longer counts at a barrier. Idle fibers are kept for the next group, which may be on another
/// thread.
class group_runner {
 public:
  explicit group_runner(std::size_t stack_bytes) noexcept : stack_bytes_(stack_bytes) {}

  /// Readies a fiber for each item of the group. Throws `out_of_memory`.
  void begin(const group_plan& plan, const triple& group);

  /// The same for a group whose items before `position` have returned. The caller is the item at `position`.
  void begin_as_item(const group_plan& plan, const triple& group, int position);

  /// These four are for the running item, and throw to unwind it after another's failure.
  resumption wait(source_line line);
  lane_exchange exchange(std::uint64_t word, int source_lane, source_line line);
  void wait_for_wavefront(source_line line);
  void wait_at_fence(source_line line);

  const group_item& running_item() const noexcept { return **turn_; }

  /// Unwinds the items that have started, and drops the others. The first error is kept.
  void fail(std::exception_ptr error) noexcept;

  /// Runs the group to its end, and gives its error. If the caller was an item, that has returned.
  std::exception_ptr finish();

  /// Whether there was no memory for the last fiber that it tried to add.
  bool has_failed_to_grow() const noexcept { return has_failed_to_grow_; }

  /// The position of the item that threw.
  int failed_position() const noexcept { return failed_position_; }

  /// Whether the running item can end its turn with nothing but a jump to the next one.
  bool can_switch_directly() const noexcept {
    return std::less{}(turn_, last_direct_turn_) && !has_exceptions() && !has_changed_mode();
  }

  /// `wait` and `exchange` for that case, as tail calls.
  resumption wait_directly();
  lane_exchange exchange_directly(std::uint64_t word, int source_lane);

 private:
  struct unwinding {};

  /// Which items a group has.
  struct layout {
    std::array<int, 3> whole_size = {};
    std::array<int, 3> size = {};  ///< Less than that at an edge of the grid.
    int first_position = 0;

    bool operator==(const layout&) const = default;
  };

  void prepare(const group_plan& plan, const triple& group, int first_position);
  void list_items(const layout& wanted);
  void add_fiber();
  static void serve(resumption previous) noexcept;
  static resumption unwind(resumption previous);

  void take_step(group_item& item);
  void start_with_checks(const group_item& item);
  void leave_with_checks(group_item& item) noexcept;
  bool has_changed_mode() const noexcept { return !mode_.is_installed(mode_scratch_); }
  bool has_exceptions() const noexcept {
    return (reinterpret_cast<std::uintptr_t>(thread_exceptions_->caught) | thread_exceptions_->uncaught) != 0;
  }
  bool may_wait() const;
  void offer(group_item& item, std::uint64_t word, int source_lane) noexcept;
  void suspend(group_item& item);
  void begin_turn(const group_item& item) noexcept;
  void end_turn(const group_item& item) noexcept;
  void switch_to(group_item& next, group_item& current);
  void arrive(resumption previous, group_item& current) noexcept;

  group_item& advance() noexcept;
  group_item& next_turn() noexcept;
  group_item& next_lap() noexcept;
  group_item& begin_lap(bool follows_fence = false) noexcept;
  group_item& pass_first_fence() noexcept;
  void exchange_words() noexcept;
  void open_barrier() noexcept;
  void list_all_in_lap() noexcept;
  template <class Condition>
  void fill_lap(const Condition& condition) noexcept;

  group_item** turn_ = nullptr;
  group_item** last_direct_turn_ = nullptr;       ///< Null whenever a switch needs more than a jump.
  exception_state* thread_exceptions_ = nullptr;  ///< Empty during every switch.
  std::span<group_item*> lap_;
  /// Holds the lap. `advance` reads past the lap's end, so every entry points to some item.
  std::vector<group_item*> lap_storage_;
  std::vector<group_item*> items_;
  layout layout_;  ///< That of `items_`.

  const group_plan* plan_ = nullptr;
  triple origin_ = {};
  work_item place_ = {};      ///< Of the item that started last. A kernel copies it before it first waits.
  floating_point_mode mode_;  ///< The launch's. The thread has it during each of hc's own switches.
  mutable femode_t mode_scratch_ = {};
  bool is_watched_ = false;  ///< By an observer or a sanitizer.
  bool has_lap_changed_ = false;
  std::size_t wavefront_waiters_ = 0;
  std::size_t fence_waiters_ = 0;
  bool has_passed_fence_ = false;  ///< Since the last exchange.

  std::exception_ptr error_;
  bool is_unwinding_ = false;
  int failed_position_ = 0;
  unsigned uncaught_by_caller_ = 0;

  group_item caller_;
  group_item* departed_ = nullptr;  ///< For AddressSanitizer.
  void* thread_race_context_ = nullptr;
  char arrivals_ = 0;  ///< ThreadSanitizer orders by the addresses of these three.
  char departures_ = 0;
  char wavefront_arrivals_[largest_group_size / 32] = {};

  const std::size_t stack_bytes_;
  bool has_failed_to_grow_ = false;
  std::deque<guarded_mapping> stacks_;
  std::deque<group_item> storage_;
  std::vector<group_item*> fibers_;  ///< By position.
};

}  // namespace hc::detail
