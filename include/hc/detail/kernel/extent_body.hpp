// Binds a lambda or a functor to a count, a range, or an extent, tiled or not.
#pragma once

#include <hc/detail/abi/grid.hpp>
#include <hc/detail/kernel/index_call.hpp>
#include <hc/extent.hpp>
#include <hc/index.hpp>
#include <hc/tiled_extent.hpp>
#include <hc/tiled_index.hpp>

#include <array>
#include <cstdint>
#include <span>
#include <type_traits>
#include <utility>

namespace hc::detail {

template <int N, class Kernel>
struct extent_body {
  static_assert(std::is_class_v<Kernel>, "the kernel must be a lambda or a functor, not a function pointer");

  static constexpr bool has_wide_rows = false;
  static constexpr int argument_count = 0;
  static const void* pointer_argument(const void* /*body*/, int /*position*/) { return nullptr; }
  static std::span<const int> extents(const void* body) {
    return {&static_cast<extent_body*>(const_cast<void*>(body))->domain[0], N};
  }

  extent<N> domain;
  Kernel kernel;
};

/// The last two dimensions of the extent are the grid's first two; the others share its third.
template <int N>
HC_DETAIL_INLINE_FN inline index<N> position_in(const int* lengths, const work_item& item) {
  index<N> position;
  position[N - 1] = static_cast<int>(item.global[0]);
  if constexpr (N >= 2) position[N - 2] = static_cast<int>(item.global[1]);
  if constexpr (N >= 3) {
    std::int64_t rest = item.global[2];
    for (int d = N - 3; d > 0; --d) {
      position[d] = static_cast<int>(rest % lengths[d]);
      rest /= lengths[d];
    }
    position[0] = static_cast<int>(rest);
  }
  return position;
}

/// With `PassesIntegers` the kernel gets the index's components, even if it could take the index.
template <int N, class Kernel, bool PassesIntegers = false>
struct untiled_body : extent_body<N, Kernel> {
  static constexpr int guarded_dimensions = N < 3 ? N : 3;
  static constexpr bool has_groups = false;
  static constexpr int launch_bound = usual_group_size;

  HC_FN HC_DETAIL_INLINE_CALLS void operator()(const launch_shape& /*shape*/, const work_item& item) const {
    extent<N> lengths = this->domain;
    // NOLINTNEXTLINE(misc-const-correctness): a kernel may take it by reference.
    index<N> position = detail::position_in<N>(&lengths[0], item);
    if constexpr (PassesIntegers) {
      detail::call_with_integers(this->kernel, position, std::make_index_sequence<std::size_t{N}>());
    } else {
      detail::call_at(this->kernel, position);
    }
  }
};

template <int N, class Kernel>
struct range_body {
  static_assert(std::is_class_v<Kernel>, "the kernel must be a lambda or a functor, not a function pointer");

  static constexpr int guarded_dimensions = N < 3 ? N : 3;
  static constexpr bool has_groups = false;
  static constexpr int launch_bound = usual_group_size;
  static constexpr bool has_wide_rows = false;
  static constexpr bool has_lower_bounds = true;
  static constexpr int argument_count = 0;
  static const void* pointer_argument(const void* /*body*/, int /*position*/) { return nullptr; }
  static std::span<const int> extents(const void* body) {
    return {&static_cast<range_body*>(const_cast<void*>(body))->lengths_then_lower[0], std::size_t{2} * N};
  }

  HC_FN HC_DETAIL_INLINE_CALLS void operator()(const launch_shape& /*shape*/, const work_item& item) const {
    index<2 * N> bounds = lengths_then_lower;
    index<N> position = detail::position_in<N>(&bounds[0], item) + index<N>(&bounds[N]);
    detail::call_at(kernel, position);
  }

  index<2 * N> lengths_then_lower;
  Kernel kernel;
};

/// The body of a launch over a count.
template <class Kernel>
using counted_body = untiled_body<1, Kernel, function_of_integers<Kernel, 1>>;

/// `Width` is the tile's fastest size, or zero if that is not known until the launch.
template <int N, class Kernel, int Width = 0>
struct tiled_body : extent_body<N, Kernel> {
  static constexpr int tile_width = Width;
  static constexpr int guarded_dimensions = N;
  static constexpr bool has_groups = true;
  static constexpr int launch_bound = no_launch_bound;

  HC_FN HC_DETAIL_INLINE_CALLS void operator()(const launch_shape& shape, const work_item& item) const {
    tiled_index<N> position(shape, item);  // NOLINT(misc-const-correctness)
    this->kernel(position);
  }
};

/// The launch bound of a tiled kernel over that kind of domain.
template <class Domain>
inline constexpr int launch_bound_over = no_launch_bound;

template <int... Sizes>
inline constexpr int launch_bound_over<static_tiled_extent<Sizes...>> = launch_bound_of_tile<Sizes...>;

template <class Domain>
inline constexpr int tile_width_over = 0;

template <int... Sizes>
inline constexpr int tile_width_over<static_tiled_extent<Sizes...>> = std::array{Sizes...}.back();

}  // namespace hc::detail
