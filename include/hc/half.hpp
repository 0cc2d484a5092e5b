// A 16-bit floating-point number for every back end.
#pragma once

#include <hc/detail/math/half_bits.hpp>

#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>
#include <utility>

namespace hc {

/// IEEE binary16, rounding to nearest with ties to even. Arithmetic on two halves gives a half. Beside any
/// other number, and in comparisons, a half is a float.
class half {
  template <class Number>
  using operand = std::conditional_t<std::is_integral_v<Number>, float, Number&>;

 public:
  /// Leaves it uninitialised, as `tile_static` needs. `half{}` is zero.
  half() = default;

  /// Rounds; what is too large becomes infinite.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  HC_FN constexpr half(Number value) : bits_(detail::round_to_half(value)) {}

  /// Exact.
  HC_FN constexpr operator float() const { return detail::widen_half(bits_); }

  /// @{ The IEEE encoding.
  HC_FN static constexpr half from_bits(std::uint16_t bits) { return __builtin_bit_cast(half, bits); }
  HC_FN constexpr std::uint16_t bits() const { return bits_; }
  /// @}

  /// @{ Exact.
  HC_FN constexpr half operator+() const { return *this; }
  HC_FN constexpr half operator-() const { return from_bits(static_cast<std::uint16_t>(bits_ ^ 0x8000U)); }
  /// @}

// A float has over twice the digits, so rounding to it first changes no result. These are templates so that
// no operand is converted to a half.
#define HC_DETAIL_HALF_OPERATOR(op)                                                  \
  template <std::same_as<half> Half>                                                 \
  HC_FN friend constexpr half operator op(Half left, Half right) {                   \
    return static_cast<float>(left) op static_cast<float>(right);                    \
  }                                                                                  \
  template <std::convertible_to<float> Number>                                       \
  HC_FN constexpr half& operator op##=(Number right) {                               \
    return *this = static_cast<float>(*this) op static_cast<operand<Number>>(right); \
  }

  /// @{ Computed as floats, and rounded to a half.
  HC_DETAIL_HALF_OPERATOR(+)
  HC_DETAIL_HALF_OPERATOR(-)
  HC_DETAIL_HALF_OPERATOR(*)
  HC_DETAIL_HALF_OPERATOR(/)
  /// @}
#undef HC_DETAIL_HALF_OPERATOR

  /// @{ By one, rounded.
  HC_FN constexpr half& operator++() { return *this += 1; }
  HC_FN constexpr half& operator--() { return *this -= 1; }
  HC_FN constexpr half operator++(int) { return std::exchange(*this, *this + 1.F); }
  HC_FN constexpr half operator--(int) { return std::exchange(*this, *this - 1.F); }
  /// @}

 private:
  std::uint16_t bits_;
};

}  // namespace hc

/// What is not listed is as for float.
template <>
struct std::numeric_limits<hc::half> : std::numeric_limits<float> {
  /// @{ Those of binary16.
  static constexpr int digits = 11;
  static constexpr int digits10 = 3;
  static constexpr int max_digits10 = 5;
  static constexpr int min_exponent = -13;
  static constexpr int min_exponent10 = -4;
  static constexpr int max_exponent = 16;
  static constexpr int max_exponent10 = 4;

  HC_FN static constexpr hc::half min() noexcept { return hc::half::from_bits(0x0400); }
  HC_FN static constexpr hc::half max() noexcept { return hc::half::from_bits(0x7BFF); }
  HC_FN static constexpr hc::half lowest() noexcept { return -max(); }
  HC_FN static constexpr hc::half epsilon() noexcept { return hc::half::from_bits(0x1400); }
  HC_FN static constexpr hc::half round_error() noexcept { return hc::half::from_bits(0x3800); }
  HC_FN static constexpr hc::half infinity() noexcept { return hc::half::from_bits(0x7C00); }
  HC_FN static constexpr hc::half quiet_NaN() noexcept { return hc::half::from_bits(0x7E00); }
  HC_FN static constexpr hc::half signaling_NaN() noexcept { return hc::half::from_bits(0x7D00); }
  HC_FN static constexpr hc::half denorm_min() noexcept { return hc::half::from_bits(0x0001); }
  /// @}
};
