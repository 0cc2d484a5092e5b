// Bytes of unknown type, as the present table takes them.
#pragma once

#include "call.hpp"

#include <hc/detail/abi/present.hpp>

#include <bit>
#include <cstdint>

namespace hc::detail::c {

/// A type's alignment divides both the address and the size. Up to 16 bytes the copy keeps the host's offset
/// in any case, for a range that starts in the middle of a structure.
inline present::range untyped_range(call in, const void* host, std::size_t bytes,
                                    const void* slot = nullptr) {
  if (bytes > PTRDIFF_MAX) in.refuse(bytes, " bytes exceed the limit of ", PTRDIFF_MAX);
  const int zeros = std::countr_zero(reinterpret_cast<std::uintptr_t>(host) | bytes);
  return {host, static_cast<std::int64_t>(bytes), 1, std::size_t{1} << std::clamp(zeros, 4, 8), slot};
}

/// The value of a pointer of any type.
inline const void* pointer_at(const void* slot) {
  const void* value = nullptr;
  std::memcpy(&value, slot, sizeof(value));
  return value;
}

}  // namespace hc::detail::c
