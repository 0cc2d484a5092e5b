// A reduction whose kernel holds the code of its source once, for sources that call the user's functions.
#pragma once

#include <hc/detail/abi/grid.hpp>
#include <hc/detail/domain_terms.hpp>
#include <hc/detail/group/block_primitives.hpp>
#include <hc/detail/steps.hpp>

#include <cstddef>
#include <cstdint>

namespace hc::detail {

/// Enough threads to keep the memory of the largest GPUs busy.
inline constexpr int64_t most_reducing_groups = 2048;

/// Gives each thread of a grid its share of a source: one element, and those a multiple of `threads` further.
template <class T, class Source>
struct grid_stride_terms {
  Source source;
  int64_t count;
  int64_t threads;

  template <class Operation>
  HC_FN T fold(int64_t thread, const Operation& operation) const {
    T total = source[thread];
    for (int64_t i = thread + threads; i < count; i += threads) total = operation(total, source[i]);
    return total;
  }
};

/// Over a box of indices no thread divides. It finds its first index by multiplying, and then adds the stride
/// to it digit by digit.
template <class T, int N, class Function>
struct grid_stride_terms<T, domain_terms<T, N, Function>> {
  grid_stride_terms(const domain_terms<T, N, Function>& terms, int64_t /*count*/, int64_t threads)
      : terms_(terms) {
    for (int d = N - 1; d >= 0; --d) {
      const int64_t size = terms.size[d];
      reciprocals_[d] = (std::uint64_t{1} << fraction_bits) / static_cast<std::uint64_t>(size) + 1;
      stride_[d] = static_cast<unsigned>(d == 0 ? threads : threads % size);
      threads /= size;
    }
  }

  template <class Operation>
  HC_FN T fold(int64_t thread, const Operation& operation) const {
    unsigned offsets[std::size_t{N}];
    offsets[0] = static_cast<unsigned>(thread);
    for (int d = N - 1; d > 0; --d) {
      const auto quotient = static_cast<unsigned>(offsets[0] * reciprocals_[d] >> fraction_bits);
      offsets[d] = offsets[0] - quotient * size(d);
      offsets[0] = quotient;
    }
    T total = term(offsets);
    while (advance(offsets)) total = operation(total, term(offsets));
    return total;
  }

 private:
  /// The quotients are exact for dividends whose square has no more bits than this.
  static constexpr unsigned fraction_bits = 40;
  static_assert(most_reducing_groups * usual_group_size <= int64_t{1} << fraction_bits / 2);

  HC_FN unsigned size(int d) const { return static_cast<unsigned>(terms_.size[d]); }

  HC_FN T term(const unsigned* offsets) const {
    index<N> position = terms_.lower;
    for (int d = 0; d < N; ++d) position[d] += static_cast<int>(offsets[d]);
    return terms_.at(position);
  }

  /// Returns whether the new index is still inside.
  HC_FN bool advance(unsigned* offsets) const {
    unsigned carry = 0;
    for (int d = N - 1; d > 0; --d) {
      offsets[d] += stride_[d] + carry;
      carry = offsets[d] >= size(d) ? 1 : 0;
      offsets[d] -= carry * size(d);
    }
    offsets[0] += stride_[0] + carry;
    return offsets[0] < size(0);
  }

  domain_terms<T, N, Function> terms_;
  std::uint64_t reciprocals_[std::size_t{N}] = {};
  unsigned stride_[std::size_t{N}] = {};
};

/// Each group leaves one sum. The grid has no more items than there are elements, so no sum starts empty.
template <class T, class Source, class Operation>
struct reduce_by_groups {
  static constexpr int guarded_dimensions = 0;

  grid_stride_terms<T, Source> terms;
  Operation operation;
  T* sums;
  T initial;
  bool is_last_pass;  ///< It has one group, and adds `initial`.

  HC_FN void operator()(const launch_shape& shape, const work_item& item) const {
    tile_static raw_array<T, usual_group_size> storage;
    T* const partials = storage.get();
    const int me = item.local[0];

    partials[me] = terms.fold(item.global[0], operation);

    const group_member member(shape, item);
    for (int half = usual_group_size / 2; half > 0; half /= 2) {
      member.wait(source_line::of_call());
      if (me < half && me + half < shape.group[0])
        partials[me] = operation(partials[me], partials[me + half]);
    }
    if (me == 0) sums[item.group[0]] = is_last_pass ? operation(initial, partials[0]) : partials[0];
  }
};

}  // namespace hc::detail
