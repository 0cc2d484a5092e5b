// The kernels of the demo.
#pragma once

#include "image.hpp"
#include "timeline.hpp"

#include <vector>

/// Queues the work that turns `picture` into a cartoon, in place: one queue flattens the colours while
/// another finds the outlines. The picture is ready when the last step is, and must live until then.
std::vector<step> start_cartoon(image& picture);

/// Shaded balls over a chequered floor, drawn by a kernel.
image generate_picture();
