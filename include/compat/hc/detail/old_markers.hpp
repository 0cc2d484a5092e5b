// The function markers of C++ AMP and HC, and AMP's namespace.
#pragma once

#include <hc/detail/old_prelude.hpp>
#include <hc/detail/platform.hpp>

#if defined(__clang__) && (defined(__HIP__) || defined(__CUDA__))
#pragma clang diagnostic ignored "-Wcuda-compat"
#pragma clang diagnostic ignored "-Wgcc-compat"
#elif defined(__NVCC__)
#error "nvcc cannot compile C++ AMP or HC sources: set HC_GPU_COMPILER to clang++, and see docs/porting.md"
#endif

// No macro can remove `[[hc]]` and `[[cpu]]`, so the rest of the file ignores attributes that the compiler
// does not know.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wunknown-attributes"
#else
#pragma GCC diagnostic ignored "-Wattributes"
#endif

namespace Concurrency {}
namespace concurrency = Concurrency;
