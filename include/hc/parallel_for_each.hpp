// Launches a lambda or a functor over an extent.
#pragma once

#include <hc/accelerator_view.hpp>
#include <hc/completion_future.hpp>
#include <hc/detail/abi/launch.hpp>
#include <hc/detail/kernel/extent_body.hpp>
#include <hc/extent.hpp>
#include <hc/index.hpp>
#include <hc/label.hpp>
#include <hc/tiled_extent.hpp>
#include <hc/tiled_index.hpp>

#include <utility>

namespace hc {
namespace detail {
inline namespace HC_DETAIL_TARGET {

template <int /*LaunchBound*/, int N, class Kernel>
completion_future for_each_after(const completion_future& after, const accelerator_view* view,
                                 extent<N> domain, Kernel& kernel, const label& name) {
  untiled_body<N, Kernel> body{{domain, std::move(kernel)}};
  return detail::launch_extent(after, view, {&domain[0], N}, name, detail::code_of<untiled_body<N, Kernel>>(),
                               &body);
}

template <int LaunchBound, int N, class Kernel>
completion_future for_each_after(const completion_future& after, const accelerator_view* view,
                                 tiled_extent<N> domain, Kernel& kernel, const label& name) {
  tiled_body<N, Kernel> body{{domain, std::move(kernel)}};
  return detail::launch_extent(after, view,
                               {&domain[0], N, domain.tile_dim, domain.get_dynamic_group_segment_size()},
                               name, detail::code_of<tiled_body<N, Kernel>, LaunchBound>(), &body);
}

}  // namespace HC_DETAIL_TARGET
}  // namespace detail

inline namespace HC_DETAIL_TARGET {

/// Calls a copy of `kernel` once for each index of `domain`, in parallel and in no set order. The last
/// dimension is fastest. Over a tiled extent it gets a `tiled_index`. A negative extent, or a tile beyond the
/// accelerator's limits, throws `invalid_compute_domain`; an empty extent runs nothing.
template <detail::any_extent Domain, detail::kernel_over<Domain> Kernel>
completion_future parallel_for_each(const accelerator_view& queue, const Domain& domain, Kernel kernel,
                                    label name = HC_DETAIL_CALL_SITE) {
  return detail::for_each_after<detail::launch_bound_over<Domain>>({}, &queue, domain, kernel, name);
}

/// The same on the default accelerator's default queue.
template <detail::any_extent Domain, detail::kernel_over<Domain> Kernel>
completion_future parallel_for_each(const Domain& domain, Kernel kernel, label name = HC_DETAIL_CALL_SITE) {
  return detail::for_each_after<detail::launch_bound_over<Domain>>({}, nullptr, domain, kernel, name);
}

}  // namespace HC_DETAIL_TARGET

template <detail::any_extent Domain, detail::kernel_over<Domain> Kernel, class Target>
completion_future completion_future::then(const accelerator_view& queue, const Domain& domain, Kernel kernel,
                                          label name) const {
  return detail::for_each_after<detail::launch_bound_over<Domain>>(*this, &queue, domain, kernel, name);
}

}  // namespace hc
