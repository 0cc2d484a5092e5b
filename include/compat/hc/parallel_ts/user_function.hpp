// Adapts a program's function to hc's algorithms.
#pragma once

#include <hc/parallel_ts/failures.hpp>

#include <concepts>
#include <type_traits>
#include <utility>

namespace hc::detail::ts {

/// Calls the function with what it takes. An old one may take `T&` where the algorithms pass a temporary.
template <class Function, class... Arguments>
decltype(auto) call_leniently(Function& function, Arguments&&... arguments) {
  if constexpr (std::invocable<Function&, Arguments...>) {
    return function(std::forward<Arguments>(arguments)...);
  } else {
    return function(arguments...);
  }
}

/// Records each exception of a function. hc's algorithms pass their inputs as const, and the standard's do
/// not. So if the program's range is mutable, this removes the const again.
template <class Function, bool IsRangeMutable>
struct user_function {
  mutable Function function;
  failures* thrown;

  template <class... Arguments>
  decltype(auto) operator()(Arguments&&... arguments) const {
    try {
      return ts::call_leniently(function, user_function::as_given(std::forward<Arguments>(arguments))...);
    } catch (...) {
      thrown->add_current();
      throw;
    }
  }

 private:
  template <class T>
  static decltype(auto) as_given(T&& argument) {
    if constexpr (IsRangeMutable && std::is_lvalue_reference_v<T>) {
      return const_cast<std::remove_const_t<std::remove_reference_t<T>>&>(argument);
    } else {
      return std::forward<T>(argument);
    }
  }
};

}  // namespace hc::detail::ts
