#include "checked/execute.hpp"

#include "checked/residency.hpp"
#include "checked/shuffle.hpp"
#include "core/queue.hpp"
#include "core/text.hpp"
#include "core/thread_context.hpp"

#include <hc/detail/view_state.hpp>

#include <algorithm>
#include <array>
#include <cstring>

namespace hc::detail::checked {
namespace {

using triple = std::array<std::int64_t, 3>;

triple position_in(const triple& sizes, std::int64_t linear) {
  if (linear < sizes[0]) return {linear, 0, 0};
  return {linear % sizes[0], linear / sizes[0] % sizes[1], linear / sizes[0] / sizes[1]};
}

/// Turns on the checks in views and pointer holders.
struct checked_scope : kernel_scope {
  checked_scope() noexcept { this_thread_views.in_checked_kernel = true; }
  checked_scope(const checked_scope&) = delete;
  checked_scope& operator=(const checked_scope&) = delete;
  ~checked_scope() { this_thread_views.in_checked_kernel = false; }
};

/// Leaves the item that it is at in `item`.
void run_group(const launch_work& launch, const triple& group, std::uint64_t seed, work_item& item) {
  const launch_shape& shape = launch.shape;
  triple origin;
  triple sizes;
  for (int d = 0; d < 3; ++d) {
    origin[d] = group[d] * shape.group[d];
    sizes[d] = std::min<std::int64_t>(shape.group[d], shape.grid[d] - origin[d]);
  }
  const std::int64_t items = sizes[0] * sizes[1] * sizes[2];
  const shuffle order(items, seed);
  for (std::int64_t turn = 0; turn < items; ++turn) {
    const triple local = position_in(sizes, order[turn]);
    for (int d = 0; d < 3; ++d) {
      item.global[d] = origin[d] + local[d];
      item.group[d] = group[d];
      item.local[d] = static_cast<int>(local[d]);
    }
    launch.code->run_checked(launch.body, shape, item);
  }
}

/// As the kernel knows it: an index, slowest first, or a grid position.
std::string describe_item(const launch_work& launch, const work_item& item) {
  const std::span<const int> extents = launch.code->extents(launch.body);
  if (extents.empty()) return list<std::int64_t>(item.global);
  std::vector<std::int64_t> position(extents.size());
  std::int64_t rest = item.global[2];
  for (std::size_t from_last = 0; from_last < extents.size(); ++from_last) {
    const std::size_t d = extents.size() - 1 - from_last;
    position[d] =
        from_last < 2 ? item.global[from_last] : std::exchange(rest, rest / extents[d]) % extents[d];
  }
  return list<std::int64_t>(position);
}

void run_kernel(const command& next, const launch_work& launch, std::uint64_t seed) {
  for (int position = 0; position < launch.code->argument_count; ++position) {
    residency::instance().touch(launch.code->pointer_argument(launch.body, position),
                                next.owner().accelerator());
  }
  const triple groups = {groups_along(launch.shape, 0), groups_along(launch.shape, 1),
                         groups_along(launch.shape, 2)};
  const std::int64_t count = group_count(launch.shape);
  const shuffle order(count, seed);
  const checked_scope inside;
  work_item item = {};
  try {
    for (std::int64_t turn = 0; turn < count; ++turn) {
      run_group(launch, position_in(groups, order[turn]), mix(~seed, static_cast<std::uint64_t>(turn)), item);
    }
  } catch (const kernel_violation& violation) {
    throw runtime_exception(
        text(next.description(), ", item ", describe_item(launch, item), ": ", violation.what()));
  }
}

}  // namespace

void execute(const command& next, std::uint64_t seed) {
  const work& task = next.task();
  if (const auto* launch = std::get_if<launch_work>(&task)) {
    run_kernel(next, *launch, seed);
  } else if (const auto* copy = std::get_if<copy_work>(&task)) {
    copy_on_host(*copy);
  } else if (const auto* list = std::get_if<copy_list_work>(&task)) {
    std::ranges::for_each(list->copies, copy_on_host);
  } else if (const auto* fill = std::get_if<fill_work>(&task)) {
    fill_on_host(*fill, 0, fill->bytes);
  } else if (const auto* hint = std::get_if<prefetch_work>(&task)) {
    residency::instance().prefetch(hint->memory, hint->bytes,
                                   hint->to_host ? nullptr : &next.owner().accelerator());
  } else if (const auto* unwanted = std::get_if<discard_work>(&task)) {
    std::memset(unwanted->memory, poison_byte, unwanted->bytes);
  }
}

}  // namespace hc::detail::checked
