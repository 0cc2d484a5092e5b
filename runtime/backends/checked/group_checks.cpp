// This file is built without ThreadSanitizer, which would take the reads of the margins for races.
#include "backends/checked/group_checks.hpp"

#include "backends/checked/access_checker.hpp"
#include "backends/checked/execute.hpp"
#include "base/settings.hpp"
#include "base/shuffle.hpp"
#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "threads/fibers/running_item.hpp"

#include <algorithm>
#include <cstring>
#include <utility>
#include <vector>

namespace hc::detail::checked {
namespace {

/// Dynamic group memory lies between two margins, which must keep a pattern that is no likely value.
constexpr std::size_t margin_before = std::size_t{4} << 10;
constexpr std::size_t margins_end = margin_before + (std::size_t{64} << 10);
constexpr unsigned char margin_byte = 0xFB;

/// The offset of the first byte from `first` up to `last` that has lost the pattern, or `last`.
std::size_t first_change(const std::byte* memory, std::size_t first, std::size_t last) {
  const auto* const bytes = reinterpret_cast<const unsigned char*>(memory);
  unsigned char changed = 0;
  for (std::size_t offset = first; offset < last; ++offset) changed |= bytes[offset] ^ margin_byte;
  if (changed == 0) return last;
  while (bytes[first] == margin_byte) ++first;
  return first;
}

bool wait_together(const group_item& a, const group_item& b) {
  return a.state == b.state && a.line.number == b.line.number &&
         (a.line.file == b.line.file || std::strcmp(a.line.file, b.line.file) == 0);
}

std::string describe_wait(const group_item& item) {
  if (item.state == item_state::returned) return "has returned";
  const std::string_view path = item.line.file;
  return text("waits at the ", item.state == item_state::at_barrier ? "barrier" : "wavefront operation",
              " at ", path.substr(path.rfind('/') + 1), ":", item.line.number);
}

}  // namespace

bool runs_in_groups(const kernel_code& code) noexcept { return code.has_groups || tracks_running_items(); }

std::string describe_position(const launch_work& launch, const triple& position) {
  const std::span<const int> bounds = launch.code->extents(launch.body);
  if (bounds.empty()) return list<std::int64_t>(position);
  const std::span<const int> extents = bounds.first(bounds.size() / (launch.code->has_lower_bounds ? 2 : 1));
  std::vector<std::int64_t> index(extents.size());
  std::int64_t rest = position[2];
  for (std::size_t from_last = 0; from_last < extents.size(); ++from_last) {
    const std::size_t d = extents.size() - 1 - from_last;
    index[d] = from_last < 2 ? position[from_last] : std::exchange(rest, rest / extents[d]) % extents[d];
    if (launch.code->has_lower_bounds) index[d] += bounds[extents.size() + d];
  }
  return list<std::int64_t>(index);
}

group_checker::group_checker(const launch_work& launch, workspace_pool::handle& handle,
                             void* const* race_contexts, access_checker* accesses)
    : launch_(launch),
      accesses_(accesses),
      workspace_(handle.get()),
      plan_{.run_item = accesses != nullptr ? &access_checker::run_item : launch.code->run_checked,
            .body = launch.body,
            .shape = &launch.shape,
            .wavefront_size = process_settings().wavefront,
            .observer = this,
            .race_contexts = race_contexts},
      scope_(plan_, handle, margin_before) {
  std::memset(workspace_.memory.data(), margin_byte, margins_end);
  // An untiled kernel is here only for its races, and must find no group memory.
  if (!runs_in_groups(*launch.code)) this_thread_group.scope = nullptr;
}

void group_checker::run(const triple& group, std::uint64_t seed) {
  group_ = group;
  seed_ = seed;
  laps_ = 0;
  std::memset(workspace_.memory.data() + margin_before, poison_byte, launch_.shape.group_memory_bytes);
  if (accesses_ != nullptr)
    accesses_->group_begins(workspace_.memory.subspan(margin_before, launch_.shape.group_memory_bytes));
  try {
    scope_.run_on_fibers(group);
  } catch (const kernel_violation& violation) {
    // A subscript that is out of bounds may have come from uninitialised group memory.
    end_of_interval();
    if (first_problem_.empty()) {
      first_problem_ =
          text("item ", describe_item(workspace_.runner.failed_position()), ": ", violation.what());
    }
  } catch (...) {
    if (first_problem_.empty()) throw;
  }
  if (!first_problem_.empty()) throw located_violation{first_problem_};
}

void group_checker::lap_begins(std::span<group_item*> lap, bool follows_fence) noexcept {
  if (accesses_ != nullptr) accesses_->lap_begins(follows_fence);
  if (follows_fence) return;
  const std::uint64_t seed = mix(seed_, laps_++);
  for (std::size_t left = lap.size(); left > 1; --left) std::swap(lap[left - 1], lap[mix(seed, left) % left]);
}

void group_checker::turn_begins(const group_item& item) noexcept {
  if (accesses_ != nullptr) accesses_->turn_begins(item);
}

void group_checker::wavefront_barrier_passed() noexcept {
  if (accesses_ != nullptr) accesses_->wavefront_barrier_passed();
}

void group_checker::turn_ended(const group_item& item) noexcept {
  if (accesses_ != nullptr) {
    accesses_->turn_ends();
    report_accesses();
    if (!accesses_->has_run_unseen_code()) return;
  }
  if (!scope_.has_used_memory() || !first_problem_.empty()) return;
  const std::size_t bytes = launch_.shape.group_memory_bytes;
  std::size_t offset = first_change(workspace_.memory.data(), 0, margin_before);
  if (offset == margin_before)
    offset = first_change(workspace_.memory.data(), margin_before + bytes, margins_end);
  if (offset == margins_end) return;
  report(item.position, text("overrun of dynamic group memory: it wrote byte ",
                             static_cast<std::ptrdiff_t>(offset - margin_before),
                             ", and the launch reserved ", bytes, " bytes"));
}

void group_checker::lap_ended(std::span<group_item* const> items) noexcept {
  if (!first_problem_.empty()) return;
  const auto state_of = [](const group_item* item) { return item->state; };
  if (std::ranges::find(items, item_state::at_wavefront, state_of) != items.end()) return wavefronts(items);
  const auto waiter = std::ranges::find(items, item_state::at_barrier, state_of);
  for (const group_item* const item : items) {
    if (waiter != items.end() && !wait_together(*item, **waiter)) return report_divergence(*item, **waiter);
  }
  end_of_interval();
}

/// Lanes that have returned are allowed here, as they are on GPUs.
void group_checker::wavefronts(std::span<group_item* const> items) {
  const group_item* first_lane = nullptr;
  for (const group_item* const item : items) {
    if (item->state == item_state::returned) continue;
    if (first_lane == nullptr || (first_lane->position ^ item->position) >= plan_.wavefront_size)
      first_lane = item;
    if (wait_together(*item, *first_lane)) continue;
    if (first_lane->state == item_state::at_wavefront) return report_divergence(*item, *first_lane);
    if (item->state == item_state::at_wavefront) return report_divergence(*first_lane, *item);
  }
}

void group_checker::report_divergence(const group_item& item, const group_item& waiter) {
  report(item.position, text("divergent ", waiter.state == item_state::at_barrier ? "barrier" : "wavefront",
                             ": it ", describe_wait(item), ", and item ", describe_item(waiter.position), " ",
                             describe_wait(waiter)));
}

/// For the accesses since the last barrier.
void group_checker::end_of_interval() {
  if (accesses_ == nullptr) return;
  accesses_->barrier_opens();
  report_accesses();
}

void group_checker::report_accesses() {
  if (const std::optional<item_problem>& found = accesses_->problem()) report(found->item, found->text);
}

void group_checker::report(int position, const std::string& problem) {
  if (!first_problem_.empty()) return;
  first_problem_ =
      text("group ", describe_position(launch_, group_), ", item ", describe_item(position), ": ", problem);
}

std::string group_checker::describe_item(int position) const {
  triple global;
  for (int d = 0; d < 3; ++d) {
    global[d] = group_[d] * launch_.shape.group[d] + position % launch_.shape.group[d];
    position /= launch_.shape.group[d];
  }
  return describe_position(launch_, global);
}

}  // namespace hc::detail::checked
