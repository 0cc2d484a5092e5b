// Launches a lambda or a functor over an extent.
#pragma once

#include <hc/accelerator_view.hpp>
#include <hc/completion_future.hpp>
#include <hc/detail/launch.hpp>
#include <hc/extent.hpp>
#include <hc/index.hpp>
#include <hc/label.hpp>

#include <cstdint>
#include <utility>

namespace hc {
namespace detail {

/// The last two dimensions of the extent are the grid's first two; the others share its third.
template <int N, class Kernel>
struct for_each_body {
  static constexpr int dimensions = N < 3 ? N : 3;
  static constexpr bool has_wide_rows = false;
  static constexpr int argument_count = 0;
  static const void* pointer_argument(const void* /*body*/, int /*position*/) { return nullptr; }
  static std::span<const int> extents(const void* body) {
    return {&static_cast<for_each_body*>(const_cast<void*>(body))->domain[0], N};
  }

  extent<N> domain;
  Kernel kernel;

  HC_FN void operator()(const launch_shape& /*shape*/, const work_item& item) const {
    index<N> position;
    position[N - 1] = static_cast<int>(item.global[0]);
    if constexpr (N >= 2) position[N - 2] = static_cast<int>(item.global[1]);
    if constexpr (N >= 3) {
      std::int64_t rest = item.global[2];
      for (int d = N - 3; d > 0; --d) {
        position[d] = static_cast<int>(rest % domain[d]);
        rest /= domain[d];
      }
      position[0] = static_cast<int>(rest);
    }
    kernel(position);
  }
};

inline namespace HC_DETAIL_TARGET {

template <int N, class Kernel>
completion_future for_each_after(const completion_future& after, const accelerator_view* view,
                                 extent<N> domain, Kernel& kernel, const label& name) {
  static_assert(std::is_class_v<Kernel>, "the kernel must be a lambda or a functor, not a function pointer");
  for_each_body<N, Kernel> body{domain, std::move(kernel)};
  return launch_extent(after, view, &domain[0], N, name, code_of<for_each_body<N, Kernel>>(), &body);
}

}  // namespace HC_DETAIL_TARGET
}  // namespace detail

inline namespace HC_DETAIL_TARGET {

/// Calls a copy of `kernel` once for each index of `domain`, in parallel and in no set order. The last
/// dimension is fastest. A negative extent throws `invalid_compute_domain`; an empty one runs nothing.
template <int N, detail::index_kernel<N> Kernel>
completion_future parallel_for_each(const accelerator_view& queue, const extent<N>& domain, Kernel kernel,
                                    label name = HC_DETAIL_CALL_SITE) {
  return detail::for_each_after({}, &queue, domain, kernel, name);
}

/// The same on the default accelerator's default queue.
template <int N, detail::index_kernel<N> Kernel>
completion_future parallel_for_each(const extent<N>& domain, Kernel kernel,
                                    label name = HC_DETAIL_CALL_SITE) {
  return detail::for_each_after({}, nullptr, domain, kernel, name);
}

}  // namespace HC_DETAIL_TARGET

template <int N, detail::index_kernel<N> Kernel, class Target>
completion_future completion_future::then(const accelerator_view& queue, const extent<N>& domain,
                                          Kernel kernel, label name) const {
  return detail::for_each_after(*this, &queue, domain, kernel, name);
}

}  // namespace hc
