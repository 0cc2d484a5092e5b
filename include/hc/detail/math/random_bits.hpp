// Turns an engine's words into uniform integers and fractions.
#pragma once

#include <hc/detail/math/bits.hpp>
#include <hc/detail/platform.hpp>

#include <concepts>
#include <cstdint>

namespace hc::detail {

/// Gives 32 random bits in each call.
template <class Engine>
concept word_engine = requires(Engine& engine) {
  { engine() } -> std::unsigned_integral;
  requires Engine::min() == 0 && Engine::max() == 0xFFFFFFFF;
};

namespace random_bits {

/// It is `constexpr` and not `HC_FN`, so that nvcc accepts an engine for the host alone outside kernels.
template <class Engine>
constexpr std::uint32_t one_word(Engine& engine) {
  return static_cast<std::uint32_t>(engine());
}

template <class Engine>
HC_FN std::uint64_t two_words(Engine& engine) {
  const std::uint64_t high = random_bits::one_word(engine);
  return high << 32 | random_bits::one_word(engine);
}

/// From 0 to `most`, both included, with no bias.
template <class Engine>
HC_FN std::uint64_t up_to(Engine& engine, std::uint64_t most) {
  if (most == 0xFFFFFFFF) return random_bits::one_word(engine);
  if (most > 0xFFFFFFFF) {
    const std::uint64_t mask = ~std::uint64_t{0} >> bits::above_highest(most);
    for (;;) {
      if (const std::uint64_t value = random_bits::two_words(engine) & mask; value <= most) return value;
    }
  }
  // Lemire's method: the high word of a product, unless its low word is one of the 2^32 % count that are
  // extra.
  const auto count = static_cast<std::uint32_t>(most + 1);
  for (;;) {
    const std::uint64_t product = std::uint64_t{count} * random_bits::one_word(engine);
    const auto low = static_cast<std::uint32_t>(product);
    if (low >= count || low >= (0 - count) % count) return product >> 32;
  }
}

/// In [0, 1): a multiple of 2^-24 from one word, or of 2^-53 from two. No step rounds.
template <class Real, class Engine>
HC_FN Real fraction(Engine& engine) {
  if constexpr (std::same_as<Real, float>) {
    return static_cast<float>(static_cast<std::int32_t>(random_bits::one_word(engine) >> 8)) * 0x1p-24F;
  } else {
    return static_cast<double>(static_cast<std::int64_t>(random_bits::two_words(engine) >> 11)) * 0x1p-53;
  }
}

/// In (0, 1], for a logarithm. A float uses its whole word, which lengthens the tail.
template <class Real, class Engine>
HC_FN Real positive_fraction(Engine& engine) {
  if constexpr (std::same_as<Real, float>) {
    return static_cast<float>(random_bits::one_word(engine) | 1) * 0x1p-32F;
  } else {
    return 1 - random_bits::fraction<double>(engine);
  }
}

}  // namespace random_bits
}  // namespace hc::detail
