// Knows which earlier accesses of a group's items are ordered before the running item's next one.
#pragma once

#include <hc/detail/abi/grid.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace hc::detail::checked {

/// Counts the events of a launch. Zero is before all of them.
using logical_time = std::uint64_t;

/// A barrier orders all items, and a wavefront's barrier orders its lanes. Any atomic write is taken to
/// release to any later atomic read, whatever their orders and addresses. That can hide a race, but never
/// invents one.
class item_order {
 public:
  item_order(int items, int wavefront_size)
      : wavefront_size_(wavefront_size), items_(items), wavefronts_((items - 1) / wavefront_size + 1) {}

  logical_time now() const noexcept { return now_; }

  void group_begins() noexcept { group_began_ = barrier_opened_ = ++now_; }
  void barrier_opens() noexcept { barrier_opened_ = ++now_; }
  void lap_begins(bool follows_fence) noexcept {
    lap_began_ = ++now_;
    if (follows_fence) fence_passed_ = now_;
  }

  /// Whether an old kernel's fence has kept the lanes in step since the last barrier.
  bool is_in_lockstep() const noexcept { return fence_passed_ > barrier_opened_; }

  /// All the lanes arrived before this lap.
  void wavefront_barrier_passed(int item) noexcept {
    clocks& wavefront = wavefront_of(item);
    wavefront.met = lap_began_;
    items_[item].acquired = std::max(items_[item].acquired, wavefront.acquired);
  }

  void release(int item) noexcept {
    items_[item].released = ++now_;
    wavefront_of(item).released = wavefront_of(item).met;
  }

  void acquire(int item) noexcept { items_[item].acquired = wavefront_of(item).acquired = ++now_; }

  bool is_in_this_group(logical_time time) const noexcept { return time >= group_began_; }
  bool is_in_this_lap(logical_time time) const noexcept { return time >= lap_began_; }

  /// Whether what `other` did at that time is ordered before what `item` does now.
  bool precedes(int other, logical_time time, int item) const noexcept {
    if (time < barrier_opened_ || other == item) return true;
    const clocks& wavefront = wavefronts_[other / wavefront_size_];
    if (other / wavefront_size_ == item / wavefront_size_ && time < wavefront.met) return true;
    return time < std::max(items_[other].released, wavefront.released) && time < items_[item].acquired;
  }

  bool share_a_wavefront(int item, int other) const noexcept {
    return item / wavefront_size_ == other / wavefront_size_;
  }

 private:
  struct clocks {
    logical_time released = 0;  ///< The accesses before this time have been released.
    logical_time acquired = 0;  ///< The releases before this time have been acquired.
    logical_time met = 0;       ///< For a wavefront: when its barrier last opened.
  };

  clocks& wavefront_of(int item) noexcept { return wavefronts_[item / wavefront_size_]; }

  int wavefront_size_;
  std::vector<clocks> items_;
  std::vector<clocks> wavefronts_;
  logical_time now_ = 0;
  logical_time group_began_ = 0;
  logical_time barrier_opened_ = 0;
  logical_time lap_began_ = 0;
  logical_time fence_passed_ = 0;
};

}  // namespace hc::detail::checked
