// Binds a grid-launch function to its arguments.
#pragma once

#include <hc/detail/abi/launch.hpp>
#include <hc/grid_launch_parm.hpp>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace hc::detail {

template <std::size_t Position, class T>
struct argument {
  T value;

  const void* as_pointer() const {
    if constexpr (std::is_pointer_v<T> && !std::is_function_v<std::remove_pointer_t<T>>) {
      return const_cast<const void*>(static_cast<const volatile void*>(value));
    } else {
      return nullptr;
    }
  }
};

template <auto Function, class Positions, class... Arguments>
struct grid_body;

/// Not a std::tuple, which is neither trivially copyable nor promised to work in device code.
template <auto Function, std::size_t... Positions, class... Arguments>
struct grid_body<Function, std::index_sequence<Positions...>, Arguments...>
    : argument<Positions, Arguments>... {
  static constexpr int guarded_dimensions = 3;
  static constexpr bool has_groups = true;
  static constexpr bool has_wide_rows = true;
  static constexpr int launch_bound = no_launch_bound;
  static constexpr int argument_count = sizeof...(Arguments);

  static std::span<const int> extents(const void* /*body*/) { return {}; }

  static const void* pointer_argument(const void* body, int position) {
    [[maybe_unused]] const auto& self = *static_cast<const grid_body*>(body);
    const void* const pointers[] = {static_cast<const argument<Positions, Arguments>&>(self).as_pointer()...,
                                    nullptr};
    return pointers[position];
  }

  HC_FN HC_DETAIL_INLINE_CALLS void operator()(const launch_shape& shape, const work_item& item) const {
    const grid_launch_parm lp = {
        .gridDim = {shape.grid[0], shape.grid[1], shape.grid[2]},
        .groupDim = {shape.group[0], shape.group[1], shape.group[2]},
        .groupMemBytes = shape.group_memory_bytes,
        .gridIdx = {item.global[0], item.global[1], item.global[2]},
        .groupId = {item.group[0], item.group[1], item.group[2]},
        .groupIdx = {item.local[0], item.local[1], item.local[2]},
        .detail_member = group_member(shape, item),
    };
    Function(lp, static_cast<const argument<Positions, Arguments>&>(*this).value...);
  }
};

/// Finds the name of `Function` in the text of `signature_naming<Function>`. The result is never freed.
HC_API const char* function_name_in(const char* signature);

template <auto Function>
const char* signature_naming() {
  return __PRETTY_FUNCTION__;
}

/// Both live as long as the program.
struct kernel_identity {
  const char* name;
  const kernel_code* code;
};

struct kernel_access;

template <class Pointer>
struct grid_signature {};

template <class... Parameters>
  requires(std::constructible_from<Parameters, const std::decay_t<Parameters>&> && ...)
struct grid_signature<void (*)(const grid_launch_parm&, Parameters...)> {
  using type = void(const grid_launch_parm&, Parameters...);
};

// The nvcc of CUDA 12.4 cannot deduce the condition of `noexcept`.
template <class... Parameters>
struct grid_signature<void (*)(Parameters...) noexcept> : grid_signature<void (*)(Parameters...)> {};

/// `void(const grid_launch_parm&, ...)`, whose other parameters are copyable values or const references.
template <auto Function>
concept grid_function = requires { typename grid_signature<decltype(Function)>::type; };

template <int Items>
concept valid_launch_bound = Items >= no_launch_bound && Items <= largest_group_size;

inline namespace HC_DETAIL_TARGET {

template <auto Function, int LaunchBound, class Signature = typename grid_signature<decltype(Function)>::type>
struct grid_launcher;

template <auto Function, int LaunchBound, class... Parameters>
struct grid_launcher<Function, LaunchBound, void(const grid_launch_parm&, Parameters...)> {
  using body_type = grid_body<Function, std::index_sequence_for<Parameters...>, std::decay_t<Parameters>...>;

  static kernel_identity identity() {
    static const char* const name = detail::function_name_in(detail::signature_naming<Function>());
    return {name, &detail::code_of<body_type, LaunchBound>()};
  }

  static completion_future after(const completion_future& dependency, const grid_launch_parm& lp,
                                 Parameters... arguments) {
    const kernel_identity kernel = identity();
    body_type body{{std::forward<Parameters>(arguments)}...};
    return detail::launch_grid(dependency, lp, kernel.name, *kernel.code, &body);
  }

  static completion_future now(const grid_launch_parm& lp, Parameters... arguments) {
    return after({}, lp, std::forward<Parameters>(arguments)...);
  }
};

}  // namespace HC_DETAIL_TARGET
}  // namespace hc::detail
