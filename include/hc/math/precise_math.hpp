// C99's maths and its GPU extensions, for half, float and double.
#pragma once

#include <hc/detail/math/math_native.hpp>
#include <hc/detail/math/math_operands.hpp>

#include <cmath>
#include <concepts>
#include <cstdint>
#include <limits>

// Programs open this namespace beside libm's and std's. So a function here either is libm's own, or is a
// variadic template, which overload resolution ranks below any other exact match.
namespace hc::precise_math {

#define HC_DETAIL_PRECISE(name, arity, on_float, on_double)           \
  template <class... T>                                               \
    requires detail::precise_operands<arity, T...>                    \
  HC_FN detail::precise_result<T...> name(T... x) {                   \
    if constexpr (std::same_as<detail::precise_result<T...>, double>) \
      return on_double(static_cast<double>(x)...);                    \
    else                                                              \
      return on_float(static_cast<float>(x)...);                      \
  }

#define HC_DETAIL_STANDARD(name, arity) \
  using ::name##f;                      \
  HC_DETAIL_PRECISE(name, arity, ::name##f, ::name)

#define HC_DETAIL_EXTENSION(name, arity, function)                                   \
  HC_DETAIL_PRECISE(name, arity, detail::native::function, detail::native::function) \
  template <class... T>                                                              \
    requires detail::precise_operands<arity, T...>                                   \
  HC_FN float name##f(T... x) {                                                      \
    return detail::native::function(static_cast<float>(x)...);                       \
  }

#define HC_DETAIL_TO_INTEGER(Integer, name)                           \
  using ::name##f;                                                    \
  template <class... T>                                               \
    requires detail::precise_operands<1, T...>                        \
  HC_FN Integer name(T... x) {                                        \
    if constexpr (std::same_as<detail::precise_result<T...>, double>) \
      return ::name(static_cast<double>(x)...);                       \
    else                                                              \
      return ::name##f(static_cast<float>(x)...);                     \
  }

#define HC_DETAIL_WITH_INTEGER(name, Integer)                                   \
  using ::name##f;                                                              \
  template <detail::math_operand T, std::convertible_to<Integer>... Second>     \
    requires(sizeof...(Second) == 1)                                            \
  HC_FN detail::precise_result<T> name(T x, Second... second) {                 \
    if constexpr (std::same_as<detail::precise_result<T>, double>)              \
      return ::name(static_cast<double>(x), static_cast<Integer>(second)...);   \
    else                                                                        \
      return ::name##f(static_cast<float>(x), static_cast<Integer>(second)...); \
  }

#define HC_DETAIL_PREDICATE(name)                                                         \
  template <class... T>                                                                   \
    requires detail::precise_operands<1, T...>                                            \
  HC_FN bool name(T... x) {                                                               \
    return std::name(static_cast<detail::working_type<detail::precise_result<T>>>(x)...); \
  }

/// @{ As in the C library, for `half`, `float` and `double`.
HC_DETAIL_STANDARD(acos, 1)
HC_DETAIL_STANDARD(acosh, 1)
HC_DETAIL_STANDARD(asin, 1)
HC_DETAIL_STANDARD(asinh, 1)
HC_DETAIL_STANDARD(atan, 1)
HC_DETAIL_STANDARD(atanh, 1)
HC_DETAIL_STANDARD(cbrt, 1)
HC_DETAIL_STANDARD(ceil, 1)
HC_DETAIL_STANDARD(cos, 1)
HC_DETAIL_STANDARD(cosh, 1)
HC_DETAIL_STANDARD(erf, 1)
HC_DETAIL_STANDARD(erfc, 1)
HC_DETAIL_STANDARD(exp, 1)
HC_DETAIL_STANDARD(exp10, 1)
HC_DETAIL_STANDARD(exp2, 1)
HC_DETAIL_STANDARD(expm1, 1)
HC_DETAIL_STANDARD(fabs, 1)
HC_DETAIL_STANDARD(floor, 1)
HC_DETAIL_STANDARD(log, 1)
HC_DETAIL_STANDARD(log10, 1)
HC_DETAIL_STANDARD(log1p, 1)
HC_DETAIL_STANDARD(log2, 1)
HC_DETAIL_STANDARD(logb, 1)
HC_DETAIL_STANDARD(nearbyint, 1)
HC_DETAIL_STANDARD(rint, 1)
HC_DETAIL_STANDARD(round, 1)
HC_DETAIL_STANDARD(sin, 1)
HC_DETAIL_STANDARD(sinh, 1)
HC_DETAIL_STANDARD(sqrt, 1)
HC_DETAIL_STANDARD(tan, 1)
HC_DETAIL_STANDARD(tanh, 1)
HC_DETAIL_STANDARD(tgamma, 1)
HC_DETAIL_STANDARD(trunc, 1)
HC_DETAIL_STANDARD(atan2, 2)
HC_DETAIL_STANDARD(copysign, 2)
HC_DETAIL_STANDARD(fdim, 2)
HC_DETAIL_STANDARD(fmax, 2)
HC_DETAIL_STANDARD(fmin, 2)
HC_DETAIL_STANDARD(fmod, 2)
HC_DETAIL_STANDARD(hypot, 2)
HC_DETAIL_STANDARD(nextafter, 2)
HC_DETAIL_STANDARD(pow, 2)
HC_DETAIL_STANDARD(remainder, 2)
HC_DETAIL_STANDARD(fma, 3)
/// @}

/// @{ As in C++ AMP: `cospi(x)` is the cosine of pi times `x`, `erfinv` inverts `erf`, `rsqrt` is the
/// reciprocal of `sqrt`, and so on.
HC_DETAIL_EXTENSION(cospi, 1, cospi)
HC_DETAIL_EXTENSION(erfcinv, 1, erfcinv)
HC_DETAIL_EXTENSION(erfinv, 1, erfinv)
HC_DETAIL_EXTENSION(lgamma, 1, lgamma)
HC_DETAIL_EXTENSION(rcbrt, 1, rcbrt)
HC_DETAIL_EXTENSION(rsqrt, 1, rsqrt)
HC_DETAIL_EXTENSION(sinpi, 1, sinpi)
HC_DETAIL_EXTENSION(tanpi, 1, tanpi)
HC_DETAIL_EXTENSION(scalb, 2, scalb)
/// @}

/// @{ The standard normal distribution function, and its inverse.
HC_DETAIL_EXTENSION(phi, 1, normcdf)
HC_DETAIL_EXTENSION(probit, 1, normcdfinv)
/// @}

/// @{ As in the C library.
HC_DETAIL_TO_INTEGER(int, ilogb)
HC_DETAIL_TO_INTEGER(long, lrint)
HC_DETAIL_TO_INTEGER(long, lround)
HC_DETAIL_TO_INTEGER(long long, llrint)
HC_DETAIL_TO_INTEGER(long long, llround)

HC_DETAIL_WITH_INTEGER(frexp, int*)
HC_DETAIL_WITH_INTEGER(ldexp, int)
HC_DETAIL_WITH_INTEGER(scalbln, long)
HC_DETAIL_WITH_INTEGER(scalbn, int)

HC_DETAIL_PREDICATE(isfinite)
HC_DETAIL_PREDICATE(isinf)
HC_DETAIL_PREDICATE(isnan)
HC_DETAIL_PREDICATE(signbit)
/// @}

// Clang's GPU headers declare these for one side only, and that would beat a template on both sides. Between
// plain functions clang chooses by side.
#if defined(__clang__) && (defined(__HIP__) || defined(__CUDA__))
using std::fpclassify;
using std::isfinite;
using std::isinf;
using std::isnan;
using std::isnormal;
using std::modf;
using std::signbit;
#define HC_DETAIL_BOTH_SIDES(name)                                       \
  HC_FN inline double name(double x) { return detail::native::name(x); } \
  HC_FN inline float name(float x) { return detail::native::name(x); }   \
  HC_FN inline float name##f(float x) { return detail::native::name(x); }
HC_DETAIL_BOTH_SIDES(cospi)
HC_DETAIL_BOTH_SIDES(erfcinv)
HC_DETAIL_BOTH_SIDES(erfinv)
HC_DETAIL_BOTH_SIDES(rcbrt)
HC_DETAIL_BOTH_SIDES(rsqrt)
HC_DETAIL_BOTH_SIDES(sinpi)
HC_FN inline double scalb(double x, double exponent) { return detail::native::scalb(x, exponent); }
HC_FN inline float scalbf(float x, float exponent) { return detail::native::scalb(x, exponent); }
#undef HC_DETAIL_BOTH_SIDES
#endif

#undef HC_DETAIL_EXTENSION
#undef HC_DETAIL_PRECISE
#undef HC_DETAIL_PREDICATE
#undef HC_DETAIL_STANDARD
#undef HC_DETAIL_TO_INTEGER
#undef HC_DETAIL_WITH_INTEGER

/// @{ As in the C library.
template <class... T>
  requires detail::precise_operands<1, T...>
HC_FN int fpclassify(T... x) {
  using real = detail::precise_result<T...>;
  const real magnitude = precise_math::fabs(x...);
  if (precise_math::isnan(magnitude)) return FP_NAN;
  if (precise_math::isinf(magnitude)) return FP_INFINITE;
  if (magnitude == 0) return FP_ZERO;
  return magnitude < std::numeric_limits<real>::min() ? FP_SUBNORMAL : FP_NORMAL;
}

template <class... T>
  requires detail::precise_operands<1, T...>
HC_FN bool isnormal(T... x) {
  return precise_math::fpclassify(x...) == FP_NORMAL;
}

template <detail::math_operand T>
HC_FN bool signbitf(T x) {
  return precise_math::signbit(static_cast<float>(x));
}
/// @}

/// @{ A quiet NaN. The argument, an int in C++ AMP and a string in C, is ignored.
template <class Tag>
HC_FN double nan(Tag /*payload*/) {
  return std::numeric_limits<double>::quiet_NaN();
}
template <class Tag>
HC_FN float nanf(Tag /*payload*/) {
  return std::numeric_limits<float>::quiet_NaN();
}
/// @}

using ::modff;
/// The fraction; `*whole` takes the integer part. Both have the sign of `x`.
template <detail::math_operand T, detail::math_result Real>
HC_FN Real modf(T x, Real* whole) {
  const auto value = static_cast<Real>(x);
  *whole = precise_math::trunc(value);
  return precise_math::copysign(precise_math::isinf(value) ? Real{} : value - *whole, value);
}

using ::remquof;
/// The remainder; the third argument is an `int*` for the sign and low bits of the quotient.
template <detail::math_operand T, detail::math_operand U, std::same_as<int*>... Quotient>
  requires(sizeof...(Quotient) == 1)
HC_FN detail::precise_result<T, U> remquo(T x, U y, Quotient... quotient) {
  if constexpr (std::same_as<detail::precise_result<T, U>, double>)
    return ::remquo(static_cast<double>(x), static_cast<double>(y), quotient...);
  else
    return ::remquof(static_cast<float>(x), static_cast<float>(y), quotient...);
}

using ::sincosf;
/// Both in one call.
template <detail::math_operand T, detail::math_result Real>
HC_FN void sincos(T x, Real* sine, Real* cosine) {
  detail::working_type<Real> both[2];
  if constexpr (std::same_as<Real, double>)
    ::sincos(static_cast<double>(x), both, both + 1);
  else
    ::sincosf(static_cast<float>(x), both, both + 1);
  *sine = both[0];
  *cosine = both[1];
}

/// @{ C++ AMP's form: `*sign` takes the sign of the gamma function, 1 or -1.
template <detail::math_operand T>
HC_FN detail::precise_result<T> lgamma(T x, int* sign) {
  const auto value = static_cast<detail::working_type<detail::precise_result<T>>>(x);
  *sign =
      (value == 0 ? precise_math::signbit(value) : value < 0 && detail::native::sinpi(value) < 0) ? -1 : 1;
  return precise_math::lgamma(x);
}
HC_FN inline float lgammaf(float x, int* sign) { return precise_math::lgamma(x, sign); }
/// @}

/// Rounded once, where a float would round twice.
template <std::same_as<half> Half>
HC_FN half fma(Half x, Half y, Half z) {
  return ::fma(static_cast<double>(x), static_cast<double>(y), static_cast<double>(z));
}

/// The next half, and not the next float.
template <std::same_as<half> Half>
HC_FN half nextafter(Half from, Half to) {
  if (precise_math::isnan(from) || precise_math::isnan(to)) return from + to;
  if (from == to) return to;
  if (from == 0) return precise_math::copysign(std::numeric_limits<half>::denorm_min(), to);
  return half::from_bits(static_cast<std::uint16_t>(from.bits() + ((from < to) == (from > 0) ? 1 : -1)));
}

}  // namespace hc::precise_math

// Clang's CUDA headers have this overload for the device alone, where it would be chosen on the host too.
#if defined(__clang__) && defined(__CUDA__) && !defined(__NVCC__)
inline void sincos(float x, float* sine, float* cosine) { ::sincosf(x, sine, cosine); }
#endif
