// A value for every point of an index space, stored by boxes.
#pragma once

#include "coherence/index_space.hpp"

#include <boost/container/map.hpp>

#include <algorithm>
#include <concepts>
#include <iterator>
#include <utility>

namespace hc::detail {

/// A map is one value, or it is cut along its first dimension into slices that are maps of the other
/// dimensions. Neighbours that become equal are merged, so its size depends on the number of distinct boxes
/// and not on their extents. It starts with `Value{}` everywhere.
template <std::regular Value>
class box_map {
 public:
  bool is_uniform() const noexcept { return slices_.empty(); }

  /// Whether every point has that value, including the points that belong to no byte.
  bool is_all(const Value& value) const noexcept { return is_uniform() && value_ == value; }

  /// Calls `test` for the boxes of the region that have one value each, until it returns true.
  template <std::predicate<const byte_box&, const Value&> Test>
  bool any_of(const region& where, Test test) const {
    for (const byte_box& each : where.boxes) {
      if (is_uniform() ? test(each, value_) : any_of(each, 0, test)) return true;
    }
    return false;
  }

  template <std::invocable<const byte_box&, const Value&> Look>
  void visit(const region& where, Look look) const {
    any_of(where, [&](const byte_box& part, const Value& value) {
      look(part, value);
      return false;
    });
  }

  bool contains(const region& where, const Value& wanted) const {
    if (is_uniform()) return value_ == wanted && !where.is_empty();
    return any_of(where, [&](const byte_box& /*part*/, const Value& value) { return value == wanted; });
  }

  /// The part of the region that has that value.
  region select(const region& where, const Value& wanted) const {
    if (!any_of(where, [&](const byte_box& /*part*/, const Value& value) { return value != wanted; }))
      return where;
    region chosen = {where.space};
    visit(where, [&](const byte_box& part, const Value& value) {
      if (value == wanted) chosen.boxes.push_back(part);
    });
    return chosen;
  }

  /// Applying `change` twice must be the same as applying it once, because the boxes may overlap.
  template <std::invocable<Value&> Change>
  void update(const region& where, Change change) {
    // That includes the points that belong to no byte, so that the map can become uniform again.
    if (where.is_whole && is_uniform()) return change(value_);
    if (where.is_whole) return update(*where.space, where.space->bounds(), 0, change);
    for (const byte_box& each : where.boxes) update(*where.space, each, 0, change);
  }

  void assign(const region& where, const Value& value) {
    update(where, [&](Value& old) {
      if (old != value) old = value;
    });
  }

  /// Neighbours that are filled from the front differ at the back, so that is compared early.
  bool operator==(const box_map& other) const {
    return value_ == other.value_ && slices_.size() == other.slices_.size() &&
           (is_uniform() || (slices_.rbegin()->second.value_ == other.slices_.rbegin()->second.value_ &&
                             slices_ == other.slices_));
  }

 private:
  using slice_map = boost::container::map<std::size_t, box_map>;

  template <class Test>
  bool any_of(const byte_box& part, std::size_t d, Test& test) const {
    if (is_uniform()) return test(part, value_);
    byte_box narrowed = part;
    for (auto slice = std::prev(slices_.upper_bound(part[d].begin)); narrowed[d].begin < part[d].end;) {
      const box_map& inner = slice->second;
      narrowed[d].end = ++slice == slices_.end() ? part[d].end : std::min(slice->first, part[d].end);
      if (inner.any_of(narrowed, d + 1, test)) return true;
      narrowed[d].begin = narrowed[d].end;
    }
    return false;
  }

  template <class Change>
  void update(const index_space& space, const byte_box& part, std::size_t d, Change& change) {
    if (is_uniform()) {
      if (std::equal(part.data() + d, part.data() + space.rank(), space.bounds().data() + d))
        return change(value_);
      Value changed = value_;
      change(changed);
      if (changed == value_) return;
      box_map& all = slices_[0];
      all.value_ = std::exchange(value_, {});
    }
    const auto last = part[d].end == space.bounds()[d].end ? slices_.end() : split_at(part[d].end);
    for (auto slice = split_at(part[d].begin); slice != last; slice = merge_into_previous(slice))
      slice->second.update(space, part, d + 1, change);
    if (last != slices_.end()) merge_into_previous(last);
    if (slices_.size() == 1 && slices_.begin()->second.is_uniform()) {
      value_ = std::move(slices_.begin()->second.value_);
      slices_.clear();
    }
  }

  auto split_at(std::size_t position) {
    const auto after = slices_.upper_bound(position);
    const auto around = std::prev(after);
    return around->first == position ? around : slices_.emplace_hint(after, position, around->second);
  }

  /// Returns the next slice.
  auto merge_into_previous(auto slice) {
    const bool is_same = slice != slices_.begin() && std::prev(slice)->second == slice->second;
    return is_same ? slices_.erase(slice) : std::next(slice);
  }

  Value value_ = {};  ///< Only if there are no slices.
  slice_map slices_;  ///< By their first coordinate.
};

}  // namespace hc::detail
