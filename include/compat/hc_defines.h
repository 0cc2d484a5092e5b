// HCC's header of definitions, which also brings `hc::half`.
#pragma once

#include <hc/detail/old_markers.hpp>
#include <hc/group_memory.hpp>
#include <hc/half.hpp>

// NOLINTBEGIN(clang-diagnostic-reserved-*,modernize-macro-to-enum): the names are HCC's.
/// @{ HCC's back ends, and the one that programs take hc for.
#define HCC_BACKEND_AMDGPU 1
#define HCC_BACKEND_HSAIL 2
#define HCC_BACKEND_CL 3
#ifndef __hcc_backend__
#define __hcc_backend__ HCC_BACKEND_AMDGPU
#endif
/// @}

/// The lanes of HCC's wavefronts. `hc::__wavesize()` gives those of the accelerator.
#define __HSA_WAVEFRONT_SIZE__ 64
// NOLINTEND(clang-diagnostic-reserved-*,modernize-macro-to-enum)
