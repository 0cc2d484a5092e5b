// Recognises the standard's operations on numbers, which have faster paths.
#pragma once

#include <hc/detail/platform.hpp>

#include <concepts>
#include <functional>

namespace hc::detail {

template <class T, class... Types>
concept one_of = (std::same_as<T, Types> || ...);

template <class T>
concept number_key = one_of<T, char, signed char, unsigned char, short, unsigned short, int, unsigned, long,
                            unsigned long, long long, unsigned long long, float, double>;

template <class Less, class T>
concept ascending = std::same_as<Less, std::less<>> || std::same_as<Less, std::less<T>> ||
                    std::same_as<Less, std::ranges::less>;

template <class Less, class T>
concept descending = std::same_as<Less, std::greater<>> || std::same_as<Less, std::greater<T>> ||
                     std::same_as<Less, std::ranges::greater>;

template <class T, class Less>
concept sorts_by_bits = number_key<T> && (ascending<Less, T> || descending<Less, T>);

template <class Operation, class T>
concept is_addition = std::is_arithmetic_v<T> && sizeof(T) >= 4 &&
                      (std::same_as<Operation, std::plus<>> || std::same_as<Operation, std::plus<T>>);

}  // namespace hc::detail
