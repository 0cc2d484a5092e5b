// A value for every byte of a range, stored by runs.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <iterator>
#include <map>

namespace hc::detail {

struct byte_range {
  std::size_t begin = 0;
  std::size_t end = 0;

  std::size_t size() const noexcept { return end - begin; }
  bool contains(byte_range inner) const noexcept { return begin <= inner.begin && inner.end <= end; }
  bool overlaps(byte_range other) const noexcept { return begin < other.end && other.begin < end; }
  bool operator==(const byte_range&) const = default;
};

/// Neighbours that an update leaves equal are merged. Parts of a range outside the bounds are ignored.
template <std::equality_comparable Value>
class interval_map {
 public:
  explicit interval_map(byte_range bounds) : bounds_(bounds) { runs_[bounds.begin]; }

  byte_range bounds() const noexcept { return bounds_; }
  std::size_t run_count() const noexcept { return runs_.size(); }

  /// Calls `look(byte_range, const Value&)` in order.
  template <class Look>
  void visit(byte_range range, Look look) const {
    if (!clip(range)) return;
    if (runs_.size() == 1) return look(range, runs_.begin()->second);
    for (auto run = std::prev(runs_.upper_bound(range.begin)); range.begin < range.end;) {
      const Value& value = run->second;
      const std::size_t end = ++run == runs_.end() ? range.end : std::min(run->first, range.end);
      look(byte_range{range.begin, end}, value);
      range.begin = end;
    }
  }

  /// Calls `change(Value&)` for each run.
  template <class Change>
  void update(byte_range range, Change change) {
    if (!clip(range)) return;
    if (runs_.size() == 1 && range == bounds_) return change(runs_.begin()->second);
    const auto last = split_at(range.end);
    for (auto run = split_at(range.begin); run != last;) {
      change(run->second);
      run = merge_into_previous(run);
    }
    if (last != runs_.end()) merge_into_previous(last);
  }

 private:
  using iterator = typename std::map<std::size_t, Value>::iterator;

  bool clip(byte_range& range) const noexcept {
    range = {std::max(range.begin, bounds_.begin), std::min(range.end, bounds_.end)};
    return range.begin < range.end;
  }

  iterator split_at(std::size_t position) {
    if (position == bounds_.end) return runs_.end();
    const auto after = runs_.upper_bound(position);
    const auto around = std::prev(after);
    return around->first == position ? around : runs_.emplace_hint(after, position, around->second);
  }

  /// Returns the next run.
  iterator merge_into_previous(iterator run) {
    return run != runs_.begin() && std::prev(run)->second == run->second ? runs_.erase(run) : std::next(run);
  }

  byte_range bounds_;
  std::map<std::size_t, Value> runs_;  ///< By their first byte.
};

}  // namespace hc::detail
