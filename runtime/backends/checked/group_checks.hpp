// Finds divergent barriers and overruns of dynamic group memory, and shuffles the turns of a group's items.
#pragma once

#include "device/work.hpp"
#include "threads/fibers/group_scope.hpp"

#include <cstdint>
#include <string>

namespace hc::detail::checked {

class access_checker;

/// What a group that breaks a rule throws. The text goes on from the kernel's name.
struct located_violation {
  std::string text;
};

/// Whether the items of the launch need groups and fibers.
bool runs_in_groups(const kernel_code& code) noexcept;

/// As the kernel knows it: an index, slowest first, or a grid position.
std::string describe_position(const launch_work& launch, const triple& position);

/// Runs groups of one launch on the calling thread. A group that diverges or overruns goes on to its end, as
/// it would on `cpu`, because an exception could not leave a `noexcept` kernel.
class group_checker final : group_observer {
 public:
  /// It tells `accesses`, if that is not null, how the items take their turns.
  group_checker(const launch_work& launch, workspace_pool::handle& handle, void* const* race_contexts,
                access_checker* accesses = nullptr);

  /// Throws `located_violation`, or the kernel's own exception.
  void run(const triple& group, std::uint64_t seed);

 private:
  void lap_begins(std::span<group_item*> lap, bool follows_fence) noexcept override;
  void turn_begins(const group_item& item) noexcept override;
  void wavefront_barrier_passed() noexcept override;
  void turn_ended(const group_item& item) noexcept override;
  void lap_ended(std::span<group_item* const> items) noexcept override;

  void wavefronts(std::span<group_item* const> items);
  void report_divergence(const group_item& item, const group_item& waiter);
  void end_of_interval();
  void report_accesses();
  void report(int position, const std::string& problem);
  std::string describe_item(int position) const;

  const launch_work& launch_;
  access_checker* const accesses_;
  workspace& workspace_;
  const group_plan plan_;
  group_scope scope_;
  triple group_ = {};
  std::uint64_t seed_ = 0;
  std::uint64_t laps_ = 0;
  std::string first_problem_;
};

}  // namespace hc::detail::checked
