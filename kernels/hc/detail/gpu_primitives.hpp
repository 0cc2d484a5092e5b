// The primitives on a GPU. cpu_primitives.hpp has their contracts.
#pragma once

#include <hc/atomic_functions.hpp>
#include <hc/detail/abi/routine.hpp>
#include <hc/detail/algorithm_errors.hpp>
#include <hc/detail/gpu_iterators.hpp>
#include <hc/detail/gpu_library.hpp>
#include <hc/detail/gpu_reduce.hpp>
#include <hc/detail/gpu_scan.hpp>
#include <hc/detail/kernel/gpu_entry.hpp>
#include <hc/detail/known_operations.hpp>
#include <hc/detail/merge_path.hpp>
#include <hc/detail/nan_order.hpp>
#include <hc/detail/packing.hpp>
#include <hc/detail/steps.hpp>

#include <algorithm>
#include <cmath>
#include <functional>

namespace hc::detail {

template <class Action>
struct action_body {
  static constexpr int guarded_dimensions = 1;
  Action action;

  HC_FN void operator()(const launch_shape& /*shape*/, const work_item& item) const {
    action[item.global[0]];
  }
};

struct take_smaller {
  HC_FN int64_t operator()(int64_t a, int64_t b) const { return smaller(a, b); }
};

namespace step {

struct position_if {
  HC_FN static int64_t at(int64_t i, auto& flags, int64_t otherwise) { return flags[i] ? i : otherwise; }
};

struct count_in_bin {
  HC_FN static void at(int64_t i, auto& bins, unsigned long long* counts) {
    if (const int bin = bins[i]; bin >= 0) atomic_fetch_inc(counts + bin);
  }
};

/// rocPRIM takes one type for the begins and the ends of segments.
struct either_bound {
  HC_FN static int64_t at(int64_t i, auto& begins, auto& ends, bool is_end) {
    return is_end ? detail::larger(begins[i], ends[i]) : begins[i];
  }
};

/// How many offsets are not past the position.
struct segment_number {
  HC_FN static std::uint32_t at(int64_t i, auto& offsets, int64_t bounds) {
    return static_cast<std::uint32_t>(
        detail::first_where(0, bounds, [&](int64_t s) { return static_cast<int64_t>(offsets[s]) > i; }));
  }
};

/// Leaves the keys before the first segment and after the last one as they were.
struct copy_if_in_segment {
  HC_FN static void at(int64_t i, auto& to, auto& from, const std::uint32_t* segments, int64_t bounds) {
    if (segments[i] != 0 && segments[i] != bounds) to[i] = from[i];
  }
};

/// A radix sort leaves the NaNs of one sign at each end.
struct leading_nans {
  HC_FN static int64_t at(int64_t /*i*/, auto& keys, int64_t count) {
    const auto is_negative = [&](int64_t i) { return std::signbit(keys[i]); };
    return detail::first_where(
        0, count, [&](int64_t i) { return !detail::is_nan(keys[i]) || is_negative(i) != is_negative(0); });
  }
};

/// Copies with the first `*shift` elements last. If there are none, it may leave the copy out.
struct copy_rotated {
  HC_FN static void at(int64_t i, auto& to, auto& from, int64_t count, const int64_t* shift,
                       bool is_optional) {
    if (*shift != 0 || !is_optional) to[i] = from[i < count - *shift ? i + *shift : i + *shift - count];
  }
};

struct copy_if_rotated {
  HC_FN static void at(int64_t i, auto& to, auto& from, const int64_t* shift) {
    if (*shift != 0) to[i] = from[i];
  }
};

}  // namespace step

inline namespace HC_DETAIL_TARGET {

/// Every call only queues its work. An algorithm is run twice: once without scratch memory, to measure that.
class gpu_primitives {
 public:
  gpu_primitives(gpu_lane& lane, bool is_deterministic) : lane_(lane), is_deterministic_(is_deterministic) {}

  packed_copies copies_to_unpack;

  std::size_t scratch_bytes() const { return used_; }
  static int64_t tile_size() { return 16; }

  template <class T>
  T* temporary(int64_t count) {
    constexpr std::size_t alignment = 256;
    constexpr auto most = static_cast<int64_t>(PTRDIFF_MAX / 16 / sizeof(T));
    if (count > most) throw_beyond_library("temporary", count, most);
    const std::size_t offset = used_;
    used_ += (static_cast<std::size_t>(count) * sizeof(T) / alignment + 1) * alignment;
    return is_dry_run() ? nullptr : reinterpret_cast<T*>(lane_.scratch + offset);
  }

  template <class Source>
  auto* stash(int64_t count, const Source& source) {
    auto* const copy = temporary<element_in<Source>>(count);
    for_each(count, detail::with<step::assign>(copy, source));
    return copy;
  }

  /// The result itself lies in host memory.
  template <class T>
  const T* nearby(const T* in_result) {
    return stash(1, in_result);
  }

  template <class Element>
  void pack(int64_t count, const packing<Element>& copy) {
    for_each(count, copy);
  }

  template <class Action>
  void for_each(int64_t count, const Action& action) {
    launch(action_body<Action>{action}, count, static_cast<int>(smaller(count, usual_group_size)));
  }

  /// Each way of reducing has a fixed order, and loads each element once.
  template <class Source, class T, class Operation>
  void reduce(int64_t count, const Source& source, const T& initial, const Operation& operation, T* result) {
    if (count == 0) return store(result, initial);
    const auto elements = detail::elements_as<T>(source);  // NOLINT(readability-qualified-auto)
    // A group's sums must fit its memory.
    if constexpr (is_domain_terms<Source> ? sizeof(T) <= 128
                                          : gpu_library::reduce_repeats_its_source &&
                                                !std::is_pointer_v<decltype(elements)> && sizeof(T) <= 64) {
      reduce_in_two_passes(count, elements, initial, typed_function<T, T, Operation>{operation}, result);
    } else {
      call("reduce", count, gpu_library::scans_in_64_bits, [&](const gpu_library& library) {
        return library.reduce(detail::iterator_over(elements), result, count, initial, typed<T>(operation));
      });
    }
  }

  template <class Flags>
  void find(int64_t count, const Flags& flags, int64_t* result) {
    reduce(count, detail::with<step::position_if>(flags, count), count, take_smaller(), result);
  }

  template <scan_kind Kind, class T, class Source, class Sink, class Initial, class Operation>
  void scan(int64_t count, const Source& source, const Sink& sink, const Initial& initial,
            const Operation& operation) {
    if (count == 0) return;
    if constexpr (Kind == scan_kind::inclusive && !std::same_as<Initial, no_initial>) {
      scan<Kind, T>(count, detail::with<step::after_initial<T>>(source, initial, operation), sink,
                    no_initial(), operation);
    } else if constexpr (is_addition<Operation, T> && std::integral<T>) {
      library_scan<Kind, T>(count, detail::elements_as<T>(source), sink, initial, typed<T>(operation));
    } else {
      const auto sums = detail::with<step::as_partial_sum<T>>(detail::elements_as<T>(source));
      const auto values = detail::with<step::from_partial_sum>(sink);
      const join_neighbours<T, Operation> join = {operation};
      partial_sum<T> start = {};  // NOLINT(misc-const-correctness)
      if constexpr (Kind == scan_kind::exclusive) start = {initial, -1, 0};
      if (is_deterministic_) return fixed_order_scan(Kind, count, sums, values, start, join);
      if constexpr (is_addition<Operation, T>) {
        library_scan<Kind, T>(count, detail::elements_as<T>(source), sink, initial, typed<T>(operation));
      } else {
        library_scan<Kind, partial_sum<T>>(count, sums, values, start, join);
      }
    }
  }

  template <class Source, class Flags, class Sink>
  void select(int64_t count, const Source& source, const Flags& flags, const Sink& sink, int64_t* result) {
    if (count == 0) return store(result, int64_t{0});
    call("select", count, gpu_library::scans_in_64_bits, [&](const gpu_library& library) {
      return library.select(detail::iterator_over(source), detail::iterator_over(flags),
                            detail::iterator_into<element_in<Source>>(sink), result, count);
    });
  }

  /// Always stable, and so deterministic, except that one radix sort puts -0.0 before 0.0, and that
  /// all order the NaNs among themselves by their bits.
  template <class Key, class Less>
  void sort(int64_t count, Key* keys, const Less& less, [[maybe_unused]] bool is_stable) {
    if (count <= 1) return;
    if constexpr (sorts_by_bits<Key, Less>) {
      if (is_stable_by_bits<Key> || !is_stable) {
        Key* sorted = never_null(keys);
        Key* const spare = never_null(temporary<Key>(count));
        call("sort", count, false, [&](const gpu_library& library) {
          return library.radix_sort<descending<Less, Key>>(sorted, spare, count);
        });
        return copy_back(count, keys, sorted, spare, count_leading_nans(count, sorted));
      }
    }
    if constexpr (!sorts_by_bits<Key, Less> || !is_stable_by_bits<Key>) {
      call("sort", count, false, [&](const gpu_library& library) {
        return library.merge_sort(keys, count, typed_order<Key>(less));
      });
    }
  }

  template <class Key, class Value, class Less>
  void sort_pairs(int64_t count, Key* keys, Value* values, [[maybe_unused]] const Less& less) {
    if (count <= 1) return;
    if constexpr (sorts_by_bits<Key, Less> && is_stable_by_bits<Key>) {
      Key* sorted_keys = never_null(keys);
      Value* sorted_values = never_null(values);
      Key* const spare_keys = never_null(temporary<Key>(count));
      auto* const spare_values = never_null(temporary<Value>(count));
      call("sort", count, false, [&](const gpu_library& library) {
        return library.radix_sort<descending<Less, Key>>(sorted_keys, spare_keys, sorted_values, spare_values,
                                                         count);
      });
      const auto nans = count_leading_nans(count, sorted_keys);
      copy_back(count, keys, sorted_keys, spare_keys, nans);
      copy_back(count, values, sorted_values, spare_values, nans);
    } else {
      call("sort", count, false, [&](const gpu_library& library) {
        return library.merge_sort(keys, values, count, typed_order<Key>(less));
      });
    }
  }

  template <class Key, class Less>
  void select_nth(int64_t count, Key* keys, int64_t /*nth*/, const Less& less, bool /*sorts_front*/) {
    sort(count, keys, less, false);
  }

  /// Sorts all keys, and then stably by their segments, which takes as long for any lengths of the segments.
  template <class Key, class Offsets, class Less>
  void segmented_sort(int64_t count, Key* keys, int64_t bounds, const Offsets& offsets,
                      const int64_t* /*first_bad*/, const Less& less) {
    if (bounds < 2) return;
    if (bounds > UINT32_MAX) throw_beyond_library("segmented sort", bounds, UINT32_MAX);
    std::uint32_t* const segments = stash(count, detail::with<step::segment_number>(offsets, bounds));
    Key* const sorted = stash(count, keys);
    sort_pairs(count, sorted, segments, less);
    sort_pairs(count, segments, sorted, std::less<>());
    for_each(count, detail::with<step::copy_if_in_segment>(keys, sorted, segments, bounds));
  }

  template <class Source, class Begins, class Ends, class Sink, class T, class Operation>
  void segmented_reduce(int64_t count, const Source& source, int64_t segments, const Begins& begins,
                        const Ends& ends, const Sink& sink, const T& initial, const Operation& operation) {
    const auto bounds = [&](bool is_end) {
      return detail::iterator_over(detail::with<step::either_bound>(begins, ends, is_end));
    };
    // rocPRIM launches a group for each segment, and AMD's grids end at 2^32 items.
    constexpr int64_t batch = int64_t{1} << 22;
    for (int64_t first = 0; first < segments; first += batch) {
      const int64_t skipped = is_dry_run() ? 0 : first;
      call("segmented reduction", count, false, [&](const gpu_library& library) {
        return library.segmented_reduce(detail::iterator_over(detail::elements_as<T>(source)),
                                        detail::iterator_into<T>(sink) + skipped,
                                        smaller(batch, segments - first), bounds(false) + first,
                                        bounds(true) + first, initial, typed<T>(operation));
      });
    }
  }

  template <class Source, class Sink>
  void histogram(int64_t count, const Source& source, int bins, const Sink& sink) {
    if (count == 0 || bins == 0)
      return for_each(bins, detail::with<step::assign>(sink, with<step::constant>(0)));
    auto* const counts = temporary<unsigned long long>(bins);
    // CUB keeps a copy of the bins for each group, and with this many the items seldom meet anyway.
    if (bins > 4096) {
      for_each(bins, with<step::assign>(counts, with<step::constant>(0ULL)));
      for_each(count, detail::with<step::count_in_bin>(source, counts));
    } else {
      call("histogram", count, false, [&](const gpu_library& library) {
        return library.histogram(detail::iterator_over(source), count, counts, bins);
      });
    }
    for_each(bins, detail::with<step::assign>(sink, counts));
  }

 private:
  template <class Key>
  static constexpr bool is_stable_by_bits =
      std::integral<Key> || gpu_library::radix_sort_keeps_zeros_in_order;

  template <class T, class Operation>
  static auto typed([[maybe_unused]] const Operation& operation) {
    if constexpr (is_addition<Operation, T>) {
      return gpu_library::plus<T>();
    } else {
      return typed_function<T, T, Operation>{operation};
    }
  }

  template <class Key, class Less>
  static auto typed_order(const Less& less) {
    return typed_function<bool, Key, decltype(detail::with_nans_last<Key>(less))>{
        detail::with_nans_last<Key>(less)};
  }

  bool is_dry_run() const { return lane_.scratch == nullptr; }

  /// Given a null buffer, rocPRIM would measure room for one of its own.
  template <class T>
  T* never_null(T* buffer) {
    return is_dry_run() ? reinterpret_cast<T*>(&used_) : buffer;
  }

  template <class Body>
  void launch(Body body, int64_t items, int group) {
    if (!is_dry_run() && items != 0)
      lane_.launch(detail::gpu_handle<Body, usual_group_size>(), &body,
                   {.grid = {items, 1, 1}, .group = {group, 1, 1}});
  }

  template <class Call>
  void call(const char* primitive, int64_t count, bool takes_64_bits, const Call& make) {
    if (!takes_64_bits && count > gpu_library::most_items)
      throw_beyond_library(primitive, count, gpu_library::most_items);
    std::size_t bytes = 0;
    lane_.check(make(gpu_library(nullptr, bytes, lane_.stream)), primitive);
    auto* const scratch = temporary<std::byte>(static_cast<int64_t>(bytes));
    if (!is_dry_run()) lane_.check(make(gpu_library(scratch, bytes, lane_.stream)), primitive);
  }

  template <class T>
  void store(T* place, const T& value) {
    for_each(1, detail::with<step::assign>(place, detail::with<step::constant>(value)));
  }

  /// Gives the address of their number, or `nullptr` for integers.
  template <class Key>
  auto count_leading_nans([[maybe_unused]] int64_t count, [[maybe_unused]] Key* sorted) {
    if constexpr (may_be_nan<Key>) {
      return stash(1, detail::with<step::leading_nans>(sorted, count));
    } else {
      return nullptr;
    }
  }

  /// `sorted` is either `home` or `spare`.
  template <class T>
  void copy_back(int64_t count, T* home, T* sorted, T* /*spare*/, std::nullptr_t /*leading_nans*/) {
    if (sorted != home) for_each(count, detail::with<step::assign>(home, sorted));
  }

  template <class T>
  void copy_back(int64_t count, T* home, T* sorted, T* spare, const int64_t* leading_nans) {
    if (sorted == home) for_each(count, detail::with<step::copy_if_rotated>(spare, home, leading_nans));
    for_each(count, detail::with<step::copy_rotated>(home, spare, count, leading_nans, sorted == home));
  }

  template <class Source, class T, class Operation>
  void reduce_in_two_passes(int64_t count, const Source& source, const T& initial, const Operation& operation,
                            T* result) {
    const auto group_for = [](int64_t elements) {
      return static_cast<int>(smaller(elements, usual_group_size));
    };
    const int64_t groups = std::clamp<int64_t>(count / usual_group_size, 1, most_reducing_groups);
    T* const sums = groups == 1 ? result : temporary<T>(groups);
    const int64_t threads = groups * group_for(count);
    launch(
        reduce_by_groups<T, Source, Operation>{
            {source, count, threads}, operation, sums, initial, groups == 1},
        threads, group_for(count));
    if (groups == 1) return;
    launch(
        reduce_by_groups<T, const T*, Operation>{
            {sums, groups, group_for(groups)}, operation, result, initial, true},
        group_for(groups), group_for(groups));
  }

  template <scan_kind Kind, class T, class Source, class Sink, class Initial, class Operation>
  void library_scan(int64_t count, const Source& source, const Sink& sink,
                    [[maybe_unused]] const Initial& initial, const Operation& operation) {
    call("scan", count, gpu_library::scans_in_64_bits, [&](const gpu_library& library) {
      if constexpr (Kind == scan_kind::inclusive) {
        return library.inclusive_scan(detail::iterator_over(source), detail::iterator_into<T>(sink), count,
                                      operation);
      } else {
        return library.exclusive_scan(detail::iterator_over(source), detail::iterator_into<T>(sink), count,
                                      initial, operation);
      }
    });
  }

  /// Sums the tiles, scans those sums in the same way, and scans each tile from there.
  template <class Sum, class Source, class Sink, class Join>
  // NOLINTNEXTLINE(misc-no-recursion): at most six deep.
  void fixed_order_scan(scan_kind kind, int64_t count, const Source& source, const Sink& sink,
                        const Sum& initial, const Join& join) {
    const int64_t tiles = pieces_of(count, scan_tile_size);
    Sum* totals = nullptr;
    if (tiles > 1) {
      totals = temporary<Sum>(tiles);
      launch(sum_tiles<Sum, Source, Join>{{source, join, count}, totals}, tiles * scan_group_size,
             scan_group_size);
      fixed_order_scan(scan_kind::exclusive, tiles, totals, totals, initial, join);
    }
    launch(scan_tiles<Sum, Source, Sink, Join>{{source, join, count}, sink, kind, totals, initial},
           tiles * scan_group_size, scan_group_size);
  }

  gpu_lane& lane_;
  bool is_deterministic_;
  std::size_t used_ = 0;
};

}  // namespace HC_DETAIL_TARGET
}  // namespace hc::detail
