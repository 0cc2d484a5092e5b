// The CPU entry of a kernel in a file that is compiled with hc's plugin. compiler/kernel_request.hpp is the
// other side of this interface.
#pragma once

#include <hc/detail/kernel/cpu_entry.hpp>

namespace hc::detail {

/// What the plugin needs to know of a kernel's launches.
enum plugin_trait : int { with_groups = 1, with_wide_rows = 2, with_local_copies = 4 };

/// The bits above those hold the size of a kernel that the plugin may copy as bytes, or zero.
template <class Body>
inline constexpr int size_trait_of =
    is_cheap_to_copy<Body> && alignof(Body) <= 64 ? int{sizeof(Body)} << 8 : 0;

/// Has no definition. The plugin replaces each call by loops that it builds from `item`, or else by a call of
/// `fallback`. A null `stored` only asks whether the kernel runs without fibers. Its groups have `rank`
/// dimensions, and rows of `tile_width` items unless that is zero.
extern "C" bool hc_needs_compiler_plugin_1(const void* stored, const launch_shape& shape, const item_box& box,
                                           item_entry item, box_entry fallback, int rank, int tile_width,
                                           int traits);

/// The plugin's loops call these. The memory is aligned to a page, and is the caller's until it returns.
extern "C" HC_API void* hc_item_storage_1(std::size_t bytes);
extern "C" [[noreturn]] HC_API void hc_refuse_group_position_1(const char* operation, int position);

/// One item, with a copy of the kernel whose views are plain pointers.
template <class Body>
void single_item(const void* stored, const launch_shape& shape, const work_item& item) {
  const Body& original = *static_cast<const Body*>(stored);
  if constexpr (is_cheap_to_copy<Body>) {
    if constexpr (has_views_to_strip<Body>) this_thread_views.strips_copies = true;
    const Body body = original;  // NOLINT(performance-unnecessary-copy-initialization)
    if constexpr (has_views_to_strip<Body>) this_thread_views.strips_copies = false;
    body(shape, item);
  } else {
    original(shape, item);
  }
}

/// A kernel behind a pointer, as a body for `run_box`.
struct erased_body {
  static constexpr bool has_wide_rows = false;

  void operator()(const launch_shape& shape, const work_item& item) const { run_item(stored, shape, item); }

  item_entry run_item;
  const void* stored;
};

/// For a `static_tiled_extent` whose `tile_dim` the program has changed.
__attribute__((noinline)) inline bool run_with_other_tiles(const erased_body& body, const launch_shape& shape,
                                                           const item_box& box) {
  loop_link loop;
  detail::run_box(body, shape, box, loop);
  return false;
}

template <class Body>
inline constexpr int tile_width_of = 0;

template <class Body>
  requires(Body::tile_width > 0)
inline constexpr int tile_width_of<Body> = Body::tile_width;

/// As `cpu_entry`: an empty box asks whether a box may hold many groups, which with loops it may. `hc::query`
/// passes a null `stored` too, to ask whether the kernel runs without fibers.
template <class Body>
bool plugin_entry(const void* stored, const launch_shape& shape, const item_box& box) {
  if constexpr (whole_group_body<Body>) {
    return detail::hc_needs_compiler_plugin_1(stored, shape, box, nullptr, &cpu_entry<Body>, 0, 0,
                                              with_groups | size_trait_of<Body>);
  } else {
    constexpr int width = tile_width_of<Body>;
    if (width != 0 && stored != nullptr && shape.group[0] != width)
      return detail::run_with_other_tiles({&checked_entry<Body>, stored}, shape, box);
    return detail::hc_needs_compiler_plugin_1(
        stored, shape, box, &single_item<Body>, &cpu_entry<Body>, Body::guarded_dimensions, width,
        (Body::has_groups ? with_groups : 0) | (Body::has_wide_rows ? with_wide_rows : 0) |
            (is_cheap_to_copy<Body> ? with_local_copies : 0) | size_trait_of<Body>);
  }
}

}  // namespace hc::detail
