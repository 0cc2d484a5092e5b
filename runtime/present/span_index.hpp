// An ordered index that takes a million items as cheaply as one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <span>
#include <utility>

namespace hc::detail::present {

using address = std::uintptr_t;

/// Holds items with disjoint ranges from `begin()` to `end()`. They stay in the sorted arrays that they came
/// in, and only runs of them are in the tree. An array lives while any of its items is in the index.
template <class Item>
class span_index {
 public:
  /// The first item that ends after `position`, or null. Ascending calls take constant time.
  Item* first_after(address position) {
    if (position >= std::exchange(cursor_position_, position)) {
      for (int step = 0; step < 4 && !cursor_.empty(); ++step, cursor_ = cursor_.subspan(1)) {
        if (cursor_.front().end() > position) return cursor_.data();
      }
    }
    cursor_ = {};
    auto holder = runs_.upper_bound(position);
    if (holder != runs_.begin() && std::prev(holder)->second.items.back().end() > position) --holder;
    if (holder == runs_.end()) return nullptr;
    cursor_ = from(holder->second.items, position);
    return cursor_.data();
  }

  /// The item that holds `position`, or null.
  Item* at(address position) {
    Item* const found = first_after(position);
    return found != nullptr && found->begin() <= position ? found : nullptr;
  }

  /// The items are ascending, and overlap none that is here.
  void insert(std::span<Item> items, const std::shared_ptr<void>& owner) {
    while (!items.empty()) {
      const auto next = split_at(items.front().begin());
      const std::size_t fitting = items.size() - (next == runs_.end() ? 0 : from(items, next->first).size());
      runs_.emplace_hint(next, items.front().begin(), run{items.first(fitting), owner});
      items = items.subspan(fitting);
    }
  }

  /// No item straddles either address.
  void erase(address begin, address end) {
    const auto last = split_at(end);
    runs_.erase(split_at(begin), last);
  }

 private:
  struct run {
    std::span<Item> items;
    std::shared_ptr<void> owner;
  };
  using tree = std::map<address, run>;

  /// Those that end after `position`.
  static std::span<Item> from(std::span<Item> items, address position) {
    return {std::ranges::partition_point(items, [=](const Item& each) { return each.end() <= position; }),
            items.end()};
  }

  /// Returns the first run at or after `position`.
  typename tree::iterator split_at(address position) {
    cursor_ = {};
    const auto next = runs_.lower_bound(position);
    if (next == runs_.begin()) return next;
    run& before = std::prev(next)->second;
    const std::span<Item> tail = from(before.items, position);
    if (tail.empty()) return next;
    const auto added = runs_.emplace_hint(next, tail.front().begin(), run{tail, before.owner});
    before.items = before.items.first(before.items.size() - tail.size());
    return added;
  }

  tree runs_;               ///< By the start of their first item.
  std::span<Item> cursor_;  ///< From the item found last to the end of its run.
  address cursor_position_ = 0;
};

}  // namespace hc::detail::present
