// Float and double overloads of the functions that have no one name on every back end.
#pragma once

#include <hc/detail/math/math_host.hpp>
#include <hc/detail/platform.hpp>

#include <cmath>

namespace hc::detail::native {

// The vendors' libraries differ in the signs of zero results: on AMD, sinpi(1) is -0. These give each zero
// the sign that it has on the host, where it follows C23: that of `x` for an odd function, and plus for any
// other.
template <class Real>
HC_FN Real zero_like_argument(Real result, Real x) {
  return result == 0 ? std::copysign(Real{0}, x) : result;
}
template <class Real>
HC_FN Real zero_positive(Real result, Real /*x*/) {
  return result == 0 ? Real{0} : result;
}

// `intrinsic` is a GPU's hardware approximation of the float function `exact`.
#if HC_DETAIL_DEVICE_PASS
#define HC_DETAIL_NATIVE(name, Real, on_gpu, zero) \
  HC_FN inline Real name(Real x) { return zero(::on_gpu(x), x); }
#define HC_DETAIL_APPROXIMATE(exact, intrinsic) \
  HC_FN inline float exact(float x) { return ::intrinsic(x); }
#else
#define HC_DETAIL_NATIVE(name, Real, on_gpu, zero) \
  HC_FN inline Real name(Real x) { return static_cast<Real>(host_math::name(x)); }
#define HC_DETAIL_APPROXIMATE(exact, intrinsic) \
  HC_FN inline float exact(float x) { return ::exact(x); }
#endif
#define HC_DETAIL_NATIVE_PAIR(name, zero) \
  HC_DETAIL_NATIVE(name, float, name##f, zero) HC_DETAIL_NATIVE(name, double, name, zero)

HC_DETAIL_NATIVE_PAIR(cospi, zero_positive)
HC_DETAIL_NATIVE_PAIR(erfcinv, zero_positive)
HC_DETAIL_NATIVE_PAIR(erfinv, zero_like_argument)
HC_DETAIL_NATIVE_PAIR(lgamma, zero_positive)
HC_DETAIL_NATIVE_PAIR(normcdf, zero_positive)
HC_DETAIL_NATIVE_PAIR(normcdfinv, zero_positive)
HC_DETAIL_NATIVE_PAIR(rcbrt, zero_like_argument)
HC_DETAIL_NATIVE_PAIR(rsqrt, zero_positive)
HC_DETAIL_NATIVE_PAIR(sinpi, zero_like_argument)

HC_DETAIL_APPROXIMATE(cosf, __cosf)
HC_DETAIL_APPROXIMATE(expf, __expf)
HC_DETAIL_APPROXIMATE(log10f, __log10f)
HC_DETAIL_APPROXIMATE(log2f, __log2f)
HC_DETAIL_APPROXIMATE(logf, __logf)
HC_DETAIL_APPROXIMATE(sinf, __sinf)
HC_DETAIL_APPROXIMATE(tanf, __tanf)

#undef HC_DETAIL_APPROXIMATE
#undef HC_DETAIL_NATIVE
#undef HC_DETAIL_NATIVE_PAIR

template <class Real>
HC_FN Real tanpi(Real x) {
  return native::sinpi(x) / native::cospi(x);
}

template <class Real>
HC_FN Real scalb(Real x, Real exponent) {
  if (!std::isfinite(exponent)) return x * std::exp2(exponent);
  // This is beyond the range of any double, and fits an int.
  const Real bounded = std::fmin(std::fmax(exponent, Real{-4096}), Real{4096});
  const int whole = static_cast<int>(bounded);
  return std::scalbn(x, whole) * std::exp2(bounded - static_cast<Real>(whole));
}

}  // namespace hc::detail::native
