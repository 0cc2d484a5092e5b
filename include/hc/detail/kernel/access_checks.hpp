// The copy of a kernel whose loads and stores `checked` sees, in a file that is compiled with hc's plugin.
// compiler/access_checks.hpp is the other side of this interface.
#pragma once

#include <hc/detail/kernel/cpu_entry.hpp>

#include <cstddef>

namespace hc::detail {

/// Has no definition. The plugin replaces each call by a call of an instrumented copy of `item`.
extern "C" void hc_needs_compiler_plugin_for_checks_1(const void* stored, const launch_shape& shape,
                                                      const work_item& position, item_entry item);

enum access_flag : unsigned {
  access_reads = 1,
  access_writes = 2,
  access_is_atomic = 4,
  access_acquires = 8,         ///< It is atomic, and the kernel uses the value that it has read.
  access_is_speculative = 16,  ///< The optimiser may have moved this read out of a condition.
  access_names_variable = 32,  ///< Its base is known to be the start of a `tile_static` variable.
};

// The instrumented copy calls the functions below. A `site` is "file:line", or null in a library's header.

/// Precedes an access at `address`, which the kernel has computed from the pointer `base`. If the access
/// would corrupt memory, this ends the item and does not return.
extern "C" HC_API void hc_check_access_1(const void* address, const void* base, std::size_t bytes,
                                         unsigned flags, const char* site) noexcept;

/// Precedes an item's first use of a `tile_static` variable.
extern "C" HC_API void hc_note_tile_static_1(const void* start, std::size_t bytes, const char* name) noexcept;

/// Follows a `malloc` or a `new`, which a GPU serves from a heap of its own.
extern "C" HC_API void hc_note_heap_block_1(const void* start, std::size_t bytes) noexcept;

/// Precedes a call from the user's code, and names the site of the callee's accesses that have none.
extern "C" HC_API void hc_note_call_1(const char* site) noexcept;

/// Precedes a call of code that is not instrumented, and that may write group memory or use atomics.
extern "C" HC_API void hc_note_opaque_call_1() noexcept;

/// As `checked_entry`, with every access checked.
template <class Body>
void instrumented_entry(const void* stored, const launch_shape& shape, const work_item& item) {
  detail::hc_needs_compiler_plugin_for_checks_1(stored, shape, item, &checked_entry<Body>);
}

}  // namespace hc::detail
