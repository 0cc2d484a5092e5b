// The part of `view_uses` that tells whether a kernel could reach a written element by two routes.
#include "coherence/view_uses.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace hc::detail {
namespace {

/// By address, because two storages may have been built over the same memory.
byte_range addresses_of(const storage& data, byte_range bytes) noexcept {
  const auto start = static_cast<std::size_t>(data.host_start());
  return {start + bytes.begin, start + bytes.end};
}

/// How many words of the kernel point into the range, or to its end.
std::size_t pointers_into(byte_range range, std::span<const std::byte> kernel) noexcept {
  std::size_t count = 0;
  for (std::size_t at = 0, word = 0; at + sizeof word <= kernel.size(); at += sizeof word) {
    std::memcpy(&word, &kernel[at], sizeof word);
    count += word - range.begin <= range.size() ? 1 : 0;
  }
  return count;
}

}  // namespace

bool view_uses::are_unaliased(std::span<const std::byte> kernel) const noexcept {
  if (has_array_references_) return false;
  const storage* scanned = nullptr;
  for (const view_use& written : uses_) {
    if (written.mode == use_mode::read) continue;
    const storage& data = *written.data;
    const byte_range own = addresses_of(data, written.bytes.hull());
    const auto overlaps = [&](const view_use& other) {
      return &other != &written && addresses_of(*other.data, other.bytes.hull()).overlaps(own);
    };
    if (data.is_exposed.load() || std::ranges::any_of(uses_, overlaps)) return false;

    // A pointer that is captured beside the views is stale on any other accelerator, but it works on this
    // one.
    if (std::exchange(scanned, &data) == &data) continue;
    const auto views = std::ranges::count(uses_, &data, &view_use::data);
    if (std::cmp_greater(pointers_into(addresses_of(data, {0, data.bytes}), kernel), views)) return false;
  }
  return true;
}

}  // namespace hc::detail
