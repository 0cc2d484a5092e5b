// The one path by which a kernel reaches the runtime.
#pragma once

#include <hc/accelerator_view.hpp>
#include <hc/completion_future.hpp>
#include <hc/detail/abi/erased.hpp>
#include <hc/detail/abi/grid.hpp>
#include <hc/detail/kernel/access_checks.hpp>
#include <hc/detail/kernel/cpu_entry.hpp>
#include <hc/detail/kernel/gpu_entry.hpp>
#include <hc/detail/kernel/plugin_entry.hpp>
#include <hc/detail/kernel/unaliased_entry.hpp>
#include <hc/label.hpp>

#include <span>

namespace hc::detail {

/// A kernel with its type erased. Its "body" is the user's function together with its arguments.
struct kernel_code {
  erased_type body;
  box_entry run_on_cpu;
  item_entry run_on_fiber;
  item_entry run_checked;
  bool has_groups;  ///< Its items can reach a barrier and group memory.
  // The next four fill what is padding in the first modules that were stored, so they are zero there.
  bool has_small_group_variant;  ///< It is the next element of an array, and its launch bound is lower.
  bool has_lower_bounds;         ///< `extents` then gives the lengths, followed by the lower bounds.
  bool has_unaliased_variant;    ///< It is the next element of an array, and runs `unaliased_entry`.
  int launch_bound;              ///< The most items of a group, or `no_launch_bound`.
  const void* (*gpu_handle)();   ///< Returns null if the file was compiled for the CPU alone.
  int argument_count;
  // These two also fill what is padding in the first modules.
  bool has_plugin_entry;        ///< `run_on_cpu` is a `plugin_entry`.
  bool has_instrumented_entry;  ///< `run_checked` is an `instrumented_entry`.
  /// The argument at `position` if it is a data pointer, else null.
  const void* (*pointer_argument)(const void* body, int position);
  /// Those of a `parallel_for_each`; none for a grid launch.
  std::span<const int> (*extents)(const void* body);
};

/// Validates the launch and moves from `body`. An empty `view` means the default queue.
HC_API completion_future launch_grid(const completion_future& after, const grid_launch_parm& lp,
                                     const char* kernel_name, const kernel_code& code, void* body);

/// The domain of a `parallel_for_each`. Its arrays have `rank` components, slowest first.
struct compute_domain {
  const int* extents;
  int rank;
  const int* tile = nullptr;
  std::size_t group_memory_bytes = 0;
  bool needs_whole_tiles = false;
};

/// A null `view` means the default queue.
HC_API completion_future launch_extent(const completion_future& after, const accelerator_view* view,
                                       const compute_domain& domain, const label& name,
                                       const kernel_code& code, void* body);

template <class Body>
concept body_with_lower_bounds = Body::has_lower_bounds;

inline namespace HC_DETAIL_TARGET {

template <class Body, int LaunchBound>
constexpr kernel_code describe_kernel(bool has_small_group_variant) {
#ifdef HC_DETAIL_INSTRUMENTS_KERNELS
  constexpr bool is_instrumented = true;
  constexpr item_entry run_checked = &instrumented_entry<Body>;
#else
  constexpr bool is_instrumented = false;
  constexpr item_entry run_checked = &checked_entry<Body>;
#endif
  return {.body = detail::erase_kernel<Body>(),
#if HC_DETAIL_HAS_PLUGIN
          .run_on_cpu = &plugin_entry<Body>,
          // Only a kernel of the barrier form starts fibers on `cpu`, so the others need no further copy.
          .run_on_fiber = !Body::has_groups || whole_group_body<Body> ? run_checked
                          : has_views_to_strip<Body>                  ? &single_item<Body>
                                                                      : &checked_entry<Body>,
#else
          .run_on_cpu = &cpu_entry<Body>,
          .run_on_fiber = detail::fiber_entry_of<Body>(),
#endif
          .run_checked = run_checked,
          .has_groups = Body::has_groups,
          .has_small_group_variant = has_small_group_variant,
          .has_lower_bounds = body_with_lower_bounds<Body>,
          .has_unaliased_variant = false,
          .launch_bound = LaunchBound,
          .gpu_handle = &gpu_handle<Body, LaunchBound>,
          .argument_count = Body::argument_count,
          .has_plugin_entry = HC_DETAIL_HAS_PLUGIN != 0,
          .has_instrumented_entry = is_instrumented,
          .pointer_argument = &Body::pointer_argument,
          .extents = &Body::extents};
}

template <class Body, int LaunchBound>
constexpr kernel_code describe_aliasing_variant(bool is_unaliased) {
  kernel_code code = detail::describe_kernel<Body, LaunchBound>(false);
  code.has_unaliased_variant = !is_unaliased;
  if (is_unaliased) code.run_on_cpu = &unaliased_entry<Body>;
  return code;
}

template <class Body, int LaunchBound = Body::launch_bound>
const kernel_code& code_of() {
  if constexpr (LaunchBound == no_launch_bound && compiles_small_group_variants) {
    static constexpr kernel_code variants[] = {detail::describe_kernel<Body, LaunchBound>(true),
                                               detail::describe_kernel<Body, usual_group_size>(false)};
    return variants[0];
  } else if constexpr (gains_from_unaliased_entry<Body>) {
    static constexpr kernel_code variants[] = {detail::describe_aliasing_variant<Body, LaunchBound>(false),
                                               detail::describe_aliasing_variant<Body, LaunchBound>(true)};
    return variants[0];
  } else {
    static constexpr kernel_code code = detail::describe_kernel<Body, LaunchBound>(false);
    return code;
  }
}

}  // namespace HC_DETAIL_TARGET
}  // namespace hc::detail
