// Watches the loads and stores of a kernel that hc's plugin has instrumented.
#pragma once

#include "backends/checked/global_memory_checks.hpp"
#include "backends/checked/group_memory_checks.hpp"
#include "device/runnable.hpp"
#include "threads/fibers/group_plan.hpp"

#include <csetjmp>
#include <optional>
#include <span>
#include <vector>

namespace hc::detail::checked {

/// While it lives, the calling thread's instrumented code reports to it.
///
/// An access that would corrupt memory is not made. No exception could leave the optimised kernel, so the
/// item is abandoned where it stands, and so is each other item of its group at its next access.
class access_checker {
 public:
  access_checker(const runnable& command, const device& owner);
  access_checker(const access_checker&) = delete;
  access_checker& operator=(const access_checker&) = delete;
  ~access_checker();

  /// Stands in for the kernel's own entry. A kernel without groups needs none of the calls that follow.
  static void run_item(const void* body, const launch_shape& shape, const work_item& item);

  void group_begins(std::span<const std::byte> dynamic_memory);
  void lap_begins(bool follows_fence) noexcept { group_memory_.order().lap_begins(follows_fence); }
  void turn_begins(const group_item& item) noexcept {
    item_ = item.position;
    barrier_slot_ = &item.spare;
  }
  void turn_ends();
  void wavefront_barrier_passed() noexcept { group_memory_.order().wavefront_barrier_passed(item_); }

  /// Also when the last item of a group has returned.
  void barrier_opens();

  /// Whether an item of this group has called code that is not instrumented.
  bool has_run_unseen_code() const noexcept { return group_memory_.has_unseen_writes(); }

  /// The launch's first, which must fail it.
  const std::optional<item_problem>& problem() const noexcept { return problem_; }

  // These serve the calls that the plugin inserts.
  void check(memory_access access);
  void note_tile_static(const address_range& range, const char* name);
  void note_call(const char* site) noexcept { items_[item_].caller = site; }
  void note_opaque_call();

 private:
  struct item_context {
    std::jmp_buf* exit = nullptr;
    std::uintptr_t stack_top = 0;
    const char* caller = nullptr;  ///< The site of the last call from the user's code.
    triple position = {};
  };

  void check_shared_access(const memory_access& access);
  void warn(const char* kind, const std::string& problem) const;
  void fail(std::string problem);
  std::string describe_item(int item) const;

  const runnable& command_;
  const launch_work& launch_;
  const address_range body_;
  std::vector<item_context> items_;
  int item_ = 0;
  const void* barrier_slot_ = nullptr;  ///< The inline part of a barrier stores a word there.
  global_memory_checker global_memory_;
  group_memory_checker group_memory_;
  std::optional<item_problem> problem_;
  bool abandons_items_ = false;
};

}  // namespace hc::detail::checked
