// HCC's header for short vectors.
#pragma once

#include <hc/detail/norm_limits.hpp>
#include <hc/detail/old_markers.hpp>
#include <hc/short_vector.hpp>
