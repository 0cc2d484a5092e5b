// Conversions between float and the bits of IEEE binary16.
#pragma once

#include <hc/detail/platform.hpp>

#include <cstdint>
#include <type_traits>

namespace hc::detail {

HC_FN constexpr std::uint32_t bits_of(float value) { return __builtin_bit_cast(std::uint32_t, value); }
HC_FN constexpr float float_of(std::uint32_t bits) { return __builtin_bit_cast(float, bits); }

/// What moves an exponent from the bias of a half to that of a float.
inline constexpr std::uint32_t half_rebias = (127U - 15U) << 23;

/// Has no branch, so loops over it vectorise.
HC_FN constexpr std::uint16_t round_to_half_in_software(float value) {
  const std::uint32_t magnitude = bits_of(value) & 0x7FFF'FFFFU;
  const std::uint32_t normal = (magnitude - half_rebias + 0xFFFU + (magnitude >> 13 & 1U)) >> 13;
  const std::uint32_t finite = normal < 0x7C00U ? normal : 0x7C00U;
  // Floats just above 0.5 are as far apart as subnormal halves, so the addition does the rounding.
  const std::uint32_t tiny = magnitude < bits_of(0x1p-14F) ? ~0U : 0U;
  const std::uint32_t subnormal = bits_of(float_of(magnitude & tiny) + 0.5F) - bits_of(0.5F);
  const std::uint32_t quiet = magnitude > 0x7F80'0000U ? 0x200U : 0U;
  return static_cast<std::uint16_t>((bits_of(value) >> 16 & 0x8000U) | (finite & ~tiny) | subnormal | quiet);
}

HC_FN constexpr float widen_half_in_software(std::uint16_t bits) {
  const std::uint32_t magnitude = bits & 0x7FFFU;
  const std::uint32_t normal = (magnitude << 13) + (magnitude < 0x7C00U ? half_rebias : 2 * half_rebias);
  const std::uint32_t tiny = magnitude < 0x400U ? ~0U : 0U;
  const std::uint32_t subnormal = bits_of(static_cast<float>(static_cast<int>(magnitude & tiny)) * 0x1p-24F);
  return float_of((bits & 0x8000U) << 16 | (normal & ~tiny) | subnormal);
}

#if defined(__CUDA_ARCH__)

HC_FN inline std::uint16_t round_to_half_at_run_time(float value) {
  std::uint16_t bits = 0;
  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
  return bits;
}
HC_FN inline float widen_half_at_run_time(std::uint16_t bits) {
  float value = 0;
  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
}

#elif HC_DETAIL_DEVICE_PASS || (defined(__FLT16_MAX__) && !defined(__NVCC__) && \
                                (defined(__F16C__) || (defined(__aarch64__) && defined(__clang__))))

HC_FN inline std::uint16_t round_to_half_at_run_time(float value) {
  return __builtin_bit_cast(std::uint16_t, static_cast<_Float16>(value));
}
HC_FN inline float widen_half_at_run_time(std::uint16_t bits) {
  return static_cast<float>(__builtin_bit_cast(_Float16, bits));
}

#else

HC_FN inline std::uint16_t round_to_half_at_run_time(float value) { return round_to_half_in_software(value); }
HC_FN inline float widen_half_at_run_time(std::uint16_t bits) { return widen_half_in_software(bits); }

#endif

/// An inexact result has its last bit set, so that rounding it again to a half is as good as rounding once.
template <class Wide>
HC_FN constexpr float round_to_odd(Wide value) {
  const auto nearest = static_cast<float>(value);
  if (nearest == value) return nearest;
  const bool overshoots = value < 0 ? nearest < value : nearest > value;
  return float_of((bits_of(nearest) - (overshoots ? 1U : 0U)) | 1U);
}

template <class Number>
HC_FN constexpr std::uint16_t round_to_half(Number value) {
  if constexpr (std::is_floating_point_v<Number> && sizeof(Number) > sizeof(float)) {
    return detail::round_to_half(detail::round_to_odd(value));
  } else {
    // An integer that a float cannot hold overflows a half anyway.
    const auto single = static_cast<float>(value);
    return std::is_constant_evaluated() ? round_to_half_in_software(single)
                                        : round_to_half_at_run_time(single);
  }
}

HC_FN constexpr float widen_half(std::uint16_t bits) {
  return std::is_constant_evaluated() ? widen_half_in_software(bits) : widen_half_at_run_time(bits);
}

}  // namespace hc::detail
