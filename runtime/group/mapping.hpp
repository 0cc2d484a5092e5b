// Pages for a fiber's stack or for group memory.
#pragma once

#include <cstddef>
#include <span>

namespace hc::detail {

/// At least `bytes`, above pages that fault. They are never unmapped, and take no memory until they are
/// touched. Throws `out_of_memory`, naming the `purpose`.
std::span<std::byte> map_guarded(std::size_t bytes, const char* purpose);

}  // namespace hc::detail
