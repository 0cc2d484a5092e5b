// Complex numbers for the host and kernels.
#pragma once

#include <hc/complex/functions.hpp>
#include <hc/complex/number.hpp>
