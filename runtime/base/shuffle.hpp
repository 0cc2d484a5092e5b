// Seeded orders that need no memory.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

namespace hc::detail {

/// Scatters the bits of a seed and a counter.
inline std::uint64_t mix(std::uint64_t seed, std::uint64_t counter) noexcept {
  std::uint64_t bits = seed + (counter + 1) * 0x9E3779B97F4A7C15U;
  for (int round = 0; round < 2; ++round) bits = (bits ^ (bits >> 31)) * 0xD6E8FEB86659FD93U;
  return bits ^ (bits >> 32);
}

/// A permutation of the numbers below `count`, which is positive.
class shuffle {
 public:
  shuffle(std::int64_t count, std::uint64_t seed) noexcept
      : count_(static_cast<std::uint64_t>(count)),
        mask_(std::bit_ceil(count_) - 1),
        shift_(static_cast<int>(std::bit_width(mask_)) / 2 + 1),
        keys_{mix(seed, 0), mix(seed, 1), mix(seed, 2)} {}

  /// Each round is one-to-one below the next power of two; values past the count go round again.
  std::int64_t operator[](std::int64_t position) const noexcept {
    auto value = static_cast<std::uint64_t>(position);
    do {
      for (const std::uint64_t key : keys_) {
        value = (value * (key | 1U) + (key >> 32)) & mask_;
        value ^= value >> shift_;
      }
    } while (value >= count_);
    return static_cast<std::int64_t>(value);
  }

 private:
  std::uint64_t count_;
  std::uint64_t mask_;
  int shift_;
  std::array<std::uint64_t, 3> keys_;
};

}  // namespace hc::detail
