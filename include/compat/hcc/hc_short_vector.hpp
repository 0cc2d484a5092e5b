// ROCm installed HCC's headers under include/hcc.
#pragma once

#include "../hc_short_vector.hpp"
