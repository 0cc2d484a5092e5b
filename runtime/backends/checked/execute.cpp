#include "backends/checked/execute.hpp"

#include "backends/checked/access_checker.hpp"
#include "backends/checked/group_checks.hpp"
#include "backends/checked/group_order.hpp"
#include "backends/checked/race_detection.hpp"
#include "backends/checked/residency.hpp"
#include "backends/checked/step_order.hpp"
#include "base/shuffle.hpp"
#include "base/text.hpp"
#include "base/thread_context.hpp"
#include "base/user_code.hpp"
#include "device/host_transfer.hpp"
#include "device/routine_steps.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

namespace hc::detail::checked {
namespace {

/// Each item of the phase form has whole `per_item` arrays on its stack here, and sanitizers enlarge frames.
constinit workspace_pool workspaces(std::size_t{2} << 20);

/// For a kernel that cannot wait, and so needs no fibers.
void run_plain_group(const launch_work& launch, const triple& group, std::uint64_t seed,
                     const access_checker* accesses) {
  const launch_shape& shape = launch.shape;
  triple origin;
  triple sizes;
  for (int d = 0; d < 3; ++d) {
    origin[d] = group[d] * shape.group[d];
    sizes[d] = std::min<std::int64_t>(shape.group[d], shape.grid[d] - origin[d]);
  }
  const std::int64_t items = sizes[0] * sizes[1] * sizes[2];
  const shuffle order(items, seed);
  work_item item = {};
  try {
    for (std::int64_t turn = 0; turn < items; ++turn) {
      const triple local = position_in(sizes, order[turn]);
      for (int d = 0; d < 3; ++d) item.global[d] = origin[d] + local[d];
      (accesses != nullptr ? &access_checker::run_item : launch.code->run_checked)(launch.body, shape, item);
      if (accesses != nullptr && accesses->problem()) throw kernel_violation(accesses->problem()->text);
    }
  } catch (const kernel_violation& violation) {
    throw located_violation{
        text("item ", describe_position(launch, std::to_array(item.global)), ": ", violation.what())};
  }
}

void run_groups(const runnable& next, const device& owner, const launch_work& launch,
                const group_order& order) {
  if (run_detecting_races(launch, order, workspaces)) return;
  const checked_scope inside;
  std::optional<access_checker> instrumentation;
  access_checker* const accesses =
      launch.code->has_instrumented_entry ? &instrumentation.emplace(next, owner) : nullptr;
  if (runs_in_groups(*launch.code)) {
    workspace_pool::handle handle(workspaces);
    group_checker checker(launch, handle, nullptr, accesses);
    for (std::int64_t turn = 0; turn < order.count(); ++turn)
      checker.run(order.group(turn), order.seed(turn));
  } else {
    for (std::int64_t turn = 0; turn < order.count(); ++turn)
      run_plain_group(launch, order.group(turn), order.seed(turn), accesses);
  }
}

void run_kernel(const runnable& next, device& owner, const launch_work& launch, std::uint64_t seed) {
  for (int position = 0; position < launch.code->argument_count; ++position) {
    residency::instance().touch(launch.code->pointer_argument(launch.body, position), owner);
  }

  try {
    run_groups(next, owner, launch, group_order(launch.shape, launch.part, seed));
  } catch (const located_violation& violation) {
    throw runtime_exception(text(next.description(), ", ", violation.text));
  }
}

void run_routine(const runnable& next, const routine_work& steps, std::uint64_t seed) {
  try {
    const checked_scope inside;
    steps.state->run_with_checks(steps.body, seed, poison_byte);
  } catch (const kernel_violation& violation) {
    throw runtime_exception(text(next.description(), ": ", violation.what()));
  }
}

void run_work(const runnable& next, device& owner, std::uint64_t seed);

void run_graph(const graph_work& launch, device& owner, std::uint64_t seed) {
  std::uint64_t seeds_taken = 0;
  for (std::int64_t round = 0; launch.goes_on_after(round); ++round) {
    for (const graph_step* const step : shuffled_steps(*launch.plan, mix(seed, seeds_taken++))) {
      user_code_scope::pause_if_stopped();
      run_observed(*step, launch.observer, [&, own_seed = mix(seed, seeds_taken++)] {
        const auto* const inner = std::get_if<graph_work>(&step->task());
        inner != nullptr ? run_graph(inner->observed_by(launch.observer), owner, own_seed)
                         : run_work(*step, owner, own_seed);
      });
    }
  }
}

void run_work(const runnable& next, device& owner, std::uint64_t seed) {
  const work& task = next.task();
  if (const auto* launch = std::get_if<launch_work>(&task)) {
    run_kernel(next, owner, *launch, seed);
  } else if (const auto* steps = std::get_if<routine_work>(&task)) {
    run_routine(next, *steps, seed);
  } else if (const auto* graph = std::get_if<graph_work>(&task)) {
    run_graph(*graph, owner, seed);
  } else if (const auto* function = std::get_if<host_work>(&task)) {
    function->call(function->state, function->body);
  } else if (const auto* copy = std::get_if<copy_work>(&task)) {
    copy_on_host(*copy);
  } else if (const auto* list = std::get_if<copy_list_work>(&task)) {
    std::ranges::for_each(list->copies, copy_on_host);
  } else if (const auto* fill = std::get_if<fill_work>(&task)) {
    fill_on_host(*fill, 0, fill->bytes);
  } else if (const auto* hint = std::get_if<prefetch_work>(&task)) {
    residency::instance().prefetch(hint->memory, hint->bytes, hint->to_host ? nullptr : &owner);
  } else if (const auto* unwanted = std::get_if<discard_work>(&task)) {
    std::memset(unwanted->memory, poison_byte, unwanted->bytes);
  }
}

}  // namespace

void execute(const operation& next, device& owner, std::uint64_t seed) {
  if (std::holds_alternative<launch_work>(next.task()) || std::holds_alternative<graph_work>(next.task()))
    next.note_kernel_start();
  run_work(next, owner, seed);
}

}  // namespace hc::detail::checked
