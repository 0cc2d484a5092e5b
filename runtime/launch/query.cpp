#include "launch/query.hpp"

#include "base/fork.hpp"
#include "base/text.hpp"
#include "device/work.hpp"
#include "future/access.hpp"

#include <hc/exception.hpp>
#include <hc/query.hpp>

#include <algorithm>
#include <climits>

namespace hc::detail {
namespace {

template <class... Parts>
[[noreturn]] void refuse_group(const std::string& operation, const Parts&... parts) {
  throw invalid_compute_domain(text(operation, ": ", parts...));
}

std::string describe_query(const std::string& name, const device& target) {
  return text("query of ", name, " on ", target.info().name);
}

kernel_info query_shape(const std::string& name, device& target, const kernel_code& code, launch_shape shape,
                        std::optional<bool> uses_fibers) {
  const kernel_needs needs = check_fit(describe_query(name, target), target, code, shape);
  if (!target.capabilities().works_in_host_memory) choose_gpu_group(shape, needs.most_items);
  const int items = std::max(shape.group[0] * shape.group[1] * shape.group[2], 1);
  const kernel_code& launched = variant_for(code, shape);
  const kernel_needs used = target.needs_of(describe_query(name, target), launched);
  const residents held = target.residents_of(launched, items, shape.group_memory_bytes);

  std::optional<double> occupancy;
  if (held.most_items) {
    // A wavefront that is partly idle still takes a whole slot.
    const int lanes = target.info().wavefront_size;
    const int wavefronts = held.groups * ((items + lanes - 1) / lanes);
    occupancy = std::min(static_cast<double>(wavefronts) * lanes / *held.most_items, 1.0);
  }
  return {.name = name,
          .registers = used.registers,
          .group_memory_bytes = used.static_group_bytes,
          .private_memory_bytes = used.private_bytes,
          .max_group_size = needs.most_items,
          .uses_fibers = uses_fibers,
          .max_dynamic_group_memory_bytes = needs.most_dynamic_bytes,
          .group_size = items,
          .groups_per_compute_unit = held.groups,
          .occupancy = occupancy};
}

}  // namespace

kernel_needs check_fit(const std::string& operation, device& target, const kernel_code& code,
                       const launch_shape& shape) {
  refuse_if_locked_out(operation.c_str());
  const accelerator_info& limits = target.info();
  if (limits.max_group_size == 0)
    throw unsupported_feature(operation + ": this accelerator holds memory and runs no kernel; use \"cpu\"");
  kernel_needs needs = target.needs_of(operation, code);
  needs.most_items = most_items_of(code, needs.most_items);
  std::int64_t items = std::int64_t{shape.group[0]} * shape.group[1];
  if (__builtin_mul_overflow(items, shape.group[2], &items))
    refuse_group(operation, "group of ", list<int>(shape.group), " items exceeds the limit of ",
                 needs.most_items);
  if (items > needs.most_items)
    refuse_group(operation, "group of ", items, " items exceeds this kernel's limit of ", needs.most_items);
  for (int d = 0; d < 3; ++d) {
    if (shape.group[d] <= limits.max_group_dim[d]) continue;
    refuse_group(operation, "group of ", shape.group[d], " items along ", "xyz"[d], " exceeds the limit of ",
                 limits.max_group_dim[d]);
  }
  if (shape.group_memory_bytes > needs.most_dynamic_bytes) {
    refuse_group(operation, "group memory of ", shape.group_memory_bytes,
                 " bytes exceeds this kernel's limit of ", needs.most_dynamic_bytes);
  }
  return needs;
}

kernel_info query_grid(const kernel_identity& kernel, const accelerator& target,
                       const query_options& options) {
  device& owner = access::device_of(target);
  if (options.group_size < 0)
    refuse_group(describe_query(kernel.name, owner), "group of ", options.group_size, " items is negative");
  const int across = options.group_size != 0 ? 1 : 0;
  return query_shape(kernel.name, owner, *kernel.code,
                     {.grid = {INT_MAX, 1, 1},
                      .group = {options.group_size, across, across},
                      .group_memory_bytes = options.dynamic_group_memory_bytes},
                     owner.uses_fibers(*kernel.code, nullptr, false));
}

kernel_info query_extent(const kernel_code& code, const compute_domain& domain, const accelerator& target,
                         const label& name) {
  return query_extent(code, domain, target, name, nullptr);
}

kernel_info query_extent(const kernel_code& code, const compute_domain& domain, const accelerator& target,
                         const label& name, const void* body) {
  device& owner = access::device_of(target);
  const std::string title = access::name_of(name).str();
  const std::span<const int> extents(domain.extents, static_cast<std::size_t>(domain.rank));
  if (std::ranges::min(extents) < 0)
    refuse_group(describe_query(title, owner), "extent ", list(extents), " is negative");

  launch_shape shape = {.group_memory_bytes = domain.group_memory_bytes};
  for (int from_last = 0; from_last < domain.rank; ++from_last) {
    std::int64_t& size = shape.grid[std::min(from_last, 2)];
    size = std::clamp<std::int64_t>(size * extents[domain.rank - 1 - from_last], 1, INT_MAX);
  }
  if (domain.tile != nullptr) {
    const std::span<const int> tile(domain.tile, extents.size());
    if (std::ranges::min(tile) <= 0)
      refuse_group(describe_query(title, owner), "tile ", list(tile), " is not positive");
    std::ranges::fill(shape.group, 1);
    std::ranges::reverse_copy(tile, shape.group);
  }
  return query_shape(title, owner, code, shape, owner.uses_fibers(code, body, domain.needs_whole_tiles));
}

}  // namespace hc::detail
