// Turns the two kinds of launch into commands.
#include "base/text.hpp"
#include "coherence/capture.hpp"
#include "future/access.hpp"
#include "launch/division.hpp"
#include "queue/command.hpp"
#include "queue/registry.hpp"

#include <hc/detail/kernel/grid_body.hpp>
#include <hc/exception.hpp>
#include <hc/extent.hpp>
#include <hc/grid_launch_parm.hpp>
#include <hc/index_range.hpp>
#include <hc/tiled_extent.hpp>

#include <algorithm>
#include <span>

namespace hc::detail {
namespace {

/// Validates one launch, and submits it.
class launch_builder {
 public:
  launch_builder(queue& owner, const profile::name& name) : queue_(owner), name_(name) {}

  launch_shape shape_of(const grid_launch_parm& lp) const {
    launch_shape shape;
    shape.group_memory_bytes = checked_group_memory(lp.groupMemBytes);
    for (int d = 0; d < 3; ++d) {
      if (lp.gridDim[d] < 0) refuse("gridDim[", d, "] of ", lp.gridDim[d], " is negative");
      if (lp.groupDim[d] < 0) refuse("groupDim[", d, "] of ", lp.groupDim[d], " is negative");
      shape.grid[d] = lp.gridDim[d];
    }
    if ((lp.groupDim[0] | lp.groupDim[1] | lp.groupDim[2]) != 0) round_up_to_groups(shape, lp);
    if (!has_countable_items(shape)) refuse_item_count("grid ", list<std::int64_t>(lp.gridDim));
    return shape;
  }

  launch_shape shape_of(const compute_domain& domain) const {
    const std::span<const int> extents(domain.extents, static_cast<std::size_t>(domain.rank));
    if (std::ranges::min(extents) < 0) refuse("extent ", list(extents), " is negative");
    launch_shape shape;
    bool overflows = false;
    for (std::size_t from_last = 0; from_last < extents.size(); ++from_last) {
      std::int64_t& size = shape.grid[std::min<std::size_t>(from_last, 2)];
      overflows |= __builtin_mul_overflow(size, extents[extents.size() - 1 - from_last], &size);
    }
    if (std::ranges::min(extents) > 0 && (overflows || !has_countable_items(shape))) {
      refuse_item_count("extent ", list(extents));
    }
    if (domain.tile != nullptr) cut_into_tiles(shape, domain);
    return shape;
  }

  completion_future launch(const completion_future& after, const launch_shape& shape, const kernel_code& code,
                           void* body) const {
    if (const int items = shape.group[0] * shape.group[1] * shape.group[2];
        items > most_items_of(code, items))
      refuse("group of ", items, " items exceeds this kernel's launch bound of ", code.launch_bound);
    command_request request = {.activity = profile::activity::kernel,
                               .name = name_,
                               .task = launch_work{&variant_for(code, shape), body, shape},
                               .payload = code.body,
                               .payload_source = body,
                               .bind_views = code.body.copy != nullptr || are_array_references_allowed()
                                                 ? bind_kernel_views
                                                 : nullptr};
    if (is_empty(shape)) {
      request.task = marker_work{};
      request.payload = {};
      request.bind_views = nullptr;
    }
    if (const division* parts = division::in(after)) return parts->submit_parts(request);
    if (const auto take = take_abi_1_division.load(std::memory_order_relaxed)) {
      if (const completion_future taken = take(); taken.valid())
        return division::in(taken)->submit_parts(request);
    }
    return submit(queue_, after, request);
  }

  /// Only `host` has no room for a group.
  void require_kernels() const {
    if (limits().max_group_size != 0) return;
    throw unsupported_feature(describe(profile::activity::kernel, name_, queue_) +
                              ": this accelerator holds memory and runs no kernel; use \"cpu\"");
  }

 private:
  const accelerator_info& limits() const noexcept { return queue_.accelerator().info(); }

  static bool is_empty(const launch_shape& shape) noexcept { return std::ranges::min(shape.grid) == 0; }

  static bool has_countable_items(const launch_shape& shape) noexcept {
    std::int64_t items = 0;
    return is_empty(shape) || (!__builtin_mul_overflow(shape.grid[0], shape.grid[1], &items) &&
                               !__builtin_mul_overflow(items, shape.grid[2], &items));
  }

  std::size_t checked_group_memory(std::size_t bytes) const {
    if (bytes <= limits().max_group_memory_bytes) return bytes;
    refuse("group memory of ", bytes, " bytes exceeds the limit of ", limits().max_group_memory_bytes);
  }

  void check_group_size(const launch_shape& shape) const {
    std::int64_t items = std::int64_t{shape.group[0]} * shape.group[1];
    if (__builtin_mul_overflow(items, shape.group[2], &items)) {
      refuse("group of ", list<int>(shape.group), " items exceeds the limit of ", limits().max_group_size);
    }
    if (items > limits().max_group_size) {
      refuse("group of ", items, " items exceeds the limit of ", limits().max_group_size);
    }
  }

  void cut_into_tiles(launch_shape& shape, const compute_domain& domain) const {
    const std::span<const int> tile(domain.tile, static_cast<std::size_t>(domain.rank));
    // Old programs derive the tile from the extent, so that both are zero when there is no work.
    if (std::ranges::min(tile) == 0 && is_empty(shape)) {
      std::ranges::fill(shape.group, 1);
      return;
    }
    if (std::ranges::min(tile) <= 0) refuse("tile ", list(tile), " is not positive");
    for (int d = 0; d < 3; ++d) shape.group[d] = d < domain.rank ? domain.tile[domain.rank - 1 - d] : 1;
    check_group_size(shape);
    for (int d = 0; d < domain.rank; ++d) {
      if (shape.group[d] > limits().max_group_dim[d]) {
        refuse("tile ", list(tile), " exceeds the limit of ", limits().max_group_dim[d], " in dimension ",
               domain.rank - 1 - d);
      }
      if (domain.needs_whole_tiles && !is_empty(shape) && shape.grid[d] % shape.group[d] != 0) {
        refuse("tile ", list(tile), " does not divide extent ", list<int>({domain.extents, tile.size()}),
               ": use pad() or truncate()");
      }
    }
    shape.group_memory_bytes = checked_group_memory(domain.group_memory_bytes);
  }

  void round_up_to_groups(launch_shape& shape, const grid_launch_parm& lp) const {
    for (int d = 0; d < 3; ++d) shape.group[d] = std::max(lp.groupDim[d], 1);
    check_group_size(shape);
    for (int d = 0; d < 3; ++d) {
      if (shape.group[d] > limits().max_group_dim[d]) {
        refuse("groupDim[", d, "] of ", shape.group[d], " exceeds the limit of ", limits().max_group_dim[d]);
      }
      if (shape.grid[d] != 0 &&
          __builtin_mul_overflow(groups_along(shape, d), shape.group[d], &shape.grid[d])) {
        refuse_item_count("grid ", list<std::int64_t>(lp.gridDim));
      }
    }
  }

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    throw invalid_compute_domain(text(describe(profile::activity::kernel, name_, queue_), ": ", parts...));
  }

  [[noreturn]] void refuse_item_count(const char* noun, const std::string& sizes) const {
    refuse(noun, sizes, " exceeds the limit of ", INT64_MAX, " items");
  }

  queue& queue_;
  const profile::name name_;
};

}  // namespace

completion_future launch_grid(const completion_future& after, const grid_launch_parm& lp,
                              const char* kernel_name, const kernel_code& code, void* body) {
  const launch_builder builder(
      lp.view ? queue_of(lp.view) : default_queue(),
      {.text = lp.name != nullptr ? lp.name : kernel_name, .is_static = lp.name == nullptr});
  builder.require_kernels();
  return builder.launch(after, builder.shape_of(lp), code, body);
}

completion_future launch_extent(const completion_future& after, const accelerator_view* view,
                                const compute_domain& domain, const label& name, const kernel_code& code,
                                void* body) {
  const launch_builder builder(view != nullptr ? queue_of(*view) : default_queue(), access::name_of(name));
  builder.require_kernels();
  return builder.launch(after, builder.shape_of(domain), code, body);
}

void throw_extent_component(long long value) {
  throw invalid_compute_domain(
      text("extent: component ", value, " does not fit an int, whose limit is ", INT_MAX));
}

void throw_extent_component(unsigned long long value) {
  throw invalid_compute_domain(
      text("extent: component ", value, " does not fit an int, whose limit is ", INT_MAX));
}

void throw_index_range(const int* lower, const int* upper, int rank) {
  const auto count = static_cast<std::size_t>(rank);
  const bool is_reversed = !std::equal(lower, lower + rank, upper, std::less_equal());
  throw invalid_compute_domain(text("index_range from ", list<int>({lower, count}), " to ",
                                    list<int>({upper, count}), ": ",
                                    is_reversed ? std::string("an upper bound is below its lower bound")
                                                : text("a length exceeds the limit of ", INT_MAX)));
}

void throw_empty_tile(const char* operation, int size) {
  throw invalid_compute_domain(text(operation, ": a tile size of ", size, " is not positive"));
}

void throw_extent_size(const int* components, int rank) {
  const std::span<const int> sizes(components, static_cast<std::size_t>(rank));
  throw invalid_compute_domain(text("size of extent ", list(sizes), ": ",
                                    std::ranges::min(sizes) < 0 ? std::string("a component is negative")
                                                                : text("exceeds the limit of ", INT64_MAX)));
}

}  // namespace hc::detail
