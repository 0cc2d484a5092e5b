// The loops that one thread runs over a chunk of a reduction over a box of indices.
#pragma once

#include <hc/detail/cpu_running_sums.hpp>
#include <hc/detail/domain_terms.hpp>
#include <hc/detail/kernel/cpu_entry.hpp>

#include <optional>
#include <type_traits>
#include <utility>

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

/// Part of a box. A line runs along the dimension `inner`, and lines are numbered in row-major order through
/// the dimensions before it. The chunk holds the whole of each later dimension.
struct domain_chunk {
  int inner;
  int64_t first_line;
  int64_t lines;
  int first;  ///< Within each line, counted from its start.
  int last;
};

/// Cuts a box that is not empty into chunks of whole lines, or each line into equal chunks.
class domain_chunks {
 public:
  template <int N>
  domain_chunks(const extent<N>& size, int inner, int64_t items_in_chunk)
      : inner_(inner), length_(size[inner]) {
    int64_t items_in_line = 1;
    for (int d = 0; d < N; ++d) (d < inner ? lines_ : items_in_line) *= size[d];
    lines_in_chunk_ = pieces_of(items_in_chunk, items_in_line);
    chunks_in_line_ = smaller(pieces_of(items_in_line, items_in_chunk), length_);
  }

  int64_t count() const { return pieces_of(lines_, lines_in_chunk_) * chunks_in_line_; }

  domain_chunk operator[](int64_t number) const {
    const int64_t line = number / chunks_in_line_ * lines_in_chunk_;
    const int64_t piece = number % chunks_in_line_;
    return {inner_, line, smaller(lines_in_chunk_, lines_ - line),
            static_cast<int>(length_ * piece / chunks_in_line_),
            static_cast<int>(length_ * (piece + 1) / chunks_in_line_)};
  }

 private:
  int inner_;
  int64_t length_;
  int64_t lines_ = 1;
  int64_t lines_in_chunk_;
  int64_t chunks_in_line_;
};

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

/// Combines the terms of a chunk. If `IsAlongRows`, the compiler knows that its lines are rows.
template <class T, class Sums, bool IsAlongRows, int N, class Function, class Operation>
HC_DETAIL_INLINE_FOR_CLANG inline T fold_domain(const index<N> lower, const extent<N> size,
                                                const Function& function, Operation& operation,
                                                const domain_chunk chunk) {
  const int inner = IsAlongRows ? N - 1 : chunk.inner;
  index<N> position = lower;
  // Products with it, in place of a choice, keep each address a linear function of the loop's counter.
  index<N> direction;
  int begin = chunk.first;
  int64_t rest = chunk.first_line;
  for (int d = N - 1; d >= 0; --d) {
    if (d == inner) {
      begin += std::exchange(position[d], 0);
      direction[d] = 1;
    } else if (d < inner) {
      position[d] += static_cast<int>(rest % size[d]);
      rest /= size[d];
    }
  }
  const int end = begin + (chunk.last - chunk.first);

  constexpr bool has_blocks = IsAlongRows && N > 1;
  const auto term = [&]([[maybe_unused]] int row, int i) HC_DETAIL_INLINE_FOR_CLANG HC_DETAIL_INLINE_CALLS {
    index<N> at = position + direction * i;
    if constexpr (has_blocks) at[N - 2] += row;
    return detail::as_sum<T>(detail::call_at<N>(function, at));
  };

  Sums sums;
  for (int64_t left = chunk.lines; left > 0;) {
    // Short rows go in blocks, within which the compiler steps their addresses and does not multiply.
    int rows = 1;  // NOLINT(misc-const-correctness)
    if constexpr (has_blocks) {
      if (end - begin <= Sums::longest_run)
        rows = static_cast<int>(detail::smaller(left, lower[N - 2] + size[N - 2] - position[N - 2]));
    }
    for (int first = begin; first < end;) {
      const int last = end - first > Sums::longest_run ? first + Sums::longest_run : end;
      do {
        sums.add(rows, first, last, term, operation);
      } while (detail::step_index(position, lower, size, inner + 1, N));
      first = last;
    }
    left -= rows;
    if constexpr (has_blocks) position[N - 2] += rows - 1;
    detail::step_index(position, lower, size, 0, inner);
  }
  return sums.finish(operation);
}

/// The same with views that are as free as those of a kernel. Only the function itself is copied, because
/// clang would not inline the copy of a structure round it.
template <bool IsAlongRows, class T, int N, class Function, class Operation>
HC_DETAIL_KERNEL_LOOP void fold_local_copy(const domain_terms<T, N, Function>& __restrict__ stored,
                                           Operation operation, const domain_chunk& chunk,
                                           std::optional<T>& total) {
  using sums = std::conditional_t<IsAlongRows, typename running_sums<T, Operation>::type, single_sum<T>>;
  detail::with_local_copy(stored.function, [&](const Function& function) HC_DETAIL_INLINE_FOR_CLANG {
    total = detail::fold_domain<T, sums, IsAlongRows>(stored.lower, stored.size, function, operation, chunk);
  });
}

}  // namespace hc::detail
