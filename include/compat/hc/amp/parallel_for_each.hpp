// C++ AMP's launch, which appears to be synchronous.
#pragma once

#include <hc/amp/accelerator.hpp>
#include <hc/amp/tiles.hpp>
#include <hc/parallel_for_each.hpp>

#include <concepts>

namespace hc::detail::amp {

/// Each item gets its own copy of a mutable kernel.
template <class Kernel, class Index>
HC_DETAIL_INLINE_FN inline void call(const Kernel& kernel, Index position) {
  if constexpr (std::invocable<const Kernel&, Index&>) {
    kernel(position);
  } else {
    Kernel own = kernel;
    own(position);
  }
}

/// Calls an AMP kernel with its own kind of index.
template <class Kernel, class Index>
struct kernel_adapter {
  Kernel kernel;

  HC_FN void operator()(const index<Index::rank>& native) const {
    amp::call(kernel, hc::detail::amp::convert<Index>(native));
  }
};

template <class Kernel, class Index>
struct tiled_kernel_adapter {
  Kernel kernel;

  HC_FN void operator()(const tiled_index<Index::rank>& native) const { amp::call(kernel, Index(native)); }
};

/// A kernel on a GPU can reach only views, which wait by themselves. Others may hold references to anything.
inline void finish_launch(const accelerator_view& queue, const completion_future& launched) {
  if (!queue.get_accelerator().info().is_gpu) launched.get();
}

}  // namespace hc::detail::amp

namespace Concurrency {
inline namespace HC_DETAIL_TARGET {

/// Throws `invalid_compute_domain` unless the extent is positive, and has at most 2^32 - 1 items.
template <int N, std::copy_constructible Kernel>
void parallel_for_each(const accelerator_view& queue, extent<N> domain, const Kernel& kernel,
                       hc::label name = HC_DETAIL_CALL_SITE) {
  namespace amp = hc::detail::amp;
  hc::detail::check_amp_domain(amp::components(domain), {});
  const hc::accelerator_view& native = amp::access::native(queue);
  amp::finish_launch(native, hc::parallel_for_each(native, amp::convert<hc::extent<N>>(domain),
                                                   amp::kernel_adapter<Kernel, index<N>>{kernel}, name));
}

/// It also throws unless the tile divides the extent.
template <int D0, int D1, int D2, std::copy_constructible Kernel>
void parallel_for_each(const accelerator_view& queue, tiled_extent<D0, D1, D2> domain, const Kernel& kernel,
                       hc::label name = HC_DETAIL_CALL_SITE) {
  namespace amp = hc::detail::amp;
  constexpr int rank = tiled_extent<D0, D1, D2>::rank;
  constexpr auto items = static_cast<int>(tiled_extent<D0, D1, D2>::get_tile_extent().size());
  static_assert(items <= 1024, "a tile has at most 1024 items");
  extent<rank> tile = domain.get_tile_extent();
  hc::detail::check_amp_domain(amp::components(domain), amp::components(tile));
  hc::tiled_extent<rank> tiled;
  for (int d = 0; d < rank; ++d) {
    tiled[d] = domain[d];
    tiled.tile_dim[d] = tile[d];
  }
  const hc::accelerator_view& native = amp::access::native(queue);
  amp::tiled_kernel_adapter<Kernel, tiled_index<D0, D1, D2>> adapter = {kernel};
  using static_tiles = std::conditional_t<
      rank == 1, hc::static_tiled_extent<D0>,
      std::conditional_t<rank == 2, hc::static_tiled_extent<D0, D1>, hc::static_tiled_extent<D0, D1, D2>>>;
  amp::finish_launch(native, hc::detail::for_each_after<static_tiles>({}, &native, tiled, adapter, name));
}

/// On the default accelerator.
template <class Domain, std::copy_constructible Kernel>
  requires std::derived_from<Domain, extent<Domain::rank>>
void parallel_for_each(const Domain& domain, const Kernel& kernel, hc::label name = HC_DETAIL_CALL_SITE) {
  static const accelerator_view& queue = *new accelerator_view(accelerator().default_view);
  Concurrency::parallel_for_each(queue, domain, kernel, name);
}

/// @{ With the tile's sizes as template arguments.
template <int D0, int D1 = 0, int D2 = 0, std::copy_constructible Kernel>
void parallel_for_each(const accelerator_view& queue, const extent<tiled_extent<D0, D1, D2>::rank>& domain,
                       const Kernel& kernel, hc::label name = HC_DETAIL_CALL_SITE) {
  Concurrency::parallel_for_each(queue, tiled_extent<D0, D1, D2>(domain), kernel, name);
}

template <int D0, int D1 = 0, int D2 = 0, std::copy_constructible Kernel>
void parallel_for_each(const extent<tiled_extent<D0, D1, D2>::rank>& domain, const Kernel& kernel,
                       hc::label name = HC_DETAIL_CALL_SITE) {
  Concurrency::parallel_for_each(tiled_extent<D0, D1, D2>(domain), kernel, name);
}
/// @}

}  // namespace HC_DETAIL_TARGET
}  // namespace Concurrency
