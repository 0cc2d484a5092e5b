// Which kernels suit which domains.
#pragma once

#include <hc/detail/kernel/coordinates.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

namespace hc {

template <int N>
class extent;
template <int N>
class index;
template <int N>
class index_range;
template <int N>
class tiled_extent;
template <int N>
class tiled_index;
template <int... Sizes>
class static_tiled_extent;
template <int... Sizes>
class group;

namespace detail {

template <int N>
std::type_identity<index<N>> index_type_of(const extent<N>& domain);
template <int N>
std::type_identity<index<N>> index_type_of(const index_range<N>& domain);
template <integer_like Count>
std::type_identity<index<1>> index_type_of(Count domain);
template <int N>
std::type_identity<tiled_index<N>> index_type_of(const tiled_extent<N>& domain);

/// What a kernel over `Domain` is called with.
template <class Domain>
using index_of = typename decltype(detail::index_type_of(std::declval<const Domain&>()))::type;

/// A count, an `index_range`, or an extent, tiled or not.
template <class Domain>
concept launch_domain = requires { typename index_of<Domain>; };

template <class Index>
inline constexpr int rank_of_index = 0;

template <int N>
inline constexpr int rank_of_index<index<N>> = N;

/// Zero for a tiled extent.
template <class Domain>
inline constexpr int untiled_rank = rank_of_index<index_of<Domain>>;

/// Callable, as a const copy, with an `Argument` by value or by reference.
template <class Kernel, class Argument>
concept kernel_of = std::copy_constructible<Kernel> && std::invocable<const Kernel&, Argument&>;

template <class Function, std::size_t... D>
constexpr bool takes_integers(std::index_sequence<D...> /*dimensions*/) {
  return std::invocable<const Function&, decltype(static_cast<int>(D))...>;
}

/// Callable, as a const copy, with N integers.
template <class Function, int N>
concept function_of_integers = N > 0 && std::copy_constructible<Function>&& detail::takes_integers<Function>(
                                            std::make_index_sequence<std::size_t{N}>());

/// Callable, as a const copy, with an `index<N>` or with N integers.
template <class Function, int N>
concept function_of_position = kernel_of<Function, index<N>> || function_of_integers<Function, N>;

/// Over a count, a kernel that could take either gets an integer. Otherwise it gets the index.
template <class Kernel, class Domain>
concept kernel_over =
    (integer_like<Domain> && function_of_integers<Kernel, 1>) || kernel_of<Kernel, index_of<Domain>> ||
    function_of_integers<Kernel, untiled_rank<Domain>>;

}  // namespace detail
}  // namespace hc
