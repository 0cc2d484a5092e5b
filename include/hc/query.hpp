// What a kernel takes of an accelerator.
#pragma once

#include <hc/accelerator.hpp>
#include <hc/grid_launch.hpp>
#include <hc/label.hpp>
#include <hc/parallel_for_each.hpp>
#include <hc/parallel_for_each_group.hpp>

#include <cstddef>
#include <optional>
#include <string>

namespace hc {

/// One kernel on one accelerator. An empty member is not known there.
struct kernel_info {
  std::string name;                                 ///< As in profiles and errors.
  std::optional<int> registers;                     ///< Of an item. AMD counts only vector registers.
  std::optional<std::size_t> group_memory_bytes;    ///< Its `tile_static` variables.
  std::optional<std::size_t> private_memory_bytes;  ///< Of an item: its stack and spilled registers.
  int max_group_size = 0;                           ///< The items of the largest group that it can have.
  // The next member fills what is padding in stored modules, which take this structure by value.
  std::optional<bool> uses_fibers;  ///< On a CPU: its barriers switch fibers, and are not compiled to loops.
  std::size_t max_dynamic_group_memory_bytes = 0;  ///< The most that a launch of it can ask for.

  int group_size = 0;               ///< The group that the next two are for.
  int groups_per_compute_unit = 0;  ///< How many of those one compute unit holds at a time.
  std::optional<double> occupancy;  ///< The share of a GPU's wavefront slots that they fill, up to 1.
};

/// The group whose occupancy is wanted.
struct query_options {
  int group_size = 0;                          ///< Zero means what a long one-dimensional launch gets.
  std::size_t dynamic_group_memory_bytes = 0;  ///< As `groupMemBytes`.
};

namespace detail {

HC_DETAIL_SHARES_STRING HC_API kernel_info query_grid(const kernel_identity& kernel,
                                                      const accelerator& target,
                                                      const query_options& options);
HC_DETAIL_SHARES_STRING HC_API kernel_info query_extent(const kernel_code& code, const compute_domain& domain,
                                                        const accelerator& target, const label& name);
/// With the `body` that a launch would have.
HC_DETAIL_SHARES_STRING HC_API kernel_info query_extent(const kernel_code& code, const compute_domain& domain,
                                                        const accelerator& target, const label& name,
                                                        const void* body);

template <int N>
compute_domain domain_of(const tiled_extent<N>& domain, bool is_phase_form = false) {
  return {&const_cast<tiled_extent<N>&>(domain)[0], N, domain.tile_dim,
          domain.get_dynamic_group_segment_size(), is_phase_form};
}

/// The CPU's entry of a kernel that holds views answers only if it has a body to copy.
template <class Body, int N, class Kernel>
kernel_info query_tiled(const kernel_code& code, const Kernel& kernel, const tiled_extent<N>& domain,
                        const accelerator& target, const label& name) {
  if constexpr (has_views_to_strip<Body>) {
    const Body body{{domain, kernel}};
    return detail::query_extent(code, detail::domain_of(domain), target, name, &body);
  } else {
    return detail::query_extent(code, detail::domain_of(domain), target, name);
  }
}

}  // namespace detail

/// Runs nothing. Throws as a launch would: `unsupported_feature` on `host` and for CPU-only code on a GPU,
/// and `invalid_compute_domain` for a group beyond the kernel's limits.
template <class Signature>
kernel_info query(const grid_kernel<Signature>& kernel, const accelerator& target = {},
                  const query_options& options = {}) {
  return detail::query_grid(detail::kernel_access::identity_of(kernel), target, options);
}

inline namespace HC_DETAIL_TARGET {

/// The same for a kernel of `parallel_for_each`, with the group that a launch over `domain` gets.
template <int N, detail::function_of_position<N> Kernel>
kernel_info query(const Kernel& /*kernel*/, extent<N> domain, const accelerator& target = {},
                  label name = HC_DETAIL_CALL_SITE) {
  return detail::query_extent(detail::code_of<detail::untiled_body<N, Kernel>>(), {&domain[0], N}, target,
                              name);
}

/// The same over a range.
template <int N, detail::function_of_position<N> Kernel>
kernel_info query(const Kernel& /*kernel*/, const index_range<N>& domain, const accelerator& target = {},
                  label name = HC_DETAIL_CALL_SITE) {
  extent<N> lengths = domain.extent();
  return detail::query_extent(detail::code_of<detail::range_body<N, Kernel>>(), {&lengths[0], N}, target,
                              name);
}

/// The same over a count.
template <detail::integer_like Count, detail::kernel_over<Count> Kernel>
kernel_info query(const Kernel& /*kernel*/, Count count, const accelerator& target = {},
                  label name = HC_DETAIL_CALL_SITE) {
  extent<1> domain(count);
  return detail::query_extent(detail::code_of<detail::counted_body<Kernel>>(), {&domain[0], 1}, target, name);
}

/// The same over tiles, with their dynamic group memory.
template <int N, detail::kernel_of<tiled_index<N>> Kernel>
kernel_info query(const Kernel& kernel, const tiled_extent<N>& domain, const accelerator& target = {},
                  label name = HC_DETAIL_CALL_SITE) {
  using body_type = detail::tiled_body<N, Kernel>;
  return detail::query_tiled<body_type>(detail::code_of<body_type>(), kernel, domain, target, name);
}

/// The same over tiles whose sizes are template arguments, and so give the kernel its launch bound.
template <int First, int... Rest, detail::kernel_of<tiled_index<1 + sizeof...(Rest)>> Kernel>
  requires(!detail::kernel_of<Kernel, group<First, Rest...>>)
kernel_info query(const Kernel& kernel, const static_tiled_extent<First, Rest...>& domain,
                  const accelerator& target = {}, label name = HC_DETAIL_CALL_SITE) {
  using body_type = detail::tiled_body<1 + sizeof...(Rest), Kernel,
                                       detail::tile_width_over<static_tiled_extent<First, Rest...>>>;
  return detail::query_tiled<body_type>(
      detail::code_of<body_type, detail::launch_bound_of_tile<First, Rest...>>(), kernel, domain, target,
      name);
}

/// The same for a kernel of `parallel_for_each_group`.
template <int First, int... Rest, detail::kernel_of<group<First, Rest...>> Kernel>
kernel_info query(const Kernel& /*kernel*/, const static_tiled_extent<First, Rest...>& domain,
                  const accelerator& target = {}, label name = HC_DETAIL_CALL_SITE) {
  return detail::query_extent(detail::code_of<detail::group_body<Kernel, First, Rest...>>(),
                              detail::domain_of(domain, true), target, name);
}

}  // namespace HC_DETAIL_TARGET
}  // namespace hc
