// Runs a domain in shares. The items of a share run one after another, and reuse one row of scratch memory.
#pragma once

#include <hc/accelerator.hpp>
#include <hc/array_view.hpp>
#include <hc/detail/abi/cpu_worker.hpp>
#include <hc/exception.hpp>
#include <hc/index_range.hpp>

#include <algorithm>
#include <climits>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <type_traits>
#include <utility>

namespace hc::detail {

template <class T>
concept scratch_element = view_element<T> && !std::is_const_v<T>;

template <class Kernel, class T, std::size_t... D>
constexpr bool takes_integers_and_scratch(std::index_sequence<D...> /*dimensions*/) {
  return std::invocable<const Kernel&, decltype(static_cast<int>(D))..., array_view<T>>;
}

/// Callable, as a const copy, with an `index<N>` or N integers, and then an `array_view<T>`.
template <class Kernel, int N, class T>
concept kernel_with_scratch =
    std::copy_constructible<Kernel> &&
    (std::invocable<const Kernel&, const index<N>&, array_view<T>> ||
     detail::takes_integers_and_scratch<Kernel, T>(std::make_index_sequence<std::size_t{N}>()));

struct scratch_plan {
  std::int64_t items;
  int shares;
  int rows;
  int count;  ///< The elements of a row that an item gets.
  int pitch;  ///< The elements from one row to the next.
  bool
      is_on_cpu;  ///< A share is a run of items, in its worker's row. Otherwise it is strided, and has a row.
  bool poisons_rows;  ///< Before each item, so that one that reads what it has not written shows.
};

inline scratch_plan plan_scratch(const accelerator& target, std::int64_t items, std::int64_t count,
                                 std::size_t element_bytes) {
  if (count < 0 || count > INT_MAX) {
    throw runtime_exception("parallel_for_each_with_scratch: a count of " + std::to_string(count) +
                            " elements is not from 0 to " + std::to_string(INT_MAX));
  }
  const accelerator_info& facts = target.info();
  const item_runners runners = detail::item_runners_of(target);
  const auto bytes = static_cast<std::int64_t>(element_bytes);
  const auto units = std::int64_t{std::max(facts.compute_units, 1)};
  const auto elements = static_cast<int>(count);
  if (runners.workers != 0) {
    // The gap keeps workers off each other's cache lines. Many shares even out items of uneven cost.
    const auto pitch = static_cast<int>(std::min<std::int64_t>(count + 127 / bytes + 1, INT_MAX));
    return {items, static_cast<int>(std::min(items, 16 * units)), runners.workers, elements, pitch, true,
            false};
  }
  // As many as a GPU can hold at once, if their rows fit an eighth of its memory.
  const std::int64_t affordable =
      static_cast<std::int64_t>(facts.memory_bytes / 8) / std::max<std::int64_t>(count * bytes, 1);
  const auto shares =
      static_cast<int>(std::min({items, 2048 * units, std::max<std::int64_t>(affordable, 1)}));
  return {items, shares, shares, elements, elements, false, runners.checks_kernels};
}

template <class T, int N, class Kernel>
struct scratch_body {
  scratch_plan plan;
  index_range<N> domain;
  array_view<T, 2> rows;
  Kernel kernel;

  HC_FN HC_DETAIL_INLINE_CALLS void operator()(const index<1>& share) const {
#if !HC_DETAIL_DEVICE_PASS
    if (plan.is_on_cpu) return run_consecutive_items(share[0]);
#endif
    for (std::int64_t item = share[0]; item < plan.items; item += plan.shares) {
#if !HC_DETAIL_DEVICE_PASS
      if (plan.poisons_rows && plan.count != 0)
        std::memset(static_cast<void*>(&rows(share[0], 0)), 0xFF,
                    static_cast<std::size_t>(plan.count) * sizeof(T));
#endif
      call(position_of(item), share[0], std::make_integer_sequence<int, N>());
    }
  }

  HC_DETAIL_INLINE_CALLS void run_consecutive_items(int share) const {
    const std::int64_t each = plan.items / plan.shares;
    const std::int64_t longer_shares = plan.items % plan.shares;
    const int row = detail::cpu_worker();
    index<N> position = position_of(share * each + std::min<std::int64_t>(share, longer_shares));
    for (std::int64_t left = each + (share < longer_shares ? 1 : 0); left > 0; --left) {
      call(position, row, std::make_integer_sequence<int, N>());
      for (int d = N - 1; ++position[d] == domain.upper()[d] && d > 0; --d) position[d] = domain.lower()[d];
    }
  }

  HC_FN index<N> position_of(std::int64_t item) const {
    index<N> position = domain.lower();
    for (int d = N - 1; d > 0; --d) {
      const int length = domain.upper()[d] - domain.lower()[d];
      position[d] += static_cast<int>(item % length);
      item /= length;
    }
    position[0] += static_cast<int>(item);
    return position;
  }

  /// A section would do, but this inlines whole, so that the view's checks fold away.
  HC_DETAIL_INLINE_FN array_view<T> view_of(int row) const {
    view_link link = view_access::share(rows);
    link.data = static_cast<T*>(link.data) + row * view_access::strides_in(rows).values[0];
    return view_access::make<array_view<T>>(extent<1>(plan.count), stride_list<1>{{1}}, link);
  }

  template <int... D>
  HC_FN HC_DETAIL_INLINE_CALLS void call(const index<N>& position, int row,
                                         std::integer_sequence<int, D...> /*dimensions*/) const {
    if constexpr (std::invocable<const Kernel&, const index<N>&, array_view<T>>) {
      kernel(position, view_of(row));
    } else {
      kernel(position[D]..., view_of(row));
    }
  }
};

}  // namespace hc::detail
