#include "waits.hpp"

#include <algorithm>
#include <utility>

namespace hc::prof {
namespace {

/// The order in which each lane ran its work.
struct lane_order {
  explicit lane_order(const timeline& run)
      : before(run.events.size(), none), graph_of(run.events.size(), none) {
    for (index at = 0; at < run.events.size(); ++at) {
      if (run.events[at].keeps_lane_order()) by_end.push_back(at);
    }
    std::ranges::stable_sort(by_end, {}, [&](index at) { return run.events[at].end; });
    std::vector<index> last_in_lane(run.lanes.size(), none);
    for (const index at : by_end) {
      const event& work = run.events[at];
      index earlier = std::exchange(last_in_lane[work.lane], at);
      for (; earlier != none && is_step_of(work, run.events[earlier]); earlier = before[earlier])
        graph_of[earlier] = at;
      before[at] = earlier;
    }
  }

  static bool is_step_of(const event& launch, const event& earlier) {
    return launch.kind == activity::graph && earlier.kind != activity::marker &&
           earlier.begin >= launch.begin;
  }

  std::vector<index> by_end;
  std::vector<index> before;  ///< For the launch of a graph, it skips the commands inside.
  std::vector<index> graph_of;
};

/// The dependency that ended last, or `none`.
index last_source(const timeline& run, index waiter) {
  index last = none;
  for (const dependency& link : std::ranges::equal_range(run.dependencies, waiter, {}, &dependency::waiter)) {
    if (link.source != waiter && (last == none || run.events[link.source].end >= run.events[last].end))
      last = link.source;
  }
  return last;
}

/// `before` and `marker` are the last work and the last marker ahead of it in its lane, or `none`.
last_wait wait_of(const timeline& run, index at, index before, index marker) {
  const event& work = run.events[at];
  const auto end_of = [&](index other) { return other != none ? run.events[other].end : INT64_MIN; };
  const index source = last_source(run, at);
  const last_wait on_source = {wait_reason::dependency, source};
  const last_wait on_lane = {wait_reason::lane_order, before};
  if (std::max(end_of(source), end_of(before)) >= work.submitted())
    return end_of(source) >= end_of(before) ? on_source : on_lane;

  // A join ends when its last input does, so that input is not in the trace.
  if (work.kind == activity::join)
    return {source != none ? wait_reason::unrecorded : wait_reason::submission};
  // A continuation is submitted when its input ends, and an older trace does not say when it was made.
  if (work.kind == activity::continuation && work.thread == none && source != none) return on_source;
  if (work.held == 0) return {};
  // It was held back by its input, or behind a blocking marker.
  if (end_of(marker) >= work.called() && end_of(marker) > end_of(source)) return on_lane;
  if (end_of(source) >= work.called()) return on_source;
  // An input becomes ready a moment after the end that the trace gives, and the call may fall between the
  // two.
  return source != none ? on_source : last_wait{wait_reason::unrecorded};
}

}  // namespace

std::vector<last_wait> find_last_waits(const timeline& run) {
  const lane_order order(run);
  std::vector<last_wait> waits(run.events.size());
  for (index at = 0; at < run.events.size(); ++at) {
    if (!run.events[at].keeps_lane_order()) waits[at] = wait_of(run, at, none, none);
  }
  std::vector<index> last_marker(run.lanes.size(), none);
  for (const index at : order.by_end) {
    const event& work = run.events[at];
    const index before = order.before[at];
    const index graph = order.graph_of[at];
    const bool is_first_step = graph != none && before == order.before[graph];
    waits[at] = is_first_step ? last_wait{wait_reason::graph, graph}
                              : wait_of(run, at, before, last_marker[work.lane]);
    if (work.kind == activity::marker) last_marker[work.lane] = at;
  }
  return waits;
}

std::vector<bool> find_graph_steps(const timeline& run) {
  const lane_order order(run);
  std::vector<bool> steps(run.events.size());
  for (const index at : order.by_end) {
    // The commands of a launch share its submission. That finds those of a launch that never ended.
    const index before = order.before[at];
    steps[at] = order.graph_of[at] != none ||
                (before != none && run.events[before].submitted() == run.events[at].submitted());
  }
  return steps;
}

}  // namespace hc::prof
