// Which arguments the maths functions take, and the type they give.
#pragma once

#include <hc/half.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace hc::detail {

/// The number behind a type such as `norm`.
template <class T>
using number_in = decltype(+std::declval<T>());

template <class T, class... Operands>
concept among = (std::same_as<T, number_in<Operands>> || ...);

/// GPUs have no long double.
template <class T>
concept math_operand = std::convertible_to<T, double> && !among<long double, T>;

template <std::size_t Count, class... T>
concept math_operands = sizeof...(T) == Count && (math_operand<T> && ...);

/// Subsumes `math_operands`, so that where both namespaces are open the precise function is chosen.
template <std::size_t Count, class... T>
concept precise_operands = math_operands<Count, T...> && (Count > 0);

/// The widest floating-point type among the operands, or double if all are integers.
template <class... T>
using precise_result = std::conditional_t<
    among<double, T...>, double,
    std::conditional_t<among<float, T...>, float, std::conditional_t<among<half, T...>, half, double>>>;

template <class... T>
using fast_result = std::conditional_t<std::same_as<precise_result<T...>, half>, half, float>;

/// What a result is computed in.
template <class Result>
using working_type = std::conditional_t<std::same_as<Result, double>, double, float>;

/// The types that every accelerator computes in.
template <class T>
concept gpu_real = std::same_as<T, float> || std::same_as<T, double>;

template <class T>
concept math_result = std::same_as<T, half> || std::same_as<T, float> || std::same_as<T, double>;

}  // namespace hc::detail
