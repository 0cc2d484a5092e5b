// The bytes that a view covers.
#pragma once

#include "base/interval_map.hpp"
#include "device/work.hpp"

#include <hc/detail/abi/view_link.hpp>

#include <memory_resource>
#include <span>
#include <vector>

namespace hc::detail {

/// Ascending, apart, and none of them empty.
using run_list = std::pmr::vector<byte_range>;
using run_span = std::span<const byte_range>;

/// A run of bytes as one element, so that it may be longer than an extent.
view_shape shape_of_bytes(std::size_t bytes, bool writes) noexcept;

/// From the first byte to the last.
byte_range hull_of(std::size_t offset, const view_shape& shape) noexcept;

/// A quick test that it fills its hull. It misses layouts other than row-major.
bool is_packed(const view_shape& shape) noexcept;

void list_runs(std::size_t offset, const view_shape& shape, run_list& runs);

/// The fewest two-dimensional copies between the same elements of two shapes, which start at those addresses.
std::vector<copy_work> copies_between(const std::byte* source, const view_shape& source_shape,
                                      std::byte* destination, const view_shape& destination_shape);

}  // namespace hc::detail
