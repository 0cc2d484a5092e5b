// The type behind `norm` and `unorm`.
#pragma once

#include <hc/detail/platform.hpp>

#include <concepts>
#include <utility>

namespace hc::detail {

/// A float that every operation clamps to [`Lowest`, 1]. NaN becomes 0.
template <int Lowest>
class clamped_float {
 public:
  /// Leaves it uninitialised, as `tile_static` needs.
  clamped_float() = default;

  /// Clamps `value`.
  template <std::convertible_to<float> Number>
  HC_FN constexpr explicit clamped_float(Number value) : value_(clamp(static_cast<float>(value))) {}

  /// Implicit where nothing is lost.
  template <int Other>
  HC_FN constexpr explicit(Other < Lowest) clamped_float(clamped_float<Other> other) : value_(clamp(other)) {}

  /// Exact.
  HC_FN constexpr operator float() const { return value_; }

  /// Only for `norm`.
  HC_FN constexpr clamped_float operator-() const
    requires(Lowest < 0)
  {
    return clamped_float(-value_);
  }

#define HC_DETAIL_CLAMPED_OPERATOR(op)                                                        \
  HC_FN friend constexpr clamped_float operator op(clamped_float left, clamped_float right) { \
    return clamped_float(left.value_ op right.value_);                                        \
  }                                                                                           \
  HC_FN constexpr clamped_float& operator op##=(clamped_float right) { return *this = *this op right; }

  /// @{ As floats, and then clamped.
  HC_DETAIL_CLAMPED_OPERATOR(+)
  HC_DETAIL_CLAMPED_OPERATOR(-)
  HC_DETAIL_CLAMPED_OPERATOR(*)
  HC_DETAIL_CLAMPED_OPERATOR(/)
  /// @}
#undef HC_DETAIL_CLAMPED_OPERATOR

  /// @{ By one, and then clamped.
  HC_FN constexpr clamped_float& operator++() { return *this += clamped_float(1); }
  HC_FN constexpr clamped_float& operator--() { return *this -= clamped_float(1); }
  HC_FN constexpr clamped_float operator++(int) { return std::exchange(*this, *this + clamped_float(1)); }
  HC_FN constexpr clamped_float operator--(int) { return std::exchange(*this, *this - clamped_float(1)); }
  /// @}

 private:
  HC_FN static constexpr float clamp(float value) {
    if (value >= Lowest) return value < 1 ? value : 1;
    return value < Lowest ? Lowest : 0;
  }

  float value_;
};

}  // namespace hc::detail
