#include "checked/execute.hpp"

#include "checked/shuffle.hpp"
#include "core/thread_context.hpp"

#include <array>
#include <cstring>

namespace hc::detail::checked {
namespace {

using triple = std::array<std::int64_t, 3>;

triple position_in(const triple& sizes, std::int64_t linear) {
  if (linear < sizes[0]) return {linear, 0, 0};
  return {linear % sizes[0], linear / sizes[0] % sizes[1], linear / sizes[0] / sizes[1]};
}

void run_group(const launch_work& launch, const triple& group, std::uint64_t seed) {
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
    item_box one_item;
    for (int d = 0; d < 3; ++d) {
      one_item.first[d] = origin[d] + local[d];
      one_item.last[d] = one_item.first[d] + 1;
    }
    launch.code->run_on_cpu(launch.body, shape, one_item);
  }
}

void run_kernel(const launch_work& launch, std::uint64_t seed) {
  const triple groups = {groups_along(launch.shape, 0), groups_along(launch.shape, 1),
                         groups_along(launch.shape, 2)};
  const std::int64_t count = group_count(launch.shape);
  const shuffle order(count, seed);
  const kernel_scope inside;
  for (std::int64_t turn = 0; turn < count; ++turn) {
    run_group(launch, position_in(groups, order[turn]), mix(~seed, static_cast<std::uint64_t>(turn)));
  }
}

}  // namespace

void execute(const work& task, std::uint64_t seed) {
  if (const auto* launch = std::get_if<launch_work>(&task)) {
    run_kernel(*launch, seed);
  } else if (const auto* copy = std::get_if<copy_work>(&task)) {
    std::memcpy(copy->destination, copy->source, copy->bytes);
  } else if (const auto* fill = std::get_if<fill_work>(&task)) {
    fill_on_host(*fill, 0, fill->bytes);
  }
}

}  // namespace hc::detail::checked
