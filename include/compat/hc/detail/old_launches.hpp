// The kernels that HCC launched and hc refuses: those that are not const, and those that take no index.
#pragma once

#include <hc/parallel_for_each.hpp>

#include <concepts>
#include <utility>

namespace hc {
namespace detail {

template <class Kernel, class Domain>
concept old_kernel_over = std::copy_constructible<Kernel> && !kernel_over<Kernel, Domain> &&
                          (std::invocable<Kernel&, index_of<Domain>&> || std::invocable<Kernel&>);

/// Each item gets its own copy of the kernel.
template <class Kernel, class Index>
struct old_kernel {
  Kernel kernel;

  HC_DETAIL_INLINE_FN void operator()([[maybe_unused]] Index& position) const {
    Kernel own = kernel;
    if constexpr (std::invocable<Kernel&, Index&>) {
      own(position);
    } else {
      own();
    }
  }
};

}  // namespace detail

inline namespace HC_DETAIL_TARGET {

// These take their arguments by value, or the overloads that explain a wrong kernel would be a better match.
// NOLINTBEGIN(performance-unnecessary-value-param)
/// @{ For a kernel whose `operator()` is not const, or takes no index.
template <detail::launch_domain Domain, detail::old_kernel_over<Domain> Kernel>
completion_future parallel_for_each(accelerator_view queue, Domain domain, Kernel kernel,
                                    label name = HC_DETAIL_CALL_SITE) {
  return hc::parallel_for_each(queue, domain,
                               detail::old_kernel<Kernel, detail::index_of<Domain>>{std::move(kernel)}, name);
}

template <detail::launch_domain Domain, detail::old_kernel_over<Domain> Kernel>
completion_future parallel_for_each(Domain domain, Kernel kernel, label name = HC_DETAIL_CALL_SITE) {
  return hc::parallel_for_each(domain,
                               detail::old_kernel<Kernel, detail::index_of<Domain>>{std::move(kernel)}, name);
}
/// @}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace HC_DETAIL_TARGET
}  // namespace hc
