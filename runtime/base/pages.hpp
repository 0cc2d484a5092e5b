// Hints to the kernel about host memory.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>
#include <span>

namespace hc::detail {

inline constexpr std::size_t huge_page_bytes = std::size_t{2} << 20;

/// The pages that lie wholly inside the range, which may be none.
inline std::span<std::byte> whole_pages_in(const void* memory, std::size_t bytes) noexcept {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t lead = (page - reinterpret_cast<std::uintptr_t>(memory) % page) % page;
  if (bytes < lead + page) return {};
  return {static_cast<std::byte*>(const_cast<void*>(memory)) + lead, (bytes - lead) / page * page};
}

/// `madvise` on those pages. A refusal is ignored, as it is only a hint.
inline void advise_pages(const void* memory, std::size_t bytes, int hint) noexcept {
  const std::span<std::byte> pages = whole_pages_in(memory, bytes);
  if (!pages.empty()) madvise(pages.data(), pages.size(), hint);
}

/// Takes the page faults of a first write in one call.
inline void populate_pages(const void* memory, std::size_t bytes) noexcept {
  constexpr int populate_write = 23;  // Linux 5.14 has it, and older C libraries lack its name.
  advise_pages(memory, bytes, populate_write);
}

/// For memory that is about to be written all over.
inline void prefer_huge_pages(const void* memory, std::size_t bytes) noexcept {
  if (bytes >= std::size_t{4} << 20) advise_pages(memory, bytes, MADV_HUGEPAGE);
}

}  // namespace hc::detail
