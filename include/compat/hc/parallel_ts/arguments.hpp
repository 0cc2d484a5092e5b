// Decides from the types of a call's arguments where it can run.
#pragma once

#include <hc/iterator.hpp>
#include <hc/view_iterator.hpp>

#include <concepts>
#include <functional>
#include <iterator>
#include <type_traits>

namespace hc::detail::ts {

/// Where a call can run. Each place has more demands than the one before it, so a call takes the least of its
/// arguments' places.
enum class place { calling_thread, cpu, any_accelerator };

template <class T>
concept iterator = !std::is_function_v<std::remove_pointer_t<T>> &&
                   requires { typename std::iterator_traits<T>::iterator_category; };

template <class T>
concept mutable_iterator = iterator<T> && std::is_lvalue_reference_v<std::iter_reference_t<T>> &&
                           !std::is_const_v<std::remove_reference_t<std::iter_reference_t<T>>>;

/// That is `std::bounds_iterator`. Declaring it here would add names to `std` that the program did not ask
/// for.
template <class T>
concept computed_iterator = requires(const T& position) { position.as_transform_iterator(); };

/// hc would copy the elements of any other iterator, but a function may rely on their addresses.
template <class Iterator>
inline constexpr bool is_used_in_place = std::contiguous_iterator<Iterator> || computed_iterator<Iterator>;
template <class T>
inline constexpr bool is_used_in_place<view_iterator<T>> = true;
template <class T>
inline constexpr bool is_used_in_place<counting_iterator<T>> = true;

/// A number that GPUs have.
template <class T>
concept number = std::is_arithmetic_v<T> && sizeof(T) <= 8 && !std::same_as<T, long double>;

template <class Function, class T, template <class> class... Templates>
concept instance_of_any = (std::same_as<Function, Templates<T>> || ...);

/// A function object of the standard library, for numbers or for any type. hc recognises some by their type.
template <class Function>
inline constexpr bool is_standard_function = std::same_as<Function, std::identity>;
template <template <class> class Function, class T>
  requires(std::is_void_v<T> || number<T>)
inline constexpr bool is_standard_function<Function<T>> =
    instance_of_any<Function<T>, T, std::plus, std::minus, std::multiplies, std::divides, std::modulus,
                    std::negate, std::equal_to, std::not_equal_to, std::less, std::less_equal, std::greater,
                    std::greater_equal, std::logical_and, std::logical_or, std::logical_not, std::bit_and,
                    std::bit_or, std::bit_xor, std::bit_not>;

/// Old classes often have an operator that is a member without `const`, which hc's algorithms cannot call.
template <class T, class... Operations>
concept has_const_operators =
    ((!std::invocable<Operations, T&, T&> || std::invocable<Operations, const T&, const T&>) && ...);

/// For an element, or a value that an algorithm takes. A class's operators may be host code.
template <class T>
constexpr place place_of_data() {
  if constexpr (number<T>) {
    return place::any_accelerator;
  } else if constexpr (std::is_array_v<T> || alignof(T) > 64) {
    return place::calling_thread;
  } else {
    return has_const_operators<T, std::less<>, std::equal_to<>, std::plus<>, std::minus<>>
               ? place::cpu
               : place::calling_thread;
  }
}

template <class Iterator>
constexpr place place_of_range() {
  if constexpr (is_used_in_place<Iterator> && !std::is_volatile_v<std::remove_pointer_t<Iterator>>) {
    return ts::place_of_data<std::iter_value_t<Iterator>>();
  } else {
    return place::calling_thread;
  }
}

/// A value, such as that of `fill`, may be a pointer or be callable. So the caller says which ones are
/// values.
template <class T, bool IsValue>
constexpr place place_of() {
  if constexpr (!std::copy_constructible<T>) {
    return place::calling_thread;
  } else if constexpr (IsValue) {
    return ts::place_of_data<T>();
  } else if constexpr (iterator<T>) {
    return ts::place_of_range<T>();
  } else {
    return is_standard_function<T> ? place::any_accelerator : place::cpu;
  }
}

}  // namespace hc::detail::ts
