// Random numbers for the host and kernels.
#pragma once

#include <hc/random/distributions.hpp>
#include <hc/random/philox.hpp>
