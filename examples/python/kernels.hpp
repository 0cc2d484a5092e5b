// Plain hc functions, which know nothing of Python.
#pragma once

#include <hc/array_view.hpp>

namespace filters {

/// With any strides, so that a slice or a transposed array needs no copy.
template <class T>
using picture = hc::array_view<T, 2, hc::layout::strided>;

/// `y += a * x`
void saxpy(float a, hc::array_view<const float> x, hc::array_view<float> y);

/// Sets each pixel of `to` to the mean of its neighbourhood of 3 by 3 in `from`.
hc::completion_future blur(const hc::accelerator_view& queue, picture<const float> from, picture<float> to);

/// Whether each pixel is above the level.
hc::array_view<bool, 2> threshold(picture<const float> from, float level);

}  // namespace filters
