#include "present/walk.hpp"

#include "base/text.hpp"
#include "present/address_filter.hpp"

#include <hc/exception.hpp>

#include <boost/sort/spreadsort/integer_sort.hpp>

#include <algorithm>
#include <bit>
#include <map>
#include <tuple>
#include <utility>

namespace hc::detail::present {
namespace {

constexpr const char* operation = "deep_copy";
constexpr std::uint32_t none = link::no_target;

/// From this many elements on, an array is compared with the others so that no element is described twice.
/// Shorter ones are only compared for equality, which is faster.
constexpr std::int64_t long_array = 32;

/// In linear time.
template <class Item>
void sort_by(long_vector<Item>& items, address Item::* key) {
  const auto is_before = [key](const Item& a, const Item& b) { return a.*key < b.*key; };
  if (std::ranges::is_sorted(items, is_before)) return;
  boost::sort::spreadsort::integer_sort(
      items.begin(), items.end(), [key](const Item& each, unsigned shift) { return each.*key >> shift; },
      is_before);
}

[[noreturn]] void refuse(address slot, const char* problem) {
  throw runtime_exception(
      text(operation, ": the pointer at ", static_cast<void*>(pointer_to(slot)), problem));
}

}  // namespace

class walk {
 public:
  /// Returns its number, or `none` if it is empty.
  std::uint32_t add(address first, std::int64_t count, const element_type& type, direction way) {
    const found_array next = {first, first + bytes_at(operation, first, count, type.bytes), &type,
                              static_cast<std::uint32_t>(arrays_.size()), way};
    if (next.end == first) return none;
    if (next.number == none) throw out_of_memory(text(operation, ": more than ", none, " arrays"));
    if (type.describe != nullptr && count >= long_array) {
      long_visits_.push_back(next.number);
    } else if (type.describe != nullptr) {
      __builtin_prefetch(pointer_to(first));
      if (const std::uint32_t known = starts_.add(first) ? none : find_equal(next); known != none)
        return known;
      visits_.push_back({next.number, none});
    }
    arrays_.push_back(next);
    return next.number;
  }

  /// Until they are merged, targets are the numbers of arrays.
  void add_link(address slot, std::uint32_t target) { links_.push_back({slot, load(slot), 0, target}); }

  void add_relative(address slot, address base_slot) {
    if (load(slot) == 0) return add_relative_link(slot, base_slot, none);
    // The base was nearly always reported just before.
    for (std::size_t back = 1; back <= std::min<std::size_t>(links_.size(), 4); ++back) {
      const link& base = links_[links_.size() - back];
      if (base.slot == base_slot)
        return add_relative_link(slot, base_slot + static_cast<address>(base.to_base), base.target);
    }
    relatives_.emplace_back(slot, base_slot);
  }

  mapping finish() {
    // Describing an array adds more, so each is copied out of its list first.
    for (std::size_t next = 0; next < visits_.size() || !long_visits_.empty();) {
      if (next < visits_.size()) {
        const found_array each = arrays_[visits_[next++].array];
        describe(each, each.begin, each.end);
      } else {
        const found_array each = arrays_[long_visits_.back()];
        long_visits_.pop_back();
        describe_new_parts(each);
      }
    }
    visits_ = long_vector<visit>();
    buckets_ = long_vector<std::uint32_t>();
    sort_links();
    if (!relatives_.empty()) link_relatives();

    mapping whole;
    const long_vector<std::uint32_t> use_of = merge_arrays(whole.uses);
    std::uint32_t parent = 0;
    for (link& each : links_) {
      while (parent < whole.uses.size() && whole.uses[parent].end <= each.slot) ++parent;
      if (parent == whole.uses.size() || each.slot < whole.uses[parent].begin)
        refuse(each.slot, " is not inside the data: give hc::shape's map the member itself, and not a copy");
      whole.uses[parent].way = either(whole.uses[parent].way, direction::in);
      each.parent = parent;
      if (each.target != none) each.target = use_of[each.target];
    }
    whole.links = std::move(links_);
    return whole;
  }

 private:
  struct found_array {
    address begin;
    address end;
    const element_type* type;
    std::uint32_t number;
    direction way;
  };

  /// A short array that has a shape. They are chained by a hash of their start.
  struct visit {
    std::uint32_t array;
    std::uint32_t next;
  };

  void describe(const found_array& whole, address begin, address end) {
    whole.type->describe(*this, pointer_to(begin), (end - begin) / whole.type->bytes, whole.way);
  }

  /// Describes the elements that no earlier long array of the same type and direction has covered.
  void describe_new_parts(const found_array& next) {
    std::map<address, address>& covered = described_[{next.type, next.way, next.begin % next.type->bytes}];
    address first = next.begin;
    address reached = next.begin;
    auto known = covered.upper_bound(first);
    if (known != covered.begin() && std::prev(known)->second >= first) --known;
    for (; known != covered.end() && known->first <= next.end; known = covered.erase(known)) {
      if (reached < known->first) describe(next, reached, known->first);
      first = std::min(first, known->first);
      reached = known->second;
    }
    if (reached < next.end) describe(next, reached, next.end);
    covered.emplace_hint(known, first, std::max(reached, next.end));
  }

  /// A base that is too far away to record is in another object, and does not change with this one.
  void add_relative_link(address slot, address base_slot, std::uint32_t target) {
    add_link(slot, target);
    const auto distance = static_cast<std::ptrdiff_t>(base_slot - slot);
    if (std::in_range<std::int32_t>(distance)) links_.back().to_base = static_cast<std::int32_t>(distance);
  }

  /// Neighbours in memory stay neighbours in the table, which keeps a long walk in the cache.
  std::uint32_t& bucket_of(address first) {
    const address scattered = (first >> 14) * 0x9E3779B97F4A7C15U >> 32;
    return buckets_[((first >> 4) + scattered) & (buckets_.size() - 1)];
  }

  /// Returns the number of an equal array, or else `none`. Lists and trees never ask, and so have no table.
  std::uint32_t find_equal(const found_array& next) {
    if (visits_.size() > buckets_.size()) {
      buckets_.assign(std::bit_ceil(visits_.size()) * 4, none);
      chained_ = 0;
    }
    for (; chained_ < visits_.size(); ++chained_)
      visits_[chained_].next = std::exchange(bucket_of(arrays_[visits_[chained_].array].begin), chained_);
    for (std::uint32_t k = bucket_of(next.begin); k != none; k = visits_[k].next) {
      const found_array& known = arrays_[visits_[k].array];
      if (std::tie(known.begin, known.end, known.type, known.way) ==
          std::tie(next.begin, next.end, next.type, next.way))
        return known.number;
    }
    return none;
  }

  /// A pointer that was reached twice keeps a target, if either time gave it one.
  void sort_links() {
    sort_by(links_, &link::slot);
    std::size_t kept = 0;
    for (const link& each : links_) {
      if (kept == 0 || links_[kept - 1].slot != each.slot) {
        links_[kept++] = each;
      } else {
        links_[kept - 1].target = std::min(links_[kept - 1].target, each.target);
      }
    }
    links_.resize(kept);
  }

  void link_relatives() {
    const std::size_t sorted = links_.size();
    for (const auto& [slot, base_slot] : relatives_) {
      const std::span bases = std::span(links_).first(sorted);
      const auto base = std::ranges::lower_bound(bases, base_slot, {}, &link::slot);
      if (base == bases.end() || base->slot != base_slot)
        refuse(slot, " is relative to one that is not reported as an array or an object");
      add_relative_link(slot, base_slot + static_cast<address>(base->to_base), base->target);
    }
    sort_links();
  }

  /// Returns the position of each array's use.
  long_vector<std::uint32_t> merge_arrays(long_vector<use>& uses) {
    sort_by(arrays_, &found_array::begin);
    long_vector<std::uint32_t> use_of(arrays_.size());
    uses.reserve(arrays_.size());
    for (const found_array& each : arrays_) {
      if (uses.empty() || uses.back().end <= each.begin) uses.push_back({each.begin, each.end});
      use& merged = uses.back();
      merged.end = std::max(merged.end, each.end);
      merged.alignment = std::max(merged.alignment, static_cast<std::uint16_t>(each.type->alignment));
      merged.way = either(merged.way, each.way);
      use_of[each.number] = static_cast<std::uint32_t>(uses.size() - 1);
    }
    return use_of;
  }

  long_vector<found_array> arrays_;
  long_vector<link> links_;
  std::vector<std::pair<address, address>> relatives_;  ///< A slot, and that of its base.
  long_vector<visit> visits_;
  std::vector<std::uint32_t> long_visits_;  ///< The long arrays that have yet to be described.
  /// The end of each described range by its start, for each type, direction and offset of the elements.
  std::map<std::tuple<const element_type*, direction, address>, std::map<address, address>> described_;
  address_filter starts_;
  long_vector<std::uint32_t> buckets_;
  std::uint32_t chained_ = 0;  ///< The visits that the buckets hold.
};

void add_array(walk& found, const void* slot, std::int64_t count, const element_type& type, direction way) {
  found.add_link(address_of(slot), found.add(load(address_of(slot)), count, type, way));
}

void add_relative(walk& found, const void* slot, const void* base_slot) {
  found.add_relative(address_of(slot), address_of(base_slot));
}

void add_omitted(walk& found, const void* slot) { found.add_link(address_of(slot), none); }

mapping map_deep(const void* first, std::int64_t count, const element_type& type, direction way) {
  walk found;
  found.add(address_of(first), count, type, way);
  return found.finish();
}

}  // namespace hc::detail::present
