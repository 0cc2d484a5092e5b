#include "backends/checked/global_memory_checks.hpp"

#include "backends/checked/guarded_memory.hpp"
#include "backends/checked/host_address.hpp"
#include "device/allocation.hpp"

#include <utility>

namespace hc::detail::checked {
namespace {

address_range range_of(const allocation& block) noexcept { return {number_of(block.start), block.bytes}; }

unreachable_access overrun_of(const allocation& block, const memory_access& access) {
  return {text("out of bounds", at_site(access.site), ": ", access.describe(), " at offset ",
               range_of(block).offset_of(access.address), " of an allocation of ", block.bytes, " bytes of ",
               name_of(block.kind), " memory"),
          true};
}

unreachable_access bad_address(const memory_access& access, const std::string& what) {
  return {text("bad address", at_site(access.site), ": ", access.describe(), " at ", access.address,
               ", which ", what),
          true};
}

/// Programs do shift a pointer out of its allocation, so that global indices fit a local slab. Such a pointer
/// may fall into another allocation, but hardly ever on its first byte. Pinned ranges may adjoin.
bool has_left(const allocation& origin, const allocation& reached, const memory_access& access) noexcept {
  return access.base == origin.start && !range_of(reached).owns(access.base) &&
         reached.kind != memory::pinned;
}

}  // namespace

std::optional<unreachable_access> global_memory_checker::check(const memory_access& access) {
  const std::optional<allocation> reached = allocation_index::look_up_for_kernel(access.address);
  const bool is_inside = reached && range_of(*reached).holds(access);
  const std::optional<allocation> origin = reached && range_of(*reached).owns(access.base)
                                               ? reached
                                               : allocation_index::look_up_for_kernel(access.base);
  if (origin && (!is_inside || has_left(*origin, *reached, access))) return overrun_of(*origin, access);
  if (!reached) return check_outside_allocations(access);
  if (!is_inside) return overrun_of(*reached, access);
  if (reached->kind == memory::device && reached->owner != &owner_)
    return bad_address(access, text("is device memory of ", reached->owner->info().name));
  allow(range_of(*reached), access);
  return std::nullopt;
}

std::optional<unreachable_access> global_memory_checker::check_outside_allocations(
    const memory_access& access) {
  if (guarded_memory::contains(access.address))
    return bad_address(access, "is device memory that was freed, or that lies between allocations");
  if (const std::optional<address_range> own = find_memory_of_kernels(access.address)) {
    allow(*own, access);
    return std::nullopt;
  }
  if (access.base == nullptr) return bad_address(access, "it reaches through a null pointer");
  if (!is_mapped(access.address)) return bad_address(access, "is in no memory, or in memory that was freed");

  // No allocation starts within these bytes.
  allow({number_of(access.address) / allocation_alignment * allocation_alignment, allocation_alignment},
        access);
  if (std::exchange(has_used_host_memory_, true)) return std::nullopt;
  return unreachable_access{text("host memory", at_site(access.site), ": ", access.describe(), " of ",
                                 describe_host_memory(access.address),
                                 ". A GPU cannot reach that. Capture by value, copy the members of `this` "
                                 "into locals first, and keep "
                                 "arrays in views or in memory from hc::allocate"),
                            false};
}

}  // namespace hc::detail::checked
