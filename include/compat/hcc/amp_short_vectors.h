// ROCm installed HCC's headers under include/hcc.
#pragma once

#include "../amp_short_vectors.h"
