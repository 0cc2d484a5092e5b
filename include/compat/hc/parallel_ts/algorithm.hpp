// The Parallelism TS's part of <experimental/algorithm>. Each algorithm has ended when it returns.
#pragma once

#include <hc/algorithm/elementwise.hpp>
#include <hc/algorithm/permute.hpp>
#include <hc/algorithm/reduce.hpp>
#include <hc/algorithm/search.hpp>
#include <hc/algorithm/select.hpp>
#include <hc/algorithm/sets.hpp>
#include <hc/algorithm/sort.hpp>
#include <hc/parallel_ts/dispatch.hpp>

#include <algorithm>
#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace hc::detail::ts {

/// Each of hc's threads has its own copy of a generator, so one that changes itself would repeat its values.
template <class Generator>
concept stateless_generator = std::is_empty_v<Generator> || std::invocable<const Generator&>;

}  // namespace hc::detail::ts

// Defines the overloads of a standard algorithm that take a policy.
#define HC_DETAIL_TS_OVERLOADS(name, parallel, ...)                                                 \
  template <hc::detail::ts::policy Policy, class... Arguments>                                      \
  auto name(Policy&& policy, Arguments&&... arguments)                                              \
      -> decltype(std::name(std::declval<Arguments>()...)) {                                        \
    return hc::detail::ts::run<decltype(std::name(std::declval<Arguments>()...)),                   \
                               hc::detail::ts::values_at<__VA_ARGS__>>(                             \
        policy, HC_DETAIL_TS_FUNCTION(std::name), parallel, std::forward<Arguments>(arguments)...); \
  }
#define HC_DETAIL_TS_LIST(...) __VA_ARGS__

// For an algorithm that hc has, and for one that it lacks. `values` lists, in parentheses, the positions of
// the arguments that are neither iterators nor functions: `(1, 2)` for the count and the value of `fill_n`.
#define HC_DETAIL_TS_PARALLEL(name, values) \
  HC_DETAIL_TS_OVERLOADS(name, HC_DETAIL_TS_FUNCTION(hc::name), HC_DETAIL_TS_LIST values)
#define HC_DETAIL_TS_SEQUENTIAL(name, values) \
  HC_DETAIL_TS_OVERLOADS(name, hc::detail::ts::no_parallel_form(), HC_DETAIL_TS_LIST values)

// NOLINTBEGIN(bugprone-std-namespace-modification): old programs look for these names there.
namespace std::experimental::parallel {
inline namespace v1 {

// The form with no policy has since become standard. A second definition would make calls ambiguous.
using std::for_each_n;

inline namespace HC_DETAIL_TARGET {

/// Calls the function for each element. Unlike `std::for_each`, it does not return the function.
template <hc::detail::ts::policy Policy, hc::detail::ts::iterator Input, std::copy_constructible Function>
void for_each(Policy&& policy, Input first, Input last, Function function) {
  hc::detail::ts::run<void, hc::detail::ts::values_at<>>(policy, HC_DETAIL_TS_FUNCTION(std::for_each),
                                                         HC_DETAIL_TS_FUNCTION(hc::for_each), first, last,
                                                         std::move(function));
}

/// Calls the function for `size` elements, and returns their end. A negative size counts as 0.
HC_DETAIL_TS_PARALLEL(for_each_n, (1))

/// As the standard's. It is sequential if the generator changes its own state.
template <hc::detail::ts::policy Policy, hc::detail::ts::iterator Output, std::move_constructible Generator>
void generate(Policy&& policy, Output first, Output last, Generator generator) {
  namespace ts = hc::detail::ts;
  ts::run<void, ts::values_at<>>(
      policy, HC_DETAIL_TS_FUNCTION(std::generate),
      ts::only_if<ts::stateless_generator<Generator>>(HC_DETAIL_TS_FUNCTION(hc::generate)), first, last,
      std::move(generator));
}

/// As `generate`, for `size` elements. It returns their end.
template <hc::detail::ts::policy Policy, hc::detail::ts::iterator Output, class Size,
          std::move_constructible Generator>
Output generate_n(Policy&& policy, Output first, Size size, Generator generator) {
  namespace ts = hc::detail::ts;
  return ts::run<Output, ts::values_at<1>>(
      policy, HC_DETAIL_TS_FUNCTION(std::generate_n),
      ts::only_if<ts::stateless_generator<Generator>>(HC_DETAIL_TS_FUNCTION(hc::generate_n)), first, size,
      std::move(generator));
}

/// @{ A policy, and then the arguments of the standard's algorithm, which changes or copies elements.
HC_DETAIL_TS_PARALLEL(copy, ())
HC_DETAIL_TS_PARALLEL(copy_n, (1))
HC_DETAIL_TS_PARALLEL(fill, (2))
HC_DETAIL_TS_PARALLEL(fill_n, (1, 2))
HC_DETAIL_TS_PARALLEL(move, ())
HC_DETAIL_TS_PARALLEL(replace, (2, 3))
HC_DETAIL_TS_PARALLEL(replace_copy, (3, 4))
HC_DETAIL_TS_PARALLEL(replace_copy_if, (4))
HC_DETAIL_TS_PARALLEL(replace_if, (3))
HC_DETAIL_TS_PARALLEL(reverse, ())
HC_DETAIL_TS_PARALLEL(reverse_copy, ())
HC_DETAIL_TS_PARALLEL(rotate, ())
HC_DETAIL_TS_PARALLEL(rotate_copy, ())
HC_DETAIL_TS_PARALLEL(swap_ranges, ())
HC_DETAIL_TS_PARALLEL(transform, ())
/// @}

/// @{ A policy, and then the arguments of the standard's algorithm, which counts, searches or compares.
HC_DETAIL_TS_PARALLEL(adjacent_find, ())
HC_DETAIL_TS_PARALLEL(all_of, ())
HC_DETAIL_TS_PARALLEL(any_of, ())
HC_DETAIL_TS_PARALLEL(count, (2))
HC_DETAIL_TS_PARALLEL(count_if, ())
HC_DETAIL_TS_PARALLEL(equal, ())
HC_DETAIL_TS_PARALLEL(find, (2))
HC_DETAIL_TS_PARALLEL(find_end, ())
HC_DETAIL_TS_PARALLEL(find_first_of, ())
HC_DETAIL_TS_PARALLEL(find_if, ())
HC_DETAIL_TS_PARALLEL(find_if_not, ())
HC_DETAIL_TS_PARALLEL(is_partitioned, ())
HC_DETAIL_TS_PARALLEL(is_sorted, ())
HC_DETAIL_TS_PARALLEL(is_sorted_until, ())
HC_DETAIL_TS_PARALLEL(lexicographical_compare, ())
HC_DETAIL_TS_PARALLEL(max_element, ())
HC_DETAIL_TS_PARALLEL(min_element, ())
HC_DETAIL_TS_PARALLEL(minmax_element, ())
HC_DETAIL_TS_PARALLEL(mismatch, ())
HC_DETAIL_TS_PARALLEL(none_of, ())
HC_DETAIL_TS_PARALLEL(search, ())
HC_DETAIL_TS_PARALLEL(search_n, (2, 3))
/// @}

/// @{ A policy, and then the arguments of the standard's algorithm, which selects elements.
HC_DETAIL_TS_PARALLEL(copy_if, ())
HC_DETAIL_TS_PARALLEL(partition, ())
HC_DETAIL_TS_PARALLEL(partition_copy, ())
HC_DETAIL_TS_PARALLEL(remove, (2))
HC_DETAIL_TS_PARALLEL(remove_copy, (3))
HC_DETAIL_TS_PARALLEL(remove_copy_if, ())
HC_DETAIL_TS_PARALLEL(remove_if, ())
HC_DETAIL_TS_PARALLEL(stable_partition, ())
HC_DETAIL_TS_PARALLEL(unique, ())
HC_DETAIL_TS_PARALLEL(unique_copy, ())
/// @}

/// @{ A policy, and then the arguments of the standard's algorithm, which sorts or takes sorted ranges.
HC_DETAIL_TS_PARALLEL(includes, ())
HC_DETAIL_TS_PARALLEL(inplace_merge, ())
HC_DETAIL_TS_PARALLEL(merge, ())
HC_DETAIL_TS_PARALLEL(nth_element, ())
HC_DETAIL_TS_PARALLEL(partial_sort, ())
HC_DETAIL_TS_PARALLEL(partial_sort_copy, ())
HC_DETAIL_TS_PARALLEL(set_difference, ())
HC_DETAIL_TS_PARALLEL(set_intersection, ())
HC_DETAIL_TS_PARALLEL(set_symmetric_difference, ())
HC_DETAIL_TS_PARALLEL(set_union, ())
HC_DETAIL_TS_PARALLEL(sort, ())
HC_DETAIL_TS_PARALLEL(stable_sort, ())
/// @}

/// @{ A policy, and then the arguments of the standard's algorithm. These are always sequential.
HC_DETAIL_TS_SEQUENTIAL(is_heap, ())
HC_DETAIL_TS_SEQUENTIAL(is_heap_until, ())
HC_DETAIL_TS_SEQUENTIAL(uninitialized_copy, ())
HC_DETAIL_TS_SEQUENTIAL(uninitialized_copy_n, (1))
HC_DETAIL_TS_SEQUENTIAL(uninitialized_fill, (2))
HC_DETAIL_TS_SEQUENTIAL(uninitialized_fill_n, (1, 2))
/// @}

}  // namespace HC_DETAIL_TARGET
}  // namespace v1
}  // namespace std::experimental::parallel
// NOLINTEND(bugprone-std-namespace-modification)
