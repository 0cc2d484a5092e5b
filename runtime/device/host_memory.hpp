// The memory of the back ends that run on the host.
#pragma once

#include "device/device.hpp"

#include <cstddef>
#include <cstdlib>

namespace hc::detail {

/// From the C heap, and of the exact size, so that AddressSanitizer sees an overrun. Null if there is no
/// room. Free it with `std::free`.
inline void* allocate_on_host(std::size_t bytes) noexcept {
  void* block = nullptr;
  return posix_memalign(&block, allocation_alignment, bytes) == 0 ? block : nullptr;
}

}  // namespace hc::detail
