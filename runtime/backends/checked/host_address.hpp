// Finds what an address belongs to, if that is none of hc's allocations.
#pragma once

#include "backends/checked/memory_access.hpp"

#include <optional>
#include <string>

namespace hc::detail::checked {

/// The memory around the address, if a GPU has its own copy of it: the program's constants, the calling
/// thread's variables, and blocks that a kernel has allocated.
std::optional<address_range> find_memory_of_kernels(const void* address);

/// Remembers a block that a kernel has allocated, which later kernels may use too.
void note_block_of_kernel(const address_range& block);

bool is_mapped(const void* address) noexcept;

/// Such as "a variable on the main thread's stack".
std::string describe_host_memory(const void* address);

}  // namespace hc::detail::checked
