// Reduction, scans and broadcast over the items of a group. GPUs use rocPRIM and CUB, which are slow to
// compile, so <hc/hc.hpp> leaves this out.
#pragma once

#include <hc/detail/group/block_primitives.hpp>
#include <hc/grid_launch_parm.hpp>
#include <hc/group.hpp>
#include <hc/tiled_index.hpp>

#include <concepts>
#include <functional>
#include <type_traits>

namespace hc {
namespace detail {

template <class Operation, class T>
concept combines =
    std::default_initializable<T> && std::is_invocable_r_v<T, const Operation&, const T&, const T&>;

template <class Position>
concept group_position = requires(const Position& position) { detail::member_of(position); };

template <class T, bool IsFastestFirst, int... Sizes>
struct primitives_of {
  static_assert(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 3,
                "name the group's sizes, as in group_reduce<256>");
  static constexpr int along(int dimension) {
    constexpr int rank = sizeof...(Sizes);
    const int sizes[] = {Sizes...};
    return dimension >= rank ? 1 : sizes[IsFastestFirst ? dimension : rank - 1 - dimension];
  }
  using type = block_primitives<T, along(0), along(1), along(2)>;
};

template <class T, class Position, int... Sizes>
using primitives = typename primitives_of<T, std::same_as<Position, grid_launch_parm>, Sizes...>::type;

}  // namespace detail

// The barrier form. Every item of the group makes the same call, with its `tiled_index` or its `lp`. `Sizes`
// are the group's, in the order of the launch, and no group may be cut by an edge. Operations are
// associative.

/// Gives each item the combination of all values, in no set order.
template <int... Sizes, detail::group_position Position, detail::plain_value T,
          detail::combines<T> Operation = std::plus<>>
HC_FN T group_reduce(const Position& position, const T& value, Operation operation = {},
                     detail::source_line here = detail::source_line::of_call()) {
  return detail::primitives<T, Position, Sizes...>::reduce(detail::member_of(position), value, operation,
                                                           here);
}

/// Gives each item the combination, in order, of the values up to and including its own.
template <int... Sizes, detail::group_position Position, detail::plain_value T,
          detail::combines<T> Operation = std::plus<>>
HC_FN T group_inclusive_scan(const Position& position, const T& value, Operation operation = {},
                             detail::source_line here = detail::source_line::of_call()) {
  return detail::primitives<T, Position, Sizes...>::inclusive_scan(detail::member_of(position), value,
                                                                   operation, here);
}

/// Gives each item the combination, in order, of `initial` and the values before its own.
template <int... Sizes, detail::group_position Position, detail::plain_value T,
          detail::combines<T> Operation = std::plus<>>
HC_FN T group_exclusive_scan(const Position& position, const T& value, const std::type_identity_t<T>& initial,
                             Operation operation = {},
                             detail::source_line here = detail::source_line::of_call()) {
  return detail::primitives<T, Position, Sizes...>::exclusive_scan(detail::member_of(position), value,
                                                                   initial, operation, here);
}

/// Gives each item the value of the one at `source`, counted through the group. It needs no sizes.
template <detail::group_position Position, detail::plain_value T>
HC_FN T group_broadcast(const Position& position, const T& value, int source = 0,
                        detail::source_line here = detail::source_line::of_call()) {
#if !HC_DETAIL_DEVICE_PASS
  detail::require_group_position("group_broadcast", source);
#endif
  return detail::broadcast(detail::member_of(position), value, source, here);
}

/// @{ The phase form, over a value for each item. These are called between phases, and the scans work in
/// place.
template <int... Sizes, class T, detail::combines<T> Operation = std::plus<>>
HC_FN T group_reduce(const group<Sizes...>& items, const per_item<T, group<Sizes...>::size>& values,
                     Operation operation = {}, detail::source_line here = detail::source_line::of_call()) {
  using access = detail::group_access;
#if !HC_DETAIL_DEVICE_PASS
  if (access::is_whole(items))
    return detail::reduce_values<group<Sizes...>::size>(access::data(values), operation);
#endif
  return detail::primitives<T, void, Sizes...>::reduce(access::member(items), *access::data(values),
                                                       operation, here);
}

template <int... Sizes, class T, detail::combines<T> Operation = std::plus<>>
HC_FN void group_inclusive_scan(const group<Sizes...>& items, per_item<T, group<Sizes...>::size>& values,
                                Operation operation = {},
                                detail::source_line here = detail::source_line::of_call()) {
  using access = detail::group_access;
  T* const data = access::data(values);
#if !HC_DETAIL_DEVICE_PASS
  if (access::is_whole(items)) return detail::scan_values<group<Sizes...>::size>(data, operation);
#endif
  *data =
      detail::primitives<T, void, Sizes...>::inclusive_scan(access::member(items), *data, operation, here);
}

template <int... Sizes, class T, detail::combines<T> Operation = std::plus<>>
HC_FN void group_exclusive_scan(const group<Sizes...>& items, per_item<T, group<Sizes...>::size>& values,
                                const std::type_identity_t<T>& initial, Operation operation = {},
                                detail::source_line here = detail::source_line::of_call()) {
  using access = detail::group_access;
  T* const data = access::data(values);
#if !HC_DETAIL_DEVICE_PASS
  if (access::is_whole(items))
    return detail::scan_values_from<group<Sizes...>::size>(data, initial, operation);
#endif
  *data = detail::primitives<T, void, Sizes...>::exclusive_scan(access::member(items), *data, initial,
                                                                operation, here);
}

template <int... Sizes, class T>
HC_FN T group_broadcast(const group<Sizes...>& items, const per_item<T, group<Sizes...>::size>& values,
                        int source = 0, detail::source_line here = detail::source_line::of_call()) {
  using access = detail::group_access;
#if !HC_DETAIL_DEVICE_PASS
  detail::require_group_position("group_broadcast", source);
  if (access::is_whole(items)) return access::data(values)[source];
#endif
  return detail::broadcast(access::member(items), *access::data(values), source, here);
}
/// @}

}  // namespace hc
