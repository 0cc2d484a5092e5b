// Elementary functions of complex numbers. Zeros, infinities and NaNs behave as in Annex G of the C standard,
// and no intermediate value overflows unless the result does.
#pragma once

#include <hc/detail/math/complex_arithmetic.hpp>

#include <limits>
#include <numbers>

namespace hc::detail::complex_math {

template <class T>
inline constexpr T epsilon = std::numeric_limits<T>::epsilon();

/// Below it, a sum of two parts and their modulus is finite.
template <class T>
inline constexpr T near_overflow = std::numeric_limits<T>::max() / 4;

/// Below it, a modulus may be subnormal.
template <class T>
inline constexpr T near_underflow = std::numeric_limits<T>::min() * 4;

/// Up to it, `exp` is finite.
template <class T>
inline constexpr T largest_exponent = (std::numeric_limits<T>::max_exponent - 1) * std::numbers::ln2_v<T>;

template <class T>
HC_FN parts<T> on_unit_circle(T angle) {
  parts<T> point = {};
  math::sincos(angle, &point.imag, &point.real);
  return point;
}

/// `z * scale * exp(x)`, where `exp(x)` alone may overflow.
template <class T>
HC_FN parts<T> times_large_exp(parts<T> z, T scale, T x) {
  const T root = math::exp(x / 4);
  return {z.real * root * scale * root * root * root, z.imag * root * scale * root * root * root};
}

template <class T>
HC_FN T log_of_modulus(parts<T> z) {
  if (complex_math::is_infinite(z)) return infinity<T>;
  if (!complex_math::is_finite(z)) return not_a_number<T>;
  const T larger = complex_math::larger_part(z);
  if (larger > T{0.5} && larger < 2) {
    const T smaller = math::fmin(math::fabs(z.real), math::fabs(z.imag));
    return math::log1p((larger - 1) * (larger + 1) + smaller * smaller) / 2;
  }
  const T scale = larger > near_overflow<T> ? T{0.25} : larger < near_underflow<T> ? 1 / epsilon<T> : 1;
  const T scaled = math::log(math::hypot(z.real * scale, z.imag * scale));
  return scale == 1 ? scaled : scaled - math::log(scale);
}

template <class T>
HC_FN parts<T> sqrt(parts<T> z) {
  const auto [x, y] = z;
  if (math::fabs(y) == infinity<T>) return {infinity<T>, y};
  if (x == 0 && y == 0) return {0, y};
  if (math::fabs(x) == infinity<T>) {
    const T vanishing = complex_math::is_nan(y) ? y : 0;
    return x > 0 ? parts<T>{x, math::copysign(vanishing, y)} : parts<T>{vanishing, math::copysign(x, y)};
  }
  const T larger = complex_math::larger_part(z);
  const T root_scale = larger > near_overflow<T> ? T{0.5} : larger < near_underflow<T> ? 1 / epsilon<T> : 1;
  const T scale = root_scale * root_scale;
  const T major = math::sqrt((math::fabs(x) * scale + math::hypot(x * scale, y * scale)) / 2) / root_scale;
  const T minor = math::fabs(y) / (2 * major);
  return x >= 0 ? parts<T>{major, math::copysign(minor, y)} : parts<T>{minor, math::copysign(major, y)};
}

template <class T>
HC_FN parts<T> exp(parts<T> z) {
  const auto [x, y] = z;
  if (y == 0) return {math::exp(x), y};
  if (math::fabs(x) == infinity<T> && !complex_math::is_finite(y))
    return x < 0 ? parts<T>{0, math::copysign(T{0}, y)} : parts<T>{x, not_a_number<T>};
  const parts<T> unit = complex_math::on_unit_circle(y);
  if (x > largest_exponent<T>) return complex_math::times_large_exp(unit, T{1}, x);
  const T modulus = math::exp(x);
  return {modulus * unit.real, modulus * unit.imag};
}

template <class T>
HC_FN parts<T> sinh(parts<T> z) {
  const auto [x, y] = z;
  if (y == 0) return {math::sinh(x), y};
  if (!complex_math::is_finite(y))
    return {x == 0 || math::fabs(x) == infinity<T> ? x : not_a_number<T>, not_a_number<T>};
  const auto [cosine, sine] = complex_math::on_unit_circle(y);
  if (math::fabs(x) > largest_exponent<T>)
    return complex_math::times_large_exp({x < 0 ? -cosine : cosine, sine}, T{0.5}, math::fabs(x));
  return {math::sinh(x) * cosine, math::cosh(x) * sine};
}

template <class T>
HC_FN parts<T> cosh(parts<T> z) {
  const auto [x, y] = z;
  if (y == 0) return {math::cosh(x), math::copysign(T{0}, x) * y};
  if (!complex_math::is_finite(y))
    return {math::fabs(x) == infinity<T> ? infinity<T> : not_a_number<T>, x == 0 ? x : not_a_number<T>};
  const auto [cosine, sine] = complex_math::on_unit_circle(y);
  if (math::fabs(x) > largest_exponent<T>)
    return complex_math::times_large_exp({cosine, x < 0 ? -sine : sine}, T{0.5}, math::fabs(x));
  return {math::cosh(x) * cosine, math::sinh(x) * sine};
}

template <class T>
HC_FN parts<T> tanh(parts<T> z) {
  const auto [x, y] = z;
  if (y == 0) return {math::tanh(x), y};
  if (!complex_math::is_finite(y)) {
    if (math::fabs(x) == infinity<T>) return {math::copysign(T{1}, x), math::copysign(T{0}, y)};
    return {x == 0 ? x : not_a_number<T>, not_a_number<T>};
  }
  const auto [cosine, sine] = complex_math::on_unit_circle(y);
  // Beyond this the real part rounds to 1.
  if (math::fabs(x) > 20) return {math::copysign(T{1}, x), 4 * sine * cosine * math::exp(-2 * math::fabs(x))};
  const T hyperbolic_sine = math::sinh(x);
  const T below = hyperbolic_sine * hyperbolic_sine + cosine * cosine;
  return {hyperbolic_sine * math::cosh(x) / below, sine * cosine / below};
}

/// Whether 1 is lost in rounding beside `z`.
template <class T>
HC_FN bool dwarfs_one(parts<T> z) {
  return math::fabs(z.real) > 1 / epsilon<T> || math::fabs(z.imag) > 1 / epsilon<T>;
}

/// Kahan's formulas in the roots of `1 - z` and `1 + z`, which have no cancellation and keep the signs of
/// zeros on the branch cuts.
template <class T>
struct inverse_sine {
  T asin_real;
  T acos_real;
  T asin_imag;  ///< That of `acos` is its negative.

  HC_FN static inverse_sine of(parts<T> z) {
    const auto [x, y] = z;
    if (x == 0) return {x, std::numbers::pi_v<T> / 2, math::asinh(y)};
    if (complex_math::dwarfs_one(z)) {
      return {math::atan2(x, math::fabs(y)), math::atan2(math::fabs(y), x),
              math::copysign(complex_math::log_of_modulus(z) + std::numbers::ln2_v<T>, y)};
    }
    const parts<T> minus = complex_math::sqrt(parts<T>{1 - x, -y});
    const parts<T> plus = complex_math::sqrt(parts<T>{1 + x, y});
    return {math::atan2(x, minus.real * plus.real - minus.imag * plus.imag),
            2 * math::atan2(minus.real, plus.real),
            math::asinh(minus.real * plus.imag - minus.imag * plus.real)};
  }
};

template <class T>
HC_FN parts<T> atanh(parts<T> z) {
  const auto [x, y] = z;
  const T quarter_turn = complex_math::is_nan(y) ? y : math::copysign(std::numbers::pi_v<T> / 2, y);
  if (x == 0) return {x, math::atan(y)};
  if (complex_math::is_infinite(z)) return {math::copysign(T{0}, x), quarter_turn};
  if (!complex_math::is_finite(z)) return {not_a_number<T>, not_a_number<T>};
  if (complex_math::dwarfs_one(z))
    return {math::copysign(complex_math::quotient({1, 0}, z).real, x), quarter_turn};
  const T size = math::fabs(x);
  // At the poles, y * y may underflow.
  const T real = size == 1 && math::fabs(y) < epsilon<T>
                     ? (std::numbers::ln2_v<T> - math::log(math::fabs(y))) / 2
                     : math::log1p(4 * size / ((1 - size) * (1 - size) + y * y)) / 4;
  return {math::copysign(real, x), math::atan2(2 * y, (1 - size) * (1 + size) - y * y) / 2};
}

}  // namespace hc::detail::complex_math
