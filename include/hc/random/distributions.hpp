// Distributions for the host and kernels. Unlike the standard's they have no state, so a kernel can capture
// one. They take any engine that gives 32 bits in a call.
#pragma once

#include <hc/detail/math/random_bits.hpp>
#include <hc/detail/platform.hpp>
#include <hc/exception.hpp>
#include <hc/math/precise_math.hpp>

#include <array>
#include <charconv>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numbers>
#include <string>

namespace hc {
namespace detail {

template <class T>
concept random_integer = std::integral<T> && !std::same_as<T, bool> && sizeof(T) <= 8;

template <class... Numbers>
[[noreturn]] __attribute__((cold, noinline)) void refuse_parameters(const char* distribution,
                                                                    const char* rule, Numbers... given) {
  std::string list;
  char digits[32];
  ((list.append(list.empty() ? "" : ", ")
        .append(digits, std::to_chars(digits, digits + sizeof digits, +given).ptr)),
   ...);
  throw runtime_exception(std::string(distribution).append("(").append(list).append("): ").append(rule));
}

/// A GPU does not check.
template <class... Numbers>
HC_FN constexpr void require_parameters([[maybe_unused]] bool are_valid,
                                        [[maybe_unused]] const char* distribution,
                                        [[maybe_unused]] const char* rule,
                                        [[maybe_unused]] Numbers... given) {
#if !HC_DETAIL_DEVICE_PASS
  if (!are_valid) detail::refuse_parameters(distribution, rule, given...);
#endif
}

template <class Real>
HC_FN constexpr bool is_finite_parameter(Real x) {
  return x >= std::numeric_limits<Real>::lowest() && x <= std::numeric_limits<Real>::max();
}

}  // namespace detail

/// Integers from `a` to `b`, both included, with no bias. Every accelerator gives the same values.
template <detail::random_integer Integer = int>
class uniform_int_distribution {
 public:
  using result_type = Integer;  ///< What it gives.

  /// @{ Except in GPU code, `a > b` throws `runtime_exception`.
  HC_FN constexpr uniform_int_distribution() : uniform_int_distribution(0) {}
  HC_FN constexpr explicit uniform_int_distribution(Integer least,
                                                    Integer most = std::numeric_limits<Integer>::max())
      : a_(least), b_(most) {
    detail::require_parameters(least <= most, "uniform_int_distribution",
                               "the lower bound exceeds the upper bound", least, most);
  }
  /// @}

  /// @{ The bounds.
  HC_FN constexpr Integer a() const { return a_; }
  HC_FN constexpr Integer b() const { return b_; }
  /// @}

  /// Takes one word of the engine, or two if there are more than 2^32 values, and sometimes tries again.
  template <detail::word_engine Engine>
  HC_FN Integer operator()(Engine& engine) const {
    // NOLINTBEGIN(bugprone-signed-char-misuse): the sums wrap, so the sign has to extend.
    const auto least = static_cast<std::uint64_t>(a_);
    return static_cast<Integer>(least +
                                detail::random_bits::up_to(engine, static_cast<std::uint64_t>(b_) - least));
    // NOLINTEND(bugprone-signed-char-misuse)
  }

 private:
  Integer a_;
  Integer b_;
};

/// Numbers from `a` up to, and never including, `b`. Every accelerator gives the same bits.
template <detail::gpu_real Real = double>
class uniform_real_distribution {
 public:
  using result_type = Real;  ///< What it gives.

  /// @{ Except in GPU code, `a > b` or a bound that is not finite throws `runtime_exception`. If `a == b`,
  /// every value is `a`.
  HC_FN constexpr uniform_real_distribution() : uniform_real_distribution(0) {}
  HC_FN constexpr explicit uniform_real_distribution(Real lower, Real upper = 1) : a_(lower), b_(upper) {
    detail::require_parameters(
        lower <= upper && detail::is_finite_parameter(lower) && detail::is_finite_parameter(upper),
        "uniform_real_distribution", "the bounds must be finite, and the lower one must come first", lower,
        upper);
  }
  /// @}

  /// @{ The bounds.
  HC_FN constexpr Real a() const { return a_; }
  HC_FN constexpr Real b() const { return b_; }
  /// @}

  /// Takes one word of the engine for a `float`, and two for a `double`.
  template <detail::word_engine Engine>
  HC_FN Real operator()(Engine& engine) const {
    const Real part = detail::random_bits::fraction<Real>(engine);
    // Compilers differ in which sums they fuse with a product, so every sum here is fused explicitly. That
    // rules out b - a, where either bound may be a product of the caller's.
    const Real value = a_ == 0 ? part * b_ : precise_math::fma(part, b_, precise_math::fma(-part, a_, a_));
    return value > a_ && value < b_ ? value : a_;
  }

 private:
  Real a_;
  Real b_;
};

/// The normal distribution, by the method of Box and Muller. Accelerators differ in the last bits, as their
/// `log` and `cos` do. A `float` reaches 6.6 standard deviations from the mean, and a `double` 8.5.
template <detail::gpu_real Real = double>
class normal_distribution {
 public:
  using result_type = Real;  ///< What it gives.

  /// @{ Except in GPU code, a negative deviation or a parameter that is not finite throws
  /// `runtime_exception`.
  HC_FN constexpr normal_distribution() : normal_distribution(0) {}
  HC_FN constexpr explicit normal_distribution(Real centre, Real deviation = 1)
      : mean_(centre), stddev_(deviation) {
    detail::require_parameters(
        deviation >= 0 && detail::is_finite_parameter(centre) && detail::is_finite_parameter(deviation),
        "normal_distribution",
        "the parameters must be finite, and the standard deviation must not be negative", centre, deviation);
  }
  /// @}

  /// @{ The mean and the standard deviation.
  HC_FN constexpr Real mean() const { return mean_; }
  HC_FN constexpr Real stddev() const { return stddev_; }
  /// @}

  /// Takes two words of the engine for a `float`, and four for a `double`.
  template <detail::word_engine Engine>
  HC_FN Real operator()(Engine& engine) const {
    const Real length = radius(engine);
    return mean_ + length * precise_math::cos(angle(engine));
  }

  /// Two independent values from the words that one takes.
  template <detail::word_engine Engine>
  HC_FN std::array<Real, 2> pair(Engine& engine) const {
    const Real length = radius(engine);
    Real sine = 0;
    Real cosine = 0;
    precise_math::sincos(angle(engine), &sine, &cosine);
    return {mean_ + length * cosine, mean_ + length * sine};
  }

 private:
  template <class Engine>
  HC_FN Real radius(Engine& engine) const {
    return stddev_ *
           precise_math::sqrt(-2 * precise_math::log(detail::random_bits::positive_fraction<Real>(engine)));
  }

  template <class Engine>
  HC_FN static Real angle(Engine& engine) {
    return std::numbers::pi_v<Real> * (2 * detail::random_bits::fraction<Real>(engine) - 1);
  }

  Real mean_;
  Real stddev_;
};

/// The time to the next event, at `lambda` events in a unit of time. Accelerators differ in the last bits, as
/// their `log` does.
template <detail::gpu_real Real = double>
class exponential_distribution {
 public:
  using result_type = Real;  ///< What it gives.

  /// @{ Except in GPU code, a rate that is not positive throws `runtime_exception`.
  HC_FN constexpr exponential_distribution() : exponential_distribution(1) {}
  HC_FN constexpr explicit exponential_distribution(Real rate) : lambda_(rate) {
    detail::require_parameters(rate > 0, "exponential_distribution", "the rate must be above 0", rate);
  }
  /// @}

  /// The rate.
  HC_FN constexpr Real lambda() const { return lambda_; }

  /// Takes one word of the engine for a `float`, and two for a `double`.
  template <detail::word_engine Engine>
  HC_FN Real operator()(Engine& engine) const {
    return precise_math::fabs(precise_math::log(detail::random_bits::positive_fraction<Real>(engine))) /
           lambda_;
  }

 private:
  Real lambda_;
};

}  // namespace hc
