// Launches a kernel of the phase form.
#pragma once

#include <hc/accelerator_view.hpp>
#include <hc/completion_future.hpp>
#include <hc/detail/abi/launch.hpp>
#include <hc/detail/kernel/extent_body.hpp>
#include <hc/group.hpp>
#include <hc/label.hpp>
#include <hc/tiled_extent.hpp>

#include <utility>

namespace hc {
namespace detail {

template <class Kernel, int... Sizes>
struct group_body : extent_body<sizeof...(Sizes), Kernel> {
  static constexpr int guarded_dimensions = 0;
  static constexpr bool has_groups = true;
  static constexpr int launch_bound = launch_bound_of_tile<Sizes...>;

  HC_FN HC_DETAIL_INLINE_CALLS void operator()(const launch_shape& shape, const work_item& item) const {
    auto items = group_access::make<group<Sizes...>>(shape, item);
    this->kernel(items);
  }

  HC_DETAIL_INLINE_CALLS void run_whole_groups(const item_box& box) const {
    using position = index<sizeof...(Sizes)>;
    int first[3] = {0, 0, 0};
    int last[3] = {1, 1, 1};
    int d = sizeof...(Sizes);
    for (const int size : {Sizes...}) {
      --d;
      first[d] = static_cast<int>(box.first[d] / size);
      last[d] = static_cast<int>(box.last[d] / size);
    }
    for (int z = first[2]; z < last[2]; ++z) {
      for (int y = first[1]; y < last[1]; ++y) {
        for (int x = first[0]; x < last[0]; ++x) {
          auto items = group_access::make<group<Sizes...>>(detail::reversed<position>({x, y, z}));
          this->kernel(items);
        }
      }
    }
  }
};

inline namespace HC_DETAIL_TARGET {

template <int... Sizes, class Kernel>
completion_future for_each_group_after(const completion_future& after, const accelerator_view* view,
                                       static_tiled_extent<Sizes...> domain, Kernel& kernel,
                                       const label& name) {
  using body_type = group_body<Kernel, Sizes...>;
  const int tile[] = {Sizes...};
  body_type body{{domain, std::move(kernel)}};
  return detail::launch_extent(after, view,
                               {.extents = &domain[0],
                                .rank = sizeof...(Sizes),
                                .tile = tile,
                                .group_memory_bytes = domain.get_dynamic_group_segment_size(),
                                .needs_whole_tiles = true},
                               name, detail::code_of<body_type>(), &body);
}

}  // namespace HC_DETAIL_TARGET
}  // namespace detail

inline namespace HC_DETAIL_TARGET {

/// Calls a copy of `kernel` with the `group` of each tile, in parallel and in no set order. Its phases are
/// plain loops on a CPU. Throws `invalid_compute_domain` unless the tile divides the extent.
template <int... Sizes, detail::kernel_of<group<Sizes...>> Kernel>
completion_future parallel_for_each_group(const accelerator_view& queue,
                                          const static_tiled_extent<Sizes...>& domain, Kernel kernel,
                                          label name = HC_DETAIL_CALL_SITE) {
  return detail::for_each_group_after({}, &queue, domain, kernel, name);
}

/// The same on the default accelerator's default queue.
template <int... Sizes, detail::kernel_of<group<Sizes...>> Kernel>
completion_future parallel_for_each_group(const static_tiled_extent<Sizes...>& domain, Kernel kernel,
                                          label name = HC_DETAIL_CALL_SITE) {
  return detail::for_each_group_after({}, nullptr, domain, kernel, name);
}

// clang-format off
/// @cond
template <int... Sizes, class Kernel> requires(!detail::kernel_of<Kernel, group<Sizes...>>)
completion_future parallel_for_each_group(const accelerator_view&, const static_tiled_extent<Sizes...>&, Kernel, label = "") HC_DETAIL_WRONG("Over tile<A, B>(), a kernel of the phase form takes (hc::group<A, B>& g), and is not mutable.");
template <int... Sizes, class Kernel> requires(!detail::kernel_of<Kernel, group<Sizes...>>)
completion_future parallel_for_each_group(const static_tiled_extent<Sizes...>&, Kernel, label = "") HC_DETAIL_WRONG("Over tile<A, B>(), a kernel of the phase form takes (hc::group<A, B>& g), and is not mutable.");
/// @endcond
// clang-format on

}  // namespace HC_DETAIL_TARGET

template <int... Sizes, detail::kernel_of<group<Sizes...>> Kernel, class Target>
completion_future completion_future::then_for_each_group(const accelerator_view& queue,
                                                         const static_tiled_extent<Sizes...>& domain,
                                                         Kernel kernel, label name) const {
  return detail::for_each_group_after(*this, &queue, domain, kernel, name);
}

}  // namespace hc
