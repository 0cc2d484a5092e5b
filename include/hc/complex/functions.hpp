// The functions of <complex>, for hc::complex.
#pragma once

#include <hc/complex/number.hpp>
#include <hc/detail/math/complex_elementary.hpp>
#include <hc/math/precise_math.hpp>

#include <concepts>
#include <numbers>
#include <type_traits>

namespace hc {
namespace detail {

template <class T>
HC_FN constexpr complex_math::parts<T> parts_of(const complex<T>& z) {
  return {z.real(), z.imag()};
}

template <class T>
HC_FN constexpr complex<T> complex_of(complex_math::parts<T> z) {
  return {z.real, z.imag};
}

/// The mirror image in the diagonal. For an odd function, it turns the hyperbolic form into the circular one.
template <class T>
HC_FN constexpr complex<T> swap_parts(const complex<T>& z) {
  return {z.imag(), z.real()};
}

}  // namespace detail

/// @{ As in `<complex>`. `norm` is the square of `abs`.
template <class T>
HC_FN constexpr T real(const complex<T>& z) {
  return z.real();
}
template <class T>
HC_FN constexpr T imag(const complex<T>& z) {
  return z.imag();
}
template <class T>
HC_FN T abs(const complex<T>& z) {
  return precise_math::hypot(z.real(), z.imag());
}
template <class T>
HC_FN T arg(const complex<T>& z) {
  return precise_math::atan2(z.imag(), z.real());
}
template <class T>
HC_FN constexpr T norm(const complex<T>& z) {
  return z.real() * z.real() + z.imag() * z.imag();
}
template <class T>
HC_FN constexpr complex<T> conj(const complex<T>& z) {
  return {z.real(), -z.imag()};
}
template <class T>
HC_FN complex<T> proj(const complex<T>& z) {
  if (!detail::complex_math::is_infinite(detail::parts_of(z))) return z;
  return {detail::complex_math::infinity<T>, precise_math::copysign(T{0}, z.imag())};
}
template <detail::gpu_real T>
HC_FN complex<T> polar(T modulus, std::type_identity_t<T> angle = 0) {
  if (angle == 0) return {modulus, angle};
  return modulus * detail::complex_of(detail::complex_math::on_unit_circle(angle));
}
/// @}

/// @{ As in `<complex>`, with the same branch cuts. On a cut, the sign of a zero part chooses the side.
template <class T>
HC_FN complex<T> sqrt(const complex<T>& z) {
  return detail::complex_of(detail::complex_math::sqrt(detail::parts_of(z)));
}
template <class T>
HC_FN complex<T> exp(const complex<T>& z) {
  return detail::complex_of(detail::complex_math::exp(detail::parts_of(z)));
}
template <class T>
HC_FN complex<T> log(const complex<T>& z) {
  return {detail::complex_math::log_of_modulus(detail::parts_of(z)), hc::arg(z)};
}
template <class T>
HC_FN complex<T> log10(const complex<T>& z) {
  return hc::log(z) * std::numbers::log10e_v<T>;
}
template <class T>
HC_FN complex<T> sinh(const complex<T>& z) {
  return detail::complex_of(detail::complex_math::sinh(detail::parts_of(z)));
}
template <class T>
HC_FN complex<T> cosh(const complex<T>& z) {
  return detail::complex_of(detail::complex_math::cosh(detail::parts_of(z)));
}
template <class T>
HC_FN complex<T> tanh(const complex<T>& z) {
  return detail::complex_of(detail::complex_math::tanh(detail::parts_of(z)));
}
template <class T>
HC_FN complex<T> sin(const complex<T>& z) {
  return detail::swap_parts(hc::sinh(detail::swap_parts(z)));
}
template <class T>
HC_FN complex<T> cos(const complex<T>& z) {
  return hc::cosh(complex<T>(-z.imag(), z.real()));
}
template <class T>
HC_FN complex<T> tan(const complex<T>& z) {
  return detail::swap_parts(hc::tanh(detail::swap_parts(z)));
}
template <class T>
HC_FN complex<T> asin(const complex<T>& z) {
  const auto inverse = detail::complex_math::inverse_sine<T>::of(detail::parts_of(z));
  return {inverse.asin_real, inverse.asin_imag};
}
template <class T>
HC_FN complex<T> acos(const complex<T>& z) {
  const auto inverse = detail::complex_math::inverse_sine<T>::of(detail::parts_of(z));
  return {inverse.acos_real, -inverse.asin_imag};
}
template <class T>
HC_FN complex<T> asinh(const complex<T>& z) {
  return detail::swap_parts(hc::asin(detail::swap_parts(z)));
}
template <class T>
HC_FN complex<T> acosh(const complex<T>& z) {
  const complex<T> angle = hc::acos(z);
  return {precise_math::fabs(angle.imag()), precise_math::copysign(angle.real(), z.imag())};
}
template <class T>
HC_FN complex<T> atanh(const complex<T>& z) {
  return detail::complex_of(detail::complex_math::atanh(detail::parts_of(z)));
}
template <class T>
HC_FN complex<T> atan(const complex<T>& z) {
  return detail::swap_parts(hc::atanh(detail::swap_parts(z)));
}
/// @}

/// @{ The principal value, `exp(exponent * log(base))`. Any base to the power 0 is 1, and 0 to a power whose
/// real part is positive is 0.
template <class T>
HC_FN complex<T> pow(const complex<T>& base, std::type_identity_t<T> exponent) {
  if (exponent == 0) return 1;
  if (base.imag() == 0 && base.real() >= 0)
    return {precise_math::pow(precise_math::fabs(base.real()), exponent),
            exponent < 0 ? -base.imag() : base.imag()};
  return hc::exp(exponent * hc::log(base));
}
template <class T>
HC_FN complex<T> pow(const complex<T>& base, const complex<T>& exponent) {
  if (exponent.imag() == 0) return hc::pow(base, exponent.real());
  if (base == complex<T>() && exponent.real() > 0) return 0;
  return hc::exp(exponent * hc::log(base));
}
template <class T>
HC_FN complex<T> pow(std::type_identity_t<T> base, const complex<T>& exponent) {
  return hc::pow(complex<T>(base), exponent);
}
/// @}

/// By repeated squaring, so small powers of whole numbers are exact.
template <class T, std::integral Integer>
HC_FN constexpr complex<T> pow(const complex<T>& base, Integer exponent) {
  auto left = static_cast<unsigned long long>(exponent);
  complex<T> square = base;
  if constexpr (std::is_signed_v<Integer>) {
    if (exponent < 0) {
      left = 0 - left;
      square = 1 / base;
    }
  }
  if (left == 0) return 1;
  for (; left % 2 == 0; left /= 2) square *= square;
  complex<T> result = square;
  for (left /= 2; left != 0; left /= 2) {
    square *= square;
    if (left % 2 != 0) result *= square;
  }
  return result;
}

}  // namespace hc
