// The calls of rocPRIM or CUB, under one set of names. Each returns a status. With null `scratch` it only
// sets `bytes`. A radix sort leaves `keys` and `values` pointing at whichever buffer holds the result.
#pragma once

#include <hc/detail/platform.hpp>

#include <cstddef>
#include <cstdint>

#if defined(__HIP__)
#include <hc/detail/rocprim_library.hpp>
#elif defined(__CUDACC__)
#include <hc/detail/cub_library.hpp>
#else
#include HC_DETAIL_GPU_LIBRARY
#endif
