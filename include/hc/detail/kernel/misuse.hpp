// Explains, in one sentence, why a kernel does not suit its launch.
#pragma once

#include <hc/detail/kernel/kernel_concepts.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace hc {

class accelerator_view;
class queue_set;

}  // namespace hc

namespace hc::detail {

enum class misuse { none, not_copyable, changes_itself, untiled_parameters, tiled_parameter };

/// Calls the kernel as if it were not `const`.
template <class Kernel>
struct as_mutable {
  template <class... Position>
    requires std::invocable<Kernel&, Position...>
  void operator()(Position&&... position) const;
};

template <class Domain, class Kernel>
constexpr misuse misuse_of() {
  if constexpr (!std::copy_constructible<Kernel>) {
    return misuse::not_copyable;
  } else if constexpr (kernel_over<Kernel, Domain>) {
    return misuse::none;
  } else if constexpr (kernel_over<as_mutable<Kernel>, Domain>) {
    return misuse::changes_itself;
  } else {
    return untiled_rank<Domain> != 0 ? misuse::untiled_parameters : misuse::tiled_parameter;
  }
}

/// For the arguments of a launch, which are an optional queue, the domain and the kernel.
template <class... Arguments>
inline constexpr misuse misuse_in = misuse::none;

template <class First, class Second, class... Rest>
inline constexpr misuse misuse_in<First, Second, Rest...> = [] {
  if constexpr (launch_domain<First> && std::is_class_v<Second>) {
    return detail::misuse_of<First, Second>();
  } else if constexpr (std::same_as<First, accelerator_view> || std::same_as<First, queue_set>) {
    return misuse_in<Second, Rest...>;
  } else {
    return misuse::none;
  }
}();

template <misuse Kind, class... Arguments>
concept misused = misuse_in<std::decay_t<Arguments>...> == Kind;

}  // namespace hc::detail

// A wrong kernel selects an overload that ends in this. Unlike a static assertion, that still lets a
// `requires` expression find that the call is wrong. GCC shows the line of the function's name, so keep the
// message on it.
#if defined(__clang__)
#define HC_DETAIL_WRONG(message) __attribute__((unavailable(message)))
#else
#define HC_DETAIL_WRONG(message) = delete
#endif
