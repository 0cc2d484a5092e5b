#include "backends/cpu/groups.hpp"

#include "base/settings.hpp"
#include "base/thread_context.hpp"
#include "threads/fibers/group_scope.hpp"
#include "threads/fibers/running_item.hpp"

#include <algorithm>
#include <memory>
#include <vector>

namespace hc::detail::cpu {
namespace {

constinit workspace_pool workspaces(std::size_t{256} << 10);

/// Covers the groups with the fewest boxes, whose rows run straight across groups.
void run_in_boxes(const launch_work& launch, std::int64_t first, std::int64_t last) {
  const launch_shape& shape = launch.shape;
  const std::int64_t row = groups_along(shape, 0, launch.part);
  const std::int64_t plane = row * groups_along(shape, 1, launch.part);
  while (first < last) {
    const std::int64_t left = last - first;
    const triple start =
        first < row ? triple{first, 0, 0} : triple{first % row, first % plane / row, first / plane};
    std::int64_t count[3] = {std::min(left, row - start[0]), 1, 1};
    if (count[0] == row && left > row) {
      count[1] = std::min(left / row, plane / row - start[1]);
      if (count[1] * row == plane) count[2] = left / plane;
    }
    item_box box;
    for (int d = 0; d < 3; ++d) {
      const std::int64_t group = first_group(shape, d, launch.part) + start[d];
      box.first[d] = group * shape.group[d];
      box.last[d] = std::min((group + count[d]) * shape.group[d], shape.grid[d]);
    }
    launch.code->run_on_cpu(launch.body, shape, box);
    first += count[0] * count[1] * count[2];
  }
}

/// A group must end before the next one begins, because they share their group memory.
void run_one_by_one(const launch_work& launch, group_scope& scope, std::int64_t first, std::int64_t last,
                    bool starts_on_fibers) {
  const std::int64_t row = groups_along(launch.shape, 0, launch.part);
  const std::int64_t rows = groups_along(launch.shape, 1, launch.part);
  const std::int64_t skipped = first_group(launch.shape, launch.part.dimension, launch.part);
  for (triple group = {first % row, first / row % rows, first / row / rows}; first < last; ++first) {
    triple in_grid = group;
    in_grid[launch.part.dimension] += skipped;
    starts_on_fibers ? scope.run_on_fibers(in_grid) : scope.run_in_loop(in_grid, launch.code->run_on_cpu);
    if (++group[0] < row) continue;
    group = group[1] + 1 < rows ? triple{0, group[1] + 1, group[2]} : triple{0, 0, group[2] + 1};
  }
}

bool may_wait(const launch_work& launch) {
  return std::ranges::max(launch.shape.group) > 1 &&
         !launch.code->run_on_cpu(launch.body, launch.shape, item_box{});
}

}  // namespace

bool may_ask_for_its_item(const launch_work& launch) {
  const launch_shape shape = {.group = {std::max(launch.shape.group[0], 1), 1, 1}};
  return tracks_running_items() && !launch.code->run_on_cpu(launch.body, shape, item_box{});
}

bool run_groups(const launch_work& launch, std::int64_t first, std::int64_t last) {
  const kernel_scope inside;
  const bool starts_on_fibers = may_ask_for_its_item(launch);
  if (!launch.code->has_groups && !starts_on_fibers) {
    run_in_boxes(launch, first, last);
    return false;
  }

  const group_plan plan = {launch.code->run_on_fiber, launch.body, &launch.shape,
                           process_settings().wavefront};
  workspace_pool::handle handle(workspaces);
  group_scope scope(plan, handle);
  if (starts_on_fibers || may_wait(launch)) {
    run_one_by_one(launch, scope, first, last, starts_on_fibers);
  } else {
    run_in_boxes(launch, first, last);
  }
  scope.require_no_skipped_wait();
  return scope.has_started_fibers();
}

std::optional<bool> uses_fibers(const kernel_code& code, const void* body) {
  if (!code.has_groups && !tracks_running_items()) return false;
  const launch_shape shape = {.group = {1, 1, 1}};
  if (code.has_plugin_entry) return !code.run_on_cpu(nullptr, shape, item_box{});

  // With an empty box the entry only copies the body, so zeros can stand in for one that is plain bytes.
  std::vector<std::byte> zeros;
  if (body == nullptr && code.body.copy == nullptr) {
    zeros.resize(code.body.size + code.body.alignment);
    void* start = zeros.data();
    std::size_t room = zeros.size();
    body = std::align(code.body.alignment, code.body.size, start, room);
  }
  // The proof also fails for a kernel that only has an ordered atomic or a call that the compiler cannot see
  // into.
  if (body != nullptr && code.run_on_cpu(body, shape, item_box{})) return false;
  return std::nullopt;
}

}  // namespace hc::detail::cpu
