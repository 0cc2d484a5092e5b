// The named values of `norm` and `unorm`.
#pragma once

#include <hc/short_vector.hpp>

/// @{ The ends of the ranges of `norm` and `unorm`, and their zeros.
#define NORM_MIN (::hc::short_vector::norm(-1))
#define NORM_ZERO (::hc::short_vector::norm(0))
#define NORM_MAX (::hc::short_vector::norm(1))
#define UNORM_MIN (::hc::short_vector::unorm(0))
#define UNORM_ZERO (::hc::short_vector::unorm(0))
#define UNORM_MAX (::hc::short_vector::unorm(1))
/// @}
