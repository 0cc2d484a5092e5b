// Launches a lambda or a functor over a count, an extent or a range of indices.
#pragma once

#include <hc/accelerator_view.hpp>
#include <hc/completion_future.hpp>
#include <hc/detail/abi/launch.hpp>
#include <hc/detail/kernel/extent_body.hpp>
#include <hc/detail/kernel/misuse.hpp>
#include <hc/extent.hpp>
#include <hc/index.hpp>
#include <hc/index_range.hpp>
#include <hc/label.hpp>
#include <hc/tiled_extent.hpp>
#include <hc/tiled_index.hpp>

#include <utility>

namespace hc {
namespace detail {
inline namespace HC_DETAIL_TARGET {

template <class /*Domain*/, int N, class Kernel>
completion_future for_each_after(const completion_future& after, const accelerator_view* view,
                                 extent<N> domain, Kernel& kernel, const label& name) {
  untiled_body<N, Kernel> body{{domain, std::move(kernel)}};
  return detail::launch_extent(after, view, {&domain[0], N}, name, detail::code_of<untiled_body<N, Kernel>>(),
                               &body);
}

template <class /*Domain*/, integer_like Count, class Kernel>
completion_future for_each_after(const completion_future& after, const accelerator_view* view, Count count,
                                 Kernel& kernel, const label& name) {
  extent<1> domain(count);
  counted_body<Kernel> body{{domain, std::move(kernel)}};
  return detail::launch_extent(after, view, {&domain[0], 1}, name, detail::code_of<counted_body<Kernel>>(),
                               &body);
}

template <class /*Domain*/, int N, class Kernel>
completion_future for_each_after(const completion_future& after, const accelerator_view* view,
                                 const index_range<N>& range, Kernel& kernel, const label& name) {
  range_body<N, Kernel> body{{}, std::move(kernel)};
  for (int d = 0; d < N; ++d) {
    body.lengths_then_lower[d] = range.upper()[d] - range.lower()[d];
    body.lengths_then_lower[N + d] = range.lower()[d];
  }
  return detail::launch_extent(after, view, {&body.lengths_then_lower[0], N}, name,
                               detail::code_of<range_body<N, Kernel>>(), &body);
}

template <class Domain, int N, class Kernel>
completion_future for_each_after(const completion_future& after, const accelerator_view* view,
                                 tiled_extent<N> domain, Kernel& kernel, const label& name) {
  using body_type = tiled_body<N, Kernel, tile_width_over<Domain>>;
  body_type body{{domain, std::move(kernel)}};
  return detail::launch_extent(after, view,
                               {&domain[0], N, domain.tile_dim, domain.get_dynamic_group_segment_size()},
                               name, detail::code_of<body_type, launch_bound_over<Domain>>(), &body);
}

}  // namespace HC_DETAIL_TARGET
}  // namespace detail

inline namespace HC_DETAIL_TARGET {

/// Calls a copy of `kernel` once for each index of `domain`, in parallel and in no set order. The domain is a
/// count, an extent or an `index_range`, and its last dimension is fastest. The kernel takes an `index`, or
/// an `int` for each dimension. Over a tiled extent it takes a `tiled_index`. A negative extent, or a tile
/// beyond the accelerator's limits, throws `invalid_compute_domain`; an empty domain runs nothing.
template <detail::launch_domain Domain, detail::kernel_over<Domain> Kernel>
completion_future parallel_for_each(const accelerator_view& queue, const Domain& domain, Kernel kernel,
                                    label name = HC_DETAIL_CALL_SITE) {
  return detail::for_each_after<Domain>({}, &queue, domain, kernel, name);
}

/// The same on the default accelerator's default queue.
template <detail::launch_domain Domain, detail::kernel_over<Domain> Kernel>
completion_future parallel_for_each(const Domain& domain, Kernel kernel, label name = HC_DETAIL_CALL_SITE) {
  return detail::for_each_after<Domain>({}, nullptr, domain, kernel, name);
}

// clang-format off
/// @cond
template <class... Arguments> requires detail::misused<detail::misuse::not_copyable, Arguments...>
completion_future parallel_for_each(Arguments&&...) HC_DETAIL_WRONG("A kernel is copied, so capture a pointer or a view in place of what cannot be.");
template <class... Arguments> requires detail::misused<detail::misuse::changes_itself, Arguments...>
completion_future parallel_for_each(Arguments&&...) HC_DETAIL_WRONG("A kernel is called as const, so remove mutable from the lambda, or make operator() const.");
template <class... Arguments> requires detail::misused<detail::misuse::untiled_parameters, Arguments...>
completion_future parallel_for_each(Arguments&&...) HC_DETAIL_WRONG("Over a domain of rank N, a kernel takes (hc::index<N> i), or N integers as in (int j, int i).");
template <class... Arguments> requires detail::misused<detail::misuse::tiled_parameter, Arguments...>
completion_future parallel_for_each(Arguments&&...) HC_DETAIL_WRONG("Over a tiled extent of rank N, a kernel takes (hc::tiled_index<N> t).");
/// @endcond
// clang-format on

}  // namespace HC_DETAIL_TARGET

template <detail::launch_domain Domain, detail::kernel_over<Domain> Kernel, class Target>
completion_future completion_future::then(const accelerator_view& queue, const Domain& domain, Kernel kernel,
                                          label name) const {
  return detail::for_each_after<Domain>(*this, &queue, domain, kernel, name);
}

}  // namespace hc
