// Runs a call of the Parallelism TS as one of hc's algorithms, or as the standard's sequential one.
#pragma once

#include <hc/accelerator.hpp>
#include <hc/detail/abi/view_state.hpp>
#include <hc/execution.hpp>
#include <hc/parallel_ts/arguments.hpp>
#include <hc/parallel_ts/execution_policy.hpp>
#include <hc/parallel_ts/failures.hpp>
#include <hc/parallel_ts/user_function.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

/// An overloaded function as an object.
#define HC_DETAIL_TS_FUNCTION(name)                                                  \
  []<class... Given>(Given&&... given) -> decltype(name(std::declval<Given>()...)) { \
    return name(std::forward<Given>(given)...);                                      \
  }

namespace hc::detail::ts {

template <class T>
concept policy = std::experimental::parallel::is_execution_policy_v<std::decay_t<T>>;

/// Whether the policy is of that type, or holds one that is.
template <class Wanted, class Policy>
bool is_policy([[maybe_unused]] const Policy& given) {
  if constexpr (std::same_as<Policy, std::experimental::parallel::execution_policy>) {
    return given.template get<Wanted>() != nullptr;
  } else {
    return std::same_as<Policy, Wanted>;
  }
}

/// The positions, after the policy and from 0, of the arguments that are neither iterators nor functions.
template <std::size_t... Positions>
struct values_at {
  static constexpr bool has([[maybe_unused]] std::size_t position) {
    return ((position == Positions) || ...);
  }
};

/// Stands for hc's algorithm where there is none.
struct no_parallel_form {};

/// hc's algorithm only if the condition holds.
template <bool Condition, class Parallel>
auto only_if([[maybe_unused]] const Parallel& parallel) {
  if constexpr (Condition) {
    return parallel;
  } else {
    return no_parallel_form();
  }
}

/// The argument for either form of the algorithm. `First` is the call's first iterator.
template <bool IsValue, class First, class T>
decltype(auto) adapted(T&& argument, [[maybe_unused]] failures& thrown) {
  using type = std::decay_t<T>;
  if constexpr (IsValue || iterator<type> || is_standard_function<type>) {
    return std::forward<T>(argument);
  } else {
    return user_function<type, mutable_iterator<First>>{std::forward<T>(argument), &thrown};
  }
}

template <bool IsValue, class T>
decltype(auto) for_hc(T&& argument) {
  if constexpr (!IsValue && computed_iterator<std::decay_t<T>>) {
    return argument.as_transform_iterator();
  } else {
    return std::forward<T>(argument);
  }
}

inline namespace HC_DETAIL_TARGET {

/// The program's own code runs on `cpu`, where it reaches all that it captures by reference. So does any call
/// that the default accelerator cannot run.
inline execution_policy policy_for(place where) {
  if (where == place::any_accelerator) {
    const accelerator preferred;
    const bool runs_kernels = preferred.info().max_group_size > 0;
    if (preferred.info().is_gpu ? HC_DETAIL_GPU_CODE != 0 : runs_kernels) return {};
  }
  return execution_policy().on(accelerator("cpu"));
}

template <class Result, class Values, class First, std::size_t... Positions, class Policy, class Parallel,
          class... Arguments>
Result run_numbered(std::index_sequence<Positions...> /*positions*/, const Policy& given,
                    const auto& sequential, [[maybe_unused]] const Parallel& parallel,
                    Arguments&&... arguments) {
  using in_order = std::experimental::parallel::sequential_execution_policy;
  using vectorised = std::experimental::parallel::parallel_vector_execution_policy;
  constexpr place where = std::min({ts::place_of<std::decay_t<Arguments>, Values::has(Positions)>()...});
  // In a file that is compiled for a GPU, hc's algorithms compile their functions for it even to run on
  // `cpu`. That is an error for a function with no marker, and no trait can tell whether it has one.
  constexpr place least = HC_DETAIL_GPU_CODE ? place::any_accelerator : place::cpu;

  failures thrown;
  try {
    if constexpr (where >= least && !std::same_as<Policy, in_order> &&
                  std::invocable<const Parallel&, execution_policy, Arguments...>) {
      // A kernel cannot launch work, so a nested call is sequential.
      if (!ts::is_policy<in_order>(given) && !this_thread_views.in_kernel) {
        const auto done =
            parallel(ts::policy_for(where),
                     ts::for_hc<Values::has(Positions)>(ts::adapted<Values::has(Positions), First>(
                         std::forward<Arguments>(arguments), thrown))...);
        return static_cast<Result>(done.get());
      }
    }
    return static_cast<Result>(sequential(
        ts::adapted<Values::has(Positions), First>(std::forward<Arguments>(arguments), thrown)...));
  } catch (...) {
    thrown.report(ts::is_policy<vectorised>(given));
  }
}

/// Runs `parallel(hc_policy, arguments...)` and waits if the policy and the arguments allow it, and otherwise
/// runs `sequential(arguments...)`. `Values` is a `values_at`.
template <class Result, class Values, class First, class... Rest>
Result run(const policy auto& given, const auto& sequential, const auto& parallel, First&& first,
           Rest&&... rest) {
  return ts::run_numbered<Result, Values, std::decay_t<First>>(
      std::index_sequence_for<First, Rest...>(), given, sequential, parallel, std::forward<First>(first),
      std::forward<Rest>(rest)...);
}

}  // namespace HC_DETAIL_TARGET
}  // namespace hc::detail::ts
