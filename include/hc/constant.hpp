// Constant tables for the host and kernels.
#pragma once

#include <hc/detail/platform.hpp>

/// Takes the place of `constexpr` on a variable at namespace scope, so that kernels can index it and take its
/// address under every compiler: `HC_CONSTANT float weights[] = {0.25F, 0.5F, 0.25F};`. Each file, and each
/// GPU, has a copy of its own.
#define HC_CONSTANT [[maybe_unused]] HC_DETAIL_GPU_VARIABLE constexpr
