// The functions that GPU libraries have and libm lacks, for the host.
#pragma once

#include <hc/detail/platform.hpp>

#include <cmath>
#include <limits>
#include <numbers>

namespace hc::detail::host_math {

template <class Real>
Real rsqrt(Real x) {
  return 1 / std::sqrt(x);
}

inline double rcbrt(double x) { return 1 / std::cbrt(x); }

// Both reduce the argument exactly before multiplying by pi, so zeros are exact however large it is.
inline double sinpi(double x) {
  const double turn = std::remainder(x, 2.0);
  const double folded = std::fmin(std::fabs(turn), 1 - std::fabs(turn));
  return std::copysign(std::sin(std::numbers::pi * folded), folded == 0 ? x : turn);
}
inline double cospi(double x) {
  const double turn = std::fabs(std::remainder(x, 2.0));
  return turn < 0.25 ? std::cos(std::numbers::pi * turn) : std::sin(std::numbers::pi * (0.5 - turn));
}

/// Halley's method for the `x` at which `excess`, which is erf plus a constant, is zero.
template <class Real, class Excess>
Real solve_erf(Real x, Excess excess) {
  for (int round = 0; round < 8; ++round) {
    const Real newton = excess(x) / (2 * std::numbers::inv_sqrtpi_v<Real> * std::exp(-x * x));
    x -= newton / (1 + x * newton);
    // The error left is about the cube of this step.
    if (std::fabs(newton) <= std::fabs(x) * Real{1e-8}) break;
  }
  return x;
}

/// For `y` from -0.5 to 0.5.
inline double central_erfinv(double y) {
  if (y == 0) return y;
  return solve_erf(y / (2 * std::numbers::inv_sqrtpi), [y](double x) { return std::erf(x) - y; });
}

/// For `y` up to 0.5.
inline double tail_erfcinv(double y) {
  if (y == 0) return HUGE_VAL;
  // Two terms of erfc(x) ~ exp(-x^2) / (x sqrt(pi)), with a constant that keeps it fair at y = 0.5.
  const double square = -std::log(y);
  const double guess = std::sqrt(square - std::log(std::numbers::pi * square + 0.5) / 2);
  const auto excess = [y](auto x) { return y - std::erfc(x); };
  // A subnormal erfc has too few digits to steer by.
  if (y < std::numeric_limits<double>::min())
    return static_cast<double>(solve_erf(static_cast<long double>(guess), excess));
  return solve_erf(guess, excess);
}

inline double erfinv(double y) {
  return std::fabs(y) <= 0.5 ? central_erfinv(y) : std::copysign(tail_erfcinv(1 - std::fabs(y)), y);
}

inline double erfcinv(double y) { return y < 0.5 ? tail_erfcinv(y) : erfinv(1 - y); }

inline double normcdf(double x) {
  constexpr double scale = -std::numbers::sqrt2 / 2;
  constexpr double scale_error = 4.833646656726457e-17;
  const double z = x * scale;
  if (z < 1 || std::isinf(z)) return std::erfc(z) / 2;
  // The tail magnifies the rounding of z by 2 z^2, so that is taken back.
  const double lost = std::fma(x, scale, -z) + x * scale_error;
  return std::erfc(z) / 2 - lost * std::numbers::inv_sqrtpi * std::exp(-z * z);
}

inline double normcdfinv(double p) { return p == 0.5 ? 0 : -std::numbers::sqrt2 * erfcinv(2 * p); }

/// Plain `lgamma` writes the global `signgam`, on which items would race.
inline double lgamma(double x) {
  int sign = 0;
  return ::lgamma_r(x, &sign);
}

}  // namespace hc::detail::host_math
