#include "analysis.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace hc::prof {
namespace {

/// Walks back from the last command. Each step goes to an event that ended earlier, so no cycle can hold it.
class path_finder {
 public:
  explicit path_finder(const timeline& run)
      : run_(run), by_process_(run.processes.size()), before_in_lane_(run.events.size(), none) {
    for (index at = 0; at < run.events.size(); ++at) {
      if (run.events[at].kind != activity::range) by_process_[run.process_of(run.events[at])].push_back(at);
    }
    std::vector<index> last_in_lane(run.lanes.size(), none);
    for (std::vector<index>& events : by_process_) {
      std::ranges::sort(events, [this](index a, index b) { return ends_before(a, b); });
      for (const index at : events) link_in_lane(at, last_in_lane[run.events[at].lane]);
      if (!events.empty()) last_ = later(last_, events.back());
    }
    if (last_ == none) return;
    begin_ = INT64_MAX;
    for (const event& work : run.events) {
      if (run.process_of(work) == run.process_of(run.events[last_]))
        begin_ = std::min(begin_, work.submitted());
    }
  }

  nanoseconds begin() const { return begin_; }

  std::vector<path_step> steps() const {
    std::vector<path_step> found;
    for (index at = last_; at != none;) {
      const event& work = run_.events[at];
      index before = last_prerequisite(at);
      // Nothing held it up but its submission. The host is taken to have waited for what ended last before
      // that.
      if (before == none || end_of(before) < work.submitted()) before = last_before_submission(at);

      const nanoseconds start = end_of(before);
      const nanoseconds submitted = std::max(start, work.submitted());
      const nanoseconds begin = std::max(start, work.begin);
      found.push_back({at, submitted - start, begin - submitted, work.end - begin});
      at = before;
    }
    std::ranges::reverse(found);
    return found;
  }

 private:
  nanoseconds end_of(index at) const { return at == none ? begin_ : run_.events[at].end; }
  bool ends_before(index a, index b) const { return std::pair(end_of(a), a) < std::pair(end_of(b), b); }
  index later(index a, index b) const { return a == none || (b != none && ends_before(a, b)) ? b : a; }

  void link_in_lane(index at, index& last) {
    if (run_.events[at].keeps_lane_order()) before_in_lane_[at] = std::exchange(last, at);
  }

  index last_prerequisite(index at) const {
    index found = before_in_lane_[at];
    for (const dependency& link : std::ranges::equal_range(run_.dependencies, at, {}, &dependency::waiter)) {
      if (run_.events[link.source].kind == activity::range || !ends_before(link.source, at)) continue;
      found = later(found, link.source);
    }
    return found;
  }

  index last_before_submission(index at) const {
    const event& work = run_.events[at];
    const std::vector<index>& events = by_process_[run_.process_of(work)];
    const auto after = std::ranges::partition_point(
        events, [&](index other) { return end_of(other) <= work.submitted() && ends_before(other, at); });
    return after == events.begin() ? none : *(after - 1);
  }

  const timeline& run_;
  std::vector<std::vector<index>> by_process_;  ///< In the order of their ends.
  std::vector<index> before_in_lane_;
  index last_ = none;
  nanoseconds begin_ = 0;
};

}  // namespace

critical_path find_critical_path(const timeline& run) {
  critical_path path;
  const path_finder finder(run);
  path.begin = finder.begin();
  path.steps = finder.steps();
  std::map<std::pair<activity, index>, path_share> shares;
  for (path_step& step : path.steps) {
    const event& work = run.events[step.event];
    if (work.is_work()) {
      path_share& share =
          shares.try_emplace({work.kind, work.name}, path_share{work.kind, work.name}).first->second;
      share.count += 1;
      share.time += step.work;
    } else {
      step.wait += std::exchange(step.work, 0);
    }
    path.host += step.host;
    path.wait += step.wait;
    path.work += step.work;
  }
  for (const auto& [identity, share] : shares) path.shares.push_back(share);
  std::ranges::stable_sort(path.shares, std::greater(), &path_share::time);
  return path;
}

}  // namespace hc::prof
