// The private copies of a scatter_view: how many there are, and the kernels that clear and merge them.
#pragma once

#include <hc/array_view.hpp>
#include <hc/detail/abi/cpu_worker.hpp>
#include <hc/detail/atomic/atomic_operation.hpp>

#include <climits>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

namespace hc::detail {

struct copy_plan {
  int workers = 0;  ///< Those of `cpu` that add without atomics: all or none. The first one uses the target.
  int copies = 0;   ///< Besides the target.
  int pitch = 0;    ///< The elements from one copy to the next.
  bool is_staged = false;  ///< Atomics go to the only copy, so that a missing `contribute` shows.
};

/// Merging and clearing this many elements of a copy costs about as much as one atomic addition.
inline constexpr std::size_t merged_elements_per_atomic = 8;

inline copy_plan plan_copies(const item_runners& runners, std::size_t elements, std::size_t element_bytes,
                             std::optional<std::size_t> additions, std::size_t most_bytes) {
  // Copies share no pair of cache lines.
  const std::size_t padding = 128 / element_bytes;
  const bool has_workers = runners.workers != 0;
  if ((!has_workers && !runners.checks_kernels) || elements == 0 || elements > INT_MAX - padding) return {};
  const std::size_t pitch = (elements + padding - 1) / padding * padding;
  const int copies = has_workers ? runners.workers - 1 : 1;
  const std::size_t all_elements = static_cast<std::size_t>(copies) * pitch;
  if (all_elements > most_bytes / element_bytes) return {};
  if (has_workers && additions && all_elements / merged_elements_per_atomic > *additions) return {};
  return {.workers = runners.workers,
          .copies = copies,
          .pitch = static_cast<int>(pitch),
          .is_staged = !has_workers};
}

template <int N, int... D>
__attribute__((always_inline)) inline stride_list<N> choose(bool takes_first, const stride_list<N>& first,
                                                            const stride_list<N>& second,
                                                            std::integer_sequence<int, D...> /*dimensions*/) {
  const std::int64_t mask = -static_cast<std::int64_t>(takes_first);
  return {{((first.values[D] & mask) | (second.values[D] & ~mask))...}};
}

template <int N>
__attribute__((noinline)) void require_inside(index<N> position, extent<N> bounds) {
  if (!bounds.contains(position)) detail::throw_outside("index", &position[0], nullptr, &bounds[0], N);
}

/// Integers wrap, as they do in an atomic addition.
template <class T>
HC_FN T wrapping_sum(T a, T b) {
  if constexpr (std::integral<T>) {
    return detail::combine<atomic_operation::add>(a, b);
  } else {
    return a + b;
  }
}

template <class T>
HC_FN T wrapping_negation(T value) {
  if constexpr (std::integral<T>) {
    return static_cast<T>(0 - static_cast<word_of<T>>(value));
  } else {
    return -value;
  }
}

template <class T>
struct clear_copies {
  array_view<T, 2> copies;

  HC_FN void operator()(const index<2>& position) const { copies[position] = T(); }
};

/// An item takes one run of a row. Its inner loop vectorises, and the run stays in the cache for all copies.
template <class T, int N>
struct merge_copies {
  static constexpr int run_length = 512;

  array_view<T, N> target;
  array_view<T, 2> copies;
  stride_list<N> copy_strides;

  static extent<N> runs_of(extent<N> elements) {
    elements[N - 1] = (elements[N - 1] - 1) / run_length + 1;
    return elements;
  }

  HC_FN void operator()(index<N> position) const {
    position[N - 1] *= run_length;
    const int left = target.extent[N - 1] - position[N - 1];
    const int length = left < run_length ? left : run_length;
    const auto offset = static_cast<int>(detail::offset_in<layout::row_major>(copy_strides, position));
    T* const sums = &target[position];
    for (int copy = 0; copy < copies.extent[0]; ++copy) {
      T* const parts = &copies(copy, offset);
      for (int i = 0; i < length; ++i) {
        sums[i] = detail::wrapping_sum(sums[i], parts[i]);
        parts[i] = T();
      }
    }
  }
};

}  // namespace hc::detail
