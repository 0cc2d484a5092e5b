// Launches whose items are divided among several queues. Kernels see the indices of the whole, and the future
// is that of `when_all` over the parts. A group beyond any queue's limits throws before a part is queued.
#pragma once

#include <hc/detail/abi/division.hpp>
#include <hc/grid_launch.hpp>
#include <hc/multi_device/queue_set.hpp>
#include <hc/parallel_for_each.hpp>
#include <hc/parallel_for_each_group.hpp>

#include <cstdint>
#include <type_traits>
#include <utility>

namespace hc {
namespace detail {

/// Beyond rank 3 the first dimension shares the grid's third with others.
template <int N>
completion_future divide_first_dimension(const queue_set& queues, const extent<N>& domain,
                                         int first_row = 0) {
  std::uint64_t row_items = 1;  // If it wraps, the launch is empty or refused.
  for (int d = 1; d < N - 2; ++d) row_items *= static_cast<std::uint64_t>(domain[d]);
  return divide_launch(queues, N < 3 ? N - 1 : 2, static_cast<std::int64_t>(row_items), first_row);
}

template <int N>
completion_future divide_first_dimension(const queue_set& queues, const index_range<N>& range) {
  return detail::divide_first_dimension(queues, range.extent(), range.lower()[0]);
}

template <integer_like Count>
completion_future divide_first_dimension(const queue_set& queues, Count count) {
  return detail::divide_first_dimension(queues, extent<1>(count));
}

}  // namespace detail

inline namespace HC_DETAIL_TARGET {

/// Divides the first, slowest dimension of `domain`; that of a tiled one between tiles.
template <detail::launch_domain Domain, detail::kernel_over<Domain> Kernel>
completion_future parallel_for_each(const queue_set& queues, const Domain& domain, Kernel kernel,
                                    label name = HC_DETAIL_CALL_SITE) {
  return detail::for_each_after<Domain>(detail::divide_first_dimension(queues, domain),
                                        queues.queues().data(), domain, kernel, name);
}

/// The same for the phase form.
template <int... Sizes, detail::kernel_of<group<Sizes...>> Kernel>
completion_future parallel_for_each_group(const queue_set& queues,
                                          const static_tiled_extent<Sizes...>& domain, Kernel kernel,
                                          label name = HC_DETAIL_CALL_SITE) {
  return detail::for_each_group_after(detail::divide_first_dimension(queues, domain), queues.queues().data(),
                                      domain, kernel, name);
}

}  // namespace HC_DETAIL_TARGET

/// Divides `lp.gridDim[dimension]` between groups, and ignores `lp.view`. The rows of divided views go with
/// `lp.gridIdx[dimension]`.
template <class... Parameters>
completion_future launch_along(const queue_set& queues, int dimension,
                               const grid_kernel<void(const grid_launch_parm&, Parameters...)>& kernel,
                               grid_launch_parm lp, std::type_identity_t<Parameters>... arguments) {
  const completion_future division = detail::divide_launch(queues, dimension, 1);
  lp.view = queues.queues().front();
  return division.then(kernel, lp, std::forward<Parameters>(arguments)...);
}

}  // namespace hc
