// C++ AMP's header for short vectors.
#pragma once

#include <amp.h>
#include <hc/detail/norm_limits.hpp>
#include <hc/short_vector.hpp>

// Only AMP's own names, since its programs often define a `float4` themselves.
namespace Concurrency::graphics {

/// AMP's name for the element of `uint_4`.
using uint = unsigned;
using hc::short_vector::norm;
using hc::short_vector::short_vector;
using hc::short_vector::short_vector_traits;
using hc::short_vector::unorm;

using hc::short_vector::double_2;
using hc::short_vector::double_3;
using hc::short_vector::double_4;
using hc::short_vector::float_2;
using hc::short_vector::float_3;
using hc::short_vector::float_4;
using hc::short_vector::int_2;
using hc::short_vector::int_3;
using hc::short_vector::int_4;
using hc::short_vector::norm_2;
using hc::short_vector::norm_3;
using hc::short_vector::norm_4;
using hc::short_vector::uint_2;
using hc::short_vector::uint_3;
using hc::short_vector::uint_4;
using hc::short_vector::unorm_2;
using hc::short_vector::unorm_3;
using hc::short_vector::unorm_4;

}  // namespace Concurrency::graphics
