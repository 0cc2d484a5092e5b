// Products and quotients of complex numbers. Infinities behave as in Annex G of the C standard.
#pragma once

#include <hc/detail/platform.hpp>
#include <hc/math/precise_math.hpp>

#include <concepts>
#include <limits>
#include <type_traits>

namespace hc::detail::complex_math {

namespace math = precise_math;

template <class T>
struct parts {
  T real;
  T imag;
};

template <class T>
inline constexpr T infinity = std::numeric_limits<T>::infinity();

template <class T>
inline constexpr T not_a_number = std::numeric_limits<T>::quiet_NaN();

/// A number with one infinite part is infinite, even if its other part is a NaN.
template <class T>
HC_FN bool is_infinite(parts<T> z) {
  return math::fabs(z.real) == infinity<T> || math::fabs(z.imag) == infinity<T>;
}

template <class T>
HC_FN bool is_finite(T x) {
  return math::fabs(x) < infinity<T>;
}

template <class T>
HC_FN bool is_finite(parts<T> z) {
  return complex_math::is_finite(z.real) && complex_math::is_finite(z.imag);
}

template <class T>
HC_FN constexpr bool is_nan(T x) {
  return x != x;  // NOLINT(misc-redundant-expression)
}

/// The larger magnitude of the two parts. It is unspecified if one is a NaN.
template <class T>
HC_FN T larger_part(parts<T> z) {
  const T x = math::fabs(z.real);
  const T y = math::fabs(z.imag);
  return x < y ? y : x;
}

/// Where an infinite number points: its infinite parts become 1 and the others 0, with their signs.
template <class T>
HC_FN parts<T> direction_of(parts<T> z) {
  return {math::copysign(static_cast<T>(math::fabs(z.real) == infinity<T>), z.real),
          math::copysign(static_cast<T>(math::fabs(z.imag) == infinity<T>), z.imag)};
}

template <class T>
HC_FN constexpr parts<T> plain_product(parts<T> z, parts<T> w) {
  return {z.real * w.real - z.imag * w.imag, z.real * w.imag + z.imag * w.real};
}

template <class T>
HC_FN parts<T> factor_beside_infinity(parts<T> z) {
  if (complex_math::is_infinite(z)) return complex_math::direction_of(z);
  return {complex_math::is_nan(z.real) ? 0 : z.real, complex_math::is_nan(z.imag) ? 0 : z.imag};
}

/// An infinity times anything but zero is infinite, even where the plain formula gives two NaNs.
template <class T>
HC_FN constexpr parts<T> product(parts<T> z, parts<T> w) {
  const parts<T> plain = complex_math::plain_product(z, w);
  if (!complex_math::is_nan(plain.real) || !complex_math::is_nan(plain.imag)) [[likely]]
    return plain;
  if (!complex_math::is_infinite(z) && !complex_math::is_infinite(w)) return plain;
  const parts<T> direction = complex_math::plain_product(complex_math::factor_beside_infinity(z),
                                                         complex_math::factor_beside_infinity(w));
  return {infinity<T> * direction.real, infinity<T> * direction.imag};
}

template <class T>
HC_FN constexpr parts<T> plain_quotient(parts<T> z, parts<T> w) {
  const T square = w.real * w.real + w.imag * w.imag;
  const parts<T> top = complex_math::plain_product(z, {w.real, -w.imag});
  return {top.real / square, top.imag / square};
}

template <class T>
HC_FN parts<T> times_power_of_two(parts<T> z, int exponent) {
  return {math::scalbn(z.real, exponent), math::scalbn(z.imag, exponent)};
}

/// For operands whose products could overflow or underflow, and for zeros, infinities and NaNs.
template <class T>
HC_FN parts<T> extreme_quotient(parts<T> z, parts<T> w) {
  if (w.real == 0 && w.imag == 0) {
    const T scale = math::copysign(infinity<T>, w.real);
    return {scale * z.real, scale * z.imag};
  }
  if (complex_math::is_finite(z) && complex_math::is_finite(w)) {
    const int above = complex_math::larger_part(z) == 0 ? 0 : math::ilogb(complex_math::larger_part(z));
    const int below = math::ilogb(complex_math::larger_part(w));
    const parts<T> scaled = complex_math::plain_quotient(complex_math::times_power_of_two(z, -above),
                                                         complex_math::times_power_of_two(w, -below));
    return complex_math::times_power_of_two(scaled, above - below);
  }
  if (complex_math::is_infinite(z) && complex_math::is_finite(w)) {
    const parts<T> direction = complex_math::plain_product(complex_math::direction_of(z), {w.real, -w.imag});
    return {infinity<T> * direction.real, infinity<T> * direction.imag};
  }
  if (complex_math::is_finite(z) && complex_math::is_infinite(w)) {
    const parts<T> direction =
        complex_math::plain_product(z, complex_math::direction_of(parts<T>{w.real, -w.imag}));
    return {math::copysign(T{0}, direction.real), math::copysign(T{0}, direction.imag)};
  }
  return {not_a_number<T>, not_a_number<T>};
}

template <class T>
HC_FN constexpr parts<T> quotient(parts<T> z, parts<T> w) {
  if (std::is_constant_evaluated()) return complex_math::plain_quotient(z, w);
  // The product of two magnitudes between 1 / limit and limit keeps all its digits.
  constexpr auto limit = static_cast<T>(std::same_as<T, float> ? 0x1p48 : 0x1p480);
  const T above = math::fabs(z.real) + math::fabs(z.imag);
  const T below = math::fabs(w.real) + math::fabs(w.imag);
  if (above < limit && below < limit && below > 1 / limit && (above > 1 / limit || above == 0)) [[likely]]
    return complex_math::plain_quotient(z, w);
  return complex_math::extreme_quotient(z, w);
}

}  // namespace hc::detail::complex_math
