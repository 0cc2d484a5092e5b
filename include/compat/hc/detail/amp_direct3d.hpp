// The arithmetic helpers of C++ AMP's `direct3d` namespace.
#pragma once

#include <hc/detail/math/bits.hpp>
#include <hc/detail/old_markers.hpp>

#include <cmath>
#include <cstdlib>
#include <numbers>

namespace Concurrency::direct3d {

/// A template, so that the C library's is chosen where both are in scope.
template <class = void>
HC_FN int abs(int x) {
  return x < 0 ? static_cast<int>(0U - static_cast<unsigned>(x)) : x;
}

/// @{ The larger, or the smaller.
HC_FN inline int imax(int x, int y) { return x < y ? y : x; }
HC_FN inline int imin(int x, int y) { return y < x ? y : x; }
/// @}

// CUDA has these two for the device. Clang chooses by side.
/// @{ The larger, or the smaller.
HC_FN inline unsigned umax(unsigned x, unsigned y) { return x < y ? y : x; }
HC_FN inline unsigned umin(unsigned x, unsigned y) { return y < x ? y : x; }
/// @}

/// @{ Limit `x` to an interval, which for `saturate` is [0, 1]. NaN gives its low end.
HC_FN inline int clamp(int x, int low, int high) { return imin(imax(x, low), high); }
HC_FN inline float clamp(float x, float low, float high) { return ::fminf(::fmaxf(x, low), high); }
HC_FN inline float saturate(float x) { return direct3d::clamp(x, 0.F, 1.F); }
/// @}

/// @{ The number of bits that are set, and the bits in the opposite order.
HC_FN inline unsigned countbits(unsigned x) { return hc::detail::bits::count(x); }
HC_FN inline unsigned reversebits(unsigned x) { return hc::detail::bits::reverse(x); }
/// @}

/// @{ Positions count from the lowest bit, and are -1 for none. In a negative number the highest clear bit is
/// found.
HC_FN inline int firstbithigh(int x) {
  const unsigned above = hc::detail::bits::above_highest(x);
  return above == hc::detail::bits::none ? -1 : 31 - static_cast<int>(above);
}
HC_FN inline int firstbitlow(int x) { return static_cast<int>(hc::detail::bits::lowest(x)); }
/// @}

/// @{ `x * y + z`.
HC_FN inline float mad(float x, float y, float z) { return x * y + z; }
HC_FN inline double mad(double x, double y, double z) { return x * y + z; }
HC_FN inline int mad(int x, int y, int z) { return x * y + z; }
HC_FN inline unsigned mad(unsigned x, unsigned y, unsigned z) { return x * y + z; }
/// @}

/// @{ As in HLSL.
HC_FN inline float radians(float degrees) { return degrees * (std::numbers::pi_v<float> / 180); }
HC_FN inline float rcp(float x) { return 1 / x; }
HC_FN inline int sign(int x) { return direct3d::clamp(x, -1, 1); }
HC_FN inline float step(float edge, float x) { return x >= edge ? 1.F : 0.F; }

HC_FN inline float smoothstep(float low, float high, float x) {
  const float t = direct3d::saturate((x - low) / (high - low));
  return t * t * (3 - 2 * t);
}
/// @}

}  // namespace Concurrency::direct3d
