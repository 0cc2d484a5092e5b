// Calls a function of a position, which takes either an index or plain integers.
#pragma once

#include <hc/detail/kernel/kernel_concepts.hpp>
#include <hc/detail/platform.hpp>
#include <hc/index.hpp>

#include <cstddef>
#include <utility>

namespace hc::detail {

template <class Function, int N, std::size_t... D>
HC_FN HC_DETAIL_INLINE_CALLS decltype(auto) call_with_integers(const Function& function,
                                                               const index<N>& position,
                                                               std::index_sequence<D...> /*dimensions*/) {
  return function(position[D]...);
}

/// A generic function that could take either gets the index.
template <int N, function_of_position<N> Function>
HC_FN HC_DETAIL_INLINE_CALLS decltype(auto) call_at(const Function& function, index<N>& position) {
  if constexpr (kernel_of<Function, index<N>>) {
    return function(position);
  } else {
    return detail::call_with_integers(function, position, std::make_index_sequence<std::size_t{N}>());
  }
}

}  // namespace hc::detail
