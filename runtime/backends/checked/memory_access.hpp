// One load or store of an instrumented kernel, and the memory that it may fall in.
#pragma once

#include "base/text.hpp"

#include <hc/detail/kernel/access_checks.hpp>

#include <cstddef>
#include <cstdint>
#include <string>

namespace hc::detail::checked {

inline std::uintptr_t number_of(const void* address) noexcept {
  return reinterpret_cast<std::uintptr_t>(address);
}

/// " at blur.cpp:31", or nothing if the compiler gave no line.
inline std::string at_site(const char* site) { return site != nullptr ? text(" at ", site) : ""; }

struct memory_access {
  const void* address;
  const void* base;  ///< The pointer that the kernel added an offset to.
  std::size_t bytes;
  unsigned flags;
  const char* site;

  bool is(access_flag flag) const noexcept { return (flags & flag) != 0; }

  /// "it writes 4 bytes"
  std::string describe() const {
    const char* const verb = !is(access_writes) ? "reads " : is(access_reads) ? "updates " : "writes ";
    return text("it ", verb, bytes, bytes == 1 ? " byte" : " bytes");
  }
};

struct address_range {
  std::uintptr_t start = 0;
  std::size_t bytes = 0;

  bool holds(const memory_access& access) const noexcept {
    const std::size_t offset = number_of(access.address) - start;
    return offset < bytes && access.bytes <= bytes - offset;
  }

  /// A pointer to the end belongs to the range too.
  bool owns(const void* pointer) const noexcept { return number_of(pointer) - start <= bytes; }

  std::ptrdiff_t offset_of(const void* pointer) const noexcept {
    return static_cast<std::ptrdiff_t>(number_of(pointer) - start);
  }
};

}  // namespace hc::detail::checked
