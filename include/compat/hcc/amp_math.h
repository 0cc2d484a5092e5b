// ROCm installed HCC's headers under include/hcc.
#pragma once

#include "../amp_math.h"
