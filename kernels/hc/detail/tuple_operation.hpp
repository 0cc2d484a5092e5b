// Turns a tuple of operations into one operation on tuples, for several reductions in one pass.
#pragma once

#include <hc/detail/steps.hpp>

#include <cstddef>
#include <tuple>
#include <utility>

namespace hc::detail {

template <class T, std::size_t Size>
concept tuple_of_size = requires { sizeof(std::tuple_size<T>); } && std::tuple_size_v<T> == Size;

/// It does not hold a `std::tuple`, whose empty members a GPU compiler may lay out unlike the host's.
template <class T, class Positions, class... Operations>
struct tuple_operation;

template <class T, std::size_t... Positions, class... Operations>
struct tuple_operation<T, std::index_sequence<Positions...>, Operations...>
    : step_part<Positions, Operations>... {
  HC_FN T operator()(const T& a, const T& b) const {
    return T{static_cast<std::tuple_element_t<Positions, T>>(
        this->step_part<Positions, Operations>::value(std::get<Positions>(a), std::get<Positions>(b)))...};
  }
};

/// The user's operation, as one that combines two sums of type `T`.
template <class T, class Operation>
Operation operation_on(const Operation& operation) {
  return operation;
}

template <class T, class... Operations>
auto operation_on(const std::tuple<Operations...>& operations) {
  static_assert(tuple_of_size<T, sizeof...(Operations)>,
                "a tuple of operations needs a tuple of as many initial values");
  static_assert((std::is_class_v<Operations> && ...),
                "a tuple of operations holds lambdas and functors, not function pointers");
  return std::apply(
      [](const Operations&... each) {
        return tuple_operation<T, std::index_sequence_for<Operations...>, Operations...>{{each}...};
      },
      operations);
}

}  // namespace hc::detail
