// The terms of a reduction over a box of indices.
#pragma once

#include <hc/detail/kernel/index_call.hpp>
#include <hc/detail/steps.hpp>
#include <hc/extent.hpp>
#include <hc/index.hpp>

namespace hc::detail {

/// A source in row-major order. Its subscript divides, so the reductions step through the indices themselves.
template <class T, int N, class Function>
struct domain_terms {
  index<N> lower;
  extent<N> size;
  Function function;

  HC_FN T at(index<N> position) const { return detail::as_sum<T>(detail::call_at<N>(function, position)); }

  HC_FN T operator[](int64_t i) const {
    index<N> position = lower;
    for (int d = N - 1; d >= 0; --d) {
      position[d] += static_cast<int>(i % size[d]);
      i /= size[d];
    }
    return at(position);
  }
};

template <class Source>
inline constexpr bool is_domain_terms = false;

template <class T, int N, class Function>
inline constexpr bool is_domain_terms<domain_terms<T, N, Function>> = true;

}  // namespace hc::detail
