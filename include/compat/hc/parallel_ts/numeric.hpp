// The Parallelism TS's part of <experimental/numeric>. Each algorithm has ended when it returns.
#pragma once

#include <hc/algorithm/elementwise.hpp>
#include <hc/algorithm/reduce.hpp>
#include <hc/algorithm/scan.hpp>
#include <hc/parallel_ts/dispatch.hpp>

#include <concepts>
#include <functional>
#include <iterator>
#include <numeric>
#include <type_traits>
#include <utility>

namespace hc::detail::ts {

template <class Function, class Input>
concept transforms = std::invocable<Function&, std::iter_reference_t<Input>>;

template <class Function, class... Inputs>
using term_of = std::remove_cvref_t<std::invoke_result_t<Function&, std::iter_reference_t<Inputs>...>>;

/// hc converts each term to the type of the sum before it adds it, which must not drop a fraction.
template <class Term, class Sum>
concept converts_to_sum =
    std::convertible_to<Term, Sum> && !(std::floating_point<Term> && std::integral<Sum>);

/// `std::transform_reduce` takes the terms out of order, and adds pairs of them in their own, narrower type.
inline constexpr auto transform_reduce_in_order = []<class T>(auto first, auto last, T initial,
                                                              auto operation, auto function) -> T {
  return std::accumulate(
      first, last, std::move(initial), [&]<class Sum, class Element>(Sum&& sum, Element&& element) -> T {
        return static_cast<T>(
            ts::call_leniently(operation, std::forward<Sum>(sum), function(std::forward<Element>(element))));
      });
};

}  // namespace hc::detail::ts

// NOLINTBEGIN(bugprone-std-namespace-modification): old programs look for these names there.
namespace std::experimental::parallel {
inline namespace v1 {

// These forms with no policy have since become standard. Second definitions would make calls ambiguous.
using std::exclusive_scan;
using std::inclusive_scan;
using std::reduce;

// The next three have the same parameter lists as C++17's. Their constraints make an unqualified call prefer
// them.

/// As C++17's, but the function that transforms the elements comes before the initial value.
template <class Input, class Function, class T, class Operation>
  requires hc::detail::ts::transforms<Function, Input>
T transform_reduce(Input first, Input last, Function function, T initial, Operation operation) {
  return hc::detail::ts::transform_reduce_in_order(first, last, std::move(initial), std::move(operation),
                                                   std::move(function));
}

/// As C++17's, but the function that transforms the elements comes before the initial value.
template <class Input, class Output, class Function, class T, class Operation>
  requires hc::detail::ts::transforms<Function, Input>
Output transform_exclusive_scan(Input first, Input last, Output out, Function function, T initial,
                                Operation operation) {
  return std::transform_exclusive_scan(first, last, out, std::move(initial), std::move(operation),
                                       std::move(function));
}

/// @{ As C++17's, but the function that transforms the elements comes before the operation.
template <class Input, class Output, class Function, class Operation>
  requires hc::detail::ts::transforms<Function, Input>
Output transform_inclusive_scan(Input first, Input last, Output out, Function function, Operation operation) {
  return std::transform_inclusive_scan(first, last, out, std::move(operation), std::move(function));
}

// A constraint breaks the tie only if the template's parameters are in the order of the library's.
#ifdef _LIBCPP_VERSION
template <class Input, class Output, class T, class Function, class Operation>
#else
template <class Input, class Output, class Function, class Operation, class T>
#endif
  requires hc::detail::ts::transforms<Function, Input>
Output transform_inclusive_scan(Input first, Input last, Output out, Function function, Operation operation,
                                T initial) {
  return std::transform_inclusive_scan(first, last, out, std::move(operation), std::move(function),
                                       std::move(initial));
}
/// @}

inline namespace HC_DETAIL_TARGET {

/// @{ The sum of the initial value and the elements, or of what the function makes of them. The operation is
/// associative and commutative.
template <hc::detail::ts::policy Policy, hc::detail::ts::iterator Input,
          std::move_constructible T = std::iter_value_t<Input>, class Operation = std::plus<>>
T reduce(Policy&& policy, Input first, Input last, T initial = {}, Operation operation = {}) {
  namespace ts = hc::detail::ts;
  const auto in_order = []<class... Given>(Given&&... given) {
    return ts::transform_reduce_in_order(std::forward<Given>(given)..., std::identity());
  };
  return ts::run<T, ts::values_at<2>>(
      policy, in_order,
      ts::only_if<ts::converts_to_sum<std::iter_value_t<Input>, T>>(HC_DETAIL_TS_FUNCTION(hc::reduce)), first,
      last, std::move(initial), std::move(operation));
}

template <hc::detail::ts::policy Policy, hc::detail::ts::iterator Input,
          hc::detail::ts::transforms<Input> Function, std::move_constructible T, class Operation>
T transform_reduce(Policy&& policy, Input first, Input last, Function function, T initial,
                   Operation operation) {
  namespace ts = hc::detail::ts;
  return ts::run<T, ts::values_at<2>>(policy, ts::transform_reduce_in_order,
                                      ts::only_if<ts::converts_to_sum<ts::term_of<Function, Input>, T>>(
                                          HC_DETAIL_TS_FUNCTION(hc::transform_reduce)),
                                      first, last, std::move(initial), std::move(operation),
                                      std::move(function));
}
/// @}

/// As the standard's. Its operation need not be associative, so only a sum of numbers with `std::plus` is
/// parallel.
template <hc::detail::ts::policy Policy, hc::detail::ts::iterator Input, hc::detail::ts::iterator Input2,
          std::move_constructible T, class Operation = std::plus<>, class Function = std::multiplies<>>
T inner_product(Policy&& policy, Input first, Input last, Input2 first2, T initial, Operation operation = {},
                Function function = {}) {
  namespace ts = hc::detail::ts;
  constexpr bool may_regroup =
      ts::number<T> && ts::converts_to_sum<ts::term_of<Function, Input, Input2>, T> &&
      (std::same_as<Operation, std::plus<>> || std::same_as<Operation, std::plus<T>>);
  return ts::run<T, ts::values_at<3>>(policy, HC_DETAIL_TS_FUNCTION(std::inner_product),
                                      ts::only_if<may_regroup>(HC_DETAIL_TS_FUNCTION(hc::transform_reduce)),
                                      first, last, first2, std::move(initial), std::move(operation),
                                      std::move(function));
}

/// As the standard's.
template <hc::detail::ts::policy Policy, hc::detail::ts::iterator Input, hc::detail::ts::iterator Output,
          class Operation = std::minus<>>
Output adjacent_difference(Policy&& policy, Input first, Input last, Output out, Operation operation = {}) {
  namespace ts = hc::detail::ts;
  return ts::run<Output, ts::values_at<>>(policy, HC_DETAIL_TS_FUNCTION(std::adjacent_difference),
                                          HC_DETAIL_TS_FUNCTION(hc::adjacent_difference), first, last, out,
                                          std::move(operation));
}

/// Writes, for each element, the sum of the initial value and the elements before it. The operation is
/// associative.
template <hc::detail::ts::policy Policy, hc::detail::ts::iterator Input, hc::detail::ts::iterator Output,
          std::move_constructible T, class Operation = std::plus<>>
Output exclusive_scan(Policy&& policy, Input first, Input last, Output out, T initial,
                      Operation operation = {}) {
  namespace ts = hc::detail::ts;
  return ts::run<Output, ts::values_at<3>>(policy, HC_DETAIL_TS_FUNCTION(std::exclusive_scan),
                                           ts::only_if<ts::converts_to_sum<std::iter_value_t<Input>, T>>(
                                               HC_DETAIL_TS_FUNCTION(hc::exclusive_scan)),
                                           first, last, out, std::move(initial), std::move(operation));
}

/// As `exclusive_scan`, but each sum includes its own element, and the initial value is optional.
template <hc::detail::ts::policy Policy, hc::detail::ts::iterator Input, hc::detail::ts::iterator Output,
          class Operation = std::plus<>, std::move_constructible... T>
  requires(sizeof...(T) <= 1)
Output inclusive_scan(Policy&& policy, Input first, Input last, Output out, Operation operation = {},
                      T... initial) {
  namespace ts = hc::detail::ts;
  return ts::run<Output, ts::values_at<4>>(
      policy, HC_DETAIL_TS_FUNCTION(std::inclusive_scan),
      ts::only_if<(ts::converts_to_sum<std::iter_value_t<Input>, T> && ...)>(
          HC_DETAIL_TS_FUNCTION(hc::inclusive_scan)),
      first, last, out, std::move(operation), std::move(initial)...);
}

/// As `exclusive_scan`, of what the function makes of the elements.
template <hc::detail::ts::policy Policy, hc::detail::ts::iterator Input, hc::detail::ts::iterator Output,
          hc::detail::ts::transforms<Input> Function, std::move_constructible T, class Operation>
Output transform_exclusive_scan(Policy&& policy, Input first, Input last, Output out, Function function,
                                T initial, Operation operation) {
  namespace ts = hc::detail::ts;
  return ts::run<Output, ts::values_at<3>>(policy, HC_DETAIL_TS_FUNCTION(std::transform_exclusive_scan),
                                           ts::only_if<ts::converts_to_sum<ts::term_of<Function, Input>, T>>(
                                               HC_DETAIL_TS_FUNCTION(hc::transform_exclusive_scan)),
                                           first, last, out, std::move(initial), std::move(operation),
                                           std::move(function));
}

/// As `inclusive_scan`, of what the function makes of the elements.
template <hc::detail::ts::policy Policy, hc::detail::ts::iterator Input, hc::detail::ts::iterator Output,
          hc::detail::ts::transforms<Input> Function, class Operation, std::move_constructible... T>
  requires(sizeof...(T) <= 1)
Output transform_inclusive_scan(Policy&& policy, Input first, Input last, Output out, Function function,
                                Operation operation, T... initial) {
  namespace ts = hc::detail::ts;
  return ts::run<Output, ts::values_at<5>>(
      policy, HC_DETAIL_TS_FUNCTION(std::transform_inclusive_scan),
      ts::only_if<(ts::converts_to_sum<ts::term_of<Function, Input>, T> && ...)>(
          HC_DETAIL_TS_FUNCTION(hc::transform_inclusive_scan)),
      first, last, out, std::move(operation), std::move(function), std::move(initial)...);
}

}  // namespace HC_DETAIL_TARGET
}  // namespace v1
}  // namespace std::experimental::parallel
// NOLINTEND(bugprone-std-namespace-modification)
