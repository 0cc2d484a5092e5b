// ROCm installed HCC's headers under include/hcc.
#pragma once

#include "../hc.hpp"
