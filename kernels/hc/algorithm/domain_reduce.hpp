// Reductions over the indices of an extent or an index_range.
#pragma once

#include <hc/algorithm/reduce.hpp>
#include <hc/detail/domain_terms.hpp>
#include <hc/index_range.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace hc {
namespace detail {

template <int N>
index_range<N> indices_of(const index_range<N>& domain) {
  return domain;
}

template <int N>
index_range<N> indices_of(const extent<N>& domain) {
  static_cast<void>(domain.size());  // It throws for a negative component.
  return index_range<N>(domain);
}

template <integer_like Count>
index_range<1> indices_of(Count count) {
  return detail::indices_of(extent<1>(count));
}

/// An `extent`, an `index_range` or a count.
template <class Domain>
concept reduction_domain = requires(const Domain& domain) { detail::indices_of(domain); };

template <class Function, class Domain>
concept function_over =
    function_of_position<Function, decltype(detail::indices_of(std::declval<const Domain&>()))::rank>;

template <class T, int N, class Function>
auto terms_over(const index_range<N>& indices, const Function& function) {
  domain_terms<T, N, Function> terms = {indices.lower(), indices.extent(),
                                        function};  // NOLINT(misc-const-correctness)
  if constexpr (std::is_pointer_v<Function>) {
    return detail::cpu_only(terms, "function pointers, unlike lambdas and functors,");
  } else {
    return terms;
  }
}

}  // namespace detail

inline namespace HC_DETAIL_TARGET {

/// @{ Combines `initial` and the function's value at each index of an `extent`, of an `index_range`, or below
/// a count. The function takes an `index<N>` or N integers. It is called once for each index, so it may also
/// write, as a kernel does. A `std::tuple` of operations reduces each member of a tuple of sums with its own.
template <detail::reduction_domain Domain, std::move_constructible T, std::copy_constructible Operation,
          detail::function_over<Domain> Function>
future<T> transform_reduce(const execution_policy& policy, const Domain& domain, T initial,
                           Operation operation, Function function) {
  detail::algorithm_call call(policy, "transform_reduce");
  const auto indices = detail::indices_of(domain);
  const std::int64_t count = call.length(indices.size());
  return detail::reduce_source(call, count, detail::terms_over<T>(indices, function), std::move(initial),
                               detail::operation_on<T>(operation));
}

template <detail::reduction_domain Domain, detail::output_iterator Output, std::move_constructible T,
          std::copy_constructible Operation, detail::function_over<Domain> Function>
completion_future transform_reduce_into(const execution_policy& policy, const Domain& domain, Output out,
                                        T initial, Operation operation, Function function) {
  detail::algorithm_call call(policy, "transform_reduce_into");
  const auto indices = detail::indices_of(domain);
  const std::int64_t count = call.length(indices.size());
  return detail::reduce_source_into(call, count, detail::terms_over<T>(indices, function), out,
                                    std::move(initial), detail::operation_on<T>(operation));
}
/// @}

}  // namespace HC_DETAIL_TARGET
}  // namespace hc
