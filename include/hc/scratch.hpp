// Launches whose items each need memory of a size that is known only at run time.
#pragma once

#include <hc/accelerator.hpp>
#include <hc/array_view.hpp>
#include <hc/detail/kernel/scratch_body.hpp>
#include <hc/index_range.hpp>
#include <hc/parallel_for_each.hpp>

#include <concepts>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace hc {
inline namespace HC_DETAIL_TARGET {

/// @{ As `parallel_for_each`, but the kernel's last argument is an `array_view<T>` of `count` uninitialised
/// elements that the item has to itself until it returns. Only the items that run at the same time take
/// memory. A `count` that is negative or does not fit an `int` throws `runtime_exception`.
template <detail::scratch_element T, int N, detail::kernel_with_scratch<N, T> Kernel>
completion_future parallel_for_each_with_scratch(const accelerator_view& queue, const index_range<N>& domain,
                                                 std::int64_t count, Kernel kernel,
                                                 label name = HC_DETAIL_CALL_SITE) {
  const auto items = static_cast<std::int64_t>(domain.size());
  const detail::scratch_plan plan = detail::plan_scratch(queue.get_accelerator(), items, count, sizeof(T));
  const array_view<T, 2> rows(plan.rows, plan.pitch);
  return hc::parallel_for_each(queue, extent<1>(plan.shares),
                               detail::scratch_body<T, N, Kernel>{plan, domain, rows, std::move(kernel)},
                               name);
}

template <detail::scratch_element T, int N, detail::kernel_with_scratch<N, T> Kernel>
completion_future parallel_for_each_with_scratch(const accelerator_view& queue, const extent<N>& domain,
                                                 std::int64_t count, Kernel kernel,
                                                 label name = HC_DETAIL_CALL_SITE) {
  return hc::parallel_for_each_with_scratch<T>(queue, index_range<N>(domain), count, std::move(kernel), name);
}

template <detail::scratch_element T, std::integral Items, detail::kernel_with_scratch<1, T> Kernel>
completion_future parallel_for_each_with_scratch(const accelerator_view& queue, Items items,
                                                 std::int64_t count, Kernel kernel,
                                                 label name = HC_DETAIL_CALL_SITE) {
  return hc::parallel_for_each_with_scratch<T>(queue, extent<1>(items), count, std::move(kernel), name);
}
/// @}

/// It has no tiles. A tiled kernel takes its scratch memory from dynamic group memory.
template <class T, int N, class Kernel>
completion_future parallel_for_each_with_scratch(const accelerator_view& queue, const tiled_extent<N>& domain,
                                                 std::int64_t count, Kernel kernel,
                                                 label name = HC_DETAIL_CALL_SITE) = delete;

}  // namespace HC_DETAIL_TARGET
}  // namespace hc
