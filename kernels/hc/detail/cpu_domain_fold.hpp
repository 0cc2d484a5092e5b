// The loops that one thread runs over a chunk of a reduction over a box of indices.
#pragma once

#include <hc/detail/cpu_running_sums.hpp>
#include <hc/detail/domain_terms.hpp>
#include <hc/detail/kernel/cpu_entry.hpp>

namespace hc::detail {

/// The dimension of the inner loop: the last one, unless that is too short to pay for starting a loop.
template <int N>
int inner_dimension(const extent<N>& size) {
  constexpr int long_enough = 8;
  int inner = N - 1;
  for (int d = N - 2; d >= 0 && size[inner] < long_enough; --d) {
    if (size[d] > size[inner]) inner = d;
  }
  return inner;
}

/// Steps the dimensions from `first` up to `last` like an odometer. Returns false when they have all wrapped.
template <int N>
bool step_index(index<N>& position, const index<N>& lower, const extent<N>& size, int first, int last) {
  for (int d = N - 1; d >= 0; --d) {
    if (d < first || d >= last) continue;
    if (++position[d] < lower[d] + size[d]) return true;
    position[d] = lower[d];
  }
  return false;
}

/// Combines the terms of a chunk that is not empty. `first` and `last` count in row-major order through the
/// dimensions up to `inner`, and the chunk holds the whole of each later dimension.
template <class Sums, bool IsAlongRows, class T, int N, class Function, class Operation>
T fold_domain(const domain_terms<T, N, Function>& terms, Operation& operation, int inner, int64_t first,
              int64_t last) {
  if constexpr (IsAlongRows) inner = N - 1;
  const index<N> lower = terms.lower;
  const extent<N> size = terms.size;
  index<N> position = lower;
  int64_t rest = first;
  for (int d = inner; d >= 0; --d) {
    position[d] += static_cast<int>(rest % size[d]);
    rest /= size[d];
  }
  const int line_end = lower[inner] + size[inner];
  int begin = position[inner];
  position[inner] = 0;

  // A product in place of a choice keeps each address a linear function of the loop's counter.
  index<N> direction;
  direction[inner] = 1;
  const auto term = [&](int i) { return terms.at(position + direction * i); };

  Sums sums;
  for (int64_t left = last - first; left > 0;) {
    const int end = begin + static_cast<int>(smaller(smaller(left, Sums::longest_run), line_end - begin));
    do {
      sums.add(begin, end, term, operation);
    } while (detail::step_index(position, lower, size, inner + 1, N));
    left -= end - begin;
    begin = end;
    if (end == line_end) {
      begin = lower[inner];
      detail::step_index(position, lower, size, 0, inner);
    }
  }
  return sums.finish(operation);
}

template <class Terms, class Operation>
struct domain_reduction {
  Terms terms;
  mutable Operation operation;
};

/// The same with views that are as free as those of a kernel.
template <bool IsAlongRows, class T, class Terms, class Operation>
HC_DETAIL_KERNEL_LOOP void fold_local_copy(const domain_reduction<Terms, Operation>& __restrict__ stored,
                                           int inner, int64_t first, int64_t last, std::optional<T>& total) {
  using sums = std::conditional_t<IsAlongRows, typename running_sums<T, Operation>::type, single_sum<T>>;
  detail::with_local_copy(stored, [&](const domain_reduction<Terms, Operation>& local) {
    if constexpr (is_cheap_to_copy<domain_reduction<Terms, Operation>>) {
      total = detail::fold_domain<sums, IsAlongRows>(local.terms, local.operation, inner, first, last);
    } else {
      Operation operation = local.operation;
      total = detail::fold_domain<sums, IsAlongRows>(local.terms, operation, inner, first, last);
    }
  });
}

}  // namespace hc::detail
