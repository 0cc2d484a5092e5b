// What the compiler of this file can generate code for.
#pragma once

// A missing file is the one error at which compilers stop, so that no others follow.
#if __cplusplus < 202002L
#include "hc needs C++20, so compile with -std=c++20"
#endif

// The tests' stand-in for HIP defines a target of its own. A forced include would disable precompiled
// headers.
#if defined(HC_DETAIL_PRELUDE)
#include HC_DETAIL_PRELUDE
#endif

#include <cstddef>  // For the standard library's own macros.

// HC_DETAIL_TARGET names the inline namespace of the launch templates. Without it the linker could keep
// a CPU-only instance of a template that another file compiled for a GPU too.
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define HC_DETAIL_TARGET amd_code
#define HC_DETAIL_GPU_CODE 1
#elif defined(__CUDACC__)
#define HC_DETAIL_TARGET nvidia_code
#define HC_DETAIL_GPU_CODE 1
#elif !defined(HC_DETAIL_TARGET)
#define HC_DETAIL_TARGET cpu_code
#define HC_DETAIL_GPU_CODE 0
#endif

/// @def HC_FN
/// Marks a function or a lambda for the host and the accelerator.
#if defined(__HIP__) || defined(__CUDACC__)
#define HC_FN __host__ __device__
#else
#define HC_FN
#endif

// Not for a function that calls a kernel. GCC may then optimise the caller before the kernel, too early to
// inline all that the kernel calls.
#define HC_DETAIL_INLINE_FN HC_FN __attribute__((always_inline))

#if defined(__HIP_DEVICE_COMPILE__) || defined(__CUDA_ARCH__)
#define HC_DETAIL_DEVICE_PASS 1
#else
#define HC_DETAIL_DEVICE_PASS 0
#endif

#if defined(__HIP__) || defined(__CUDACC__)
#define HC_DETAIL_GPU_INLINE_FN __device__ inline __attribute__((always_inline))
#else
#define HC_DETAIL_GPU_INLINE_FN inline
#endif

// Each function on the way to a kernel has this, because clang's `flatten` inlines only a function's own
// calls. A kernel has several callers, and clang would not inline a large one by itself. Without
// optimisation, clang 19 crashes on the functions that the inlining leaves unused.
#if defined(__clang__) && defined(__OPTIMIZE__)
#define HC_DETAIL_INLINE_CALLS __attribute__((flatten))
#define HC_DETAIL_INLINE_FOR_CLANG __attribute__((always_inline))
#else
#define HC_DETAIL_INLINE_CALLS
#define HC_DETAIL_INLINE_FOR_CLANG
#endif

// The build defines HC_DETAIL_PLUGIN where it loads the compiler plugin, which needs optimised code.
#if defined(HC_DETAIL_PLUGIN) && defined(__clang__) && defined(__OPTIMIZE__) && !HC_DETAIL_DEVICE_PASS
#define HC_DETAIL_HAS_PLUGIN 1
#else
#define HC_DETAIL_HAS_PLUGIN 0
#endif

#if defined(__SANITIZE_THREAD__)
#define HC_DETAIL_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define HC_DETAIL_THREAD_SANITIZER
#endif
#endif

// The plugin instruments kernels for `checked` without optimisation too. A sanitizer takes its place.
#if defined(HC_DETAIL_PLUGIN) && defined(__clang__) && !HC_DETAIL_DEVICE_PASS
#if !__has_feature(address_sanitizer) && !__has_feature(thread_sanitizer)
#define HC_DETAIL_INSTRUMENTS_KERNELS
#endif
#endif

// nvcc's front end does not know these pragmas. GCC would unroll a loop of 16 before it vectorises. A limit
// of 8 prevents that, and still unrolls the loop of vectors.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define HC_DETAIL_UNROLL _Pragma("GCC unroll 4")
#define HC_DETAIL_VECTORISE_BEFORE_UNROLLING _Pragma("GCC unroll 8")
#define HC_DETAIL_UNREACHABLE_FOR_GCC() __builtin_unreachable()
#else
#define HC_DETAIL_UNROLL
#define HC_DETAIL_VECTORISE_BEFORE_UNROLLING
#define HC_DETAIL_UNREACHABLE_FOR_GCC() static_cast<void>(0)
#endif

// nvcc gives a GPU only the variables that are marked, and the host cannot read those. So they are marked in
// the device pass alone.
#if defined(__CUDA_ARCH__)
#define HC_DETAIL_GPU_VARIABLE __device__
#else
#define HC_DETAIL_GPU_VARIABLE
#endif

#define HC_API __attribute__((visibility("default")))

// These mark the functions that share a std::vector or a std::string with libhc. A flag that changes the
// layout of that type also changes their names, so that the linker refuses a mismatch, and names the flag.
#if defined(_GLIBCXX_DEBUG)
#define HC_DETAIL_SHARES_VECTOR __attribute__((abi_tag("needs_libhc_built_with_GLIBCXX_DEBUG")))
#else
#define HC_DETAIL_SHARES_VECTOR
#endif
#if defined(_GLIBCXX_USE_CXX11_ABI) && !_GLIBCXX_USE_CXX11_ABI
#define HC_DETAIL_SHARES_STRING __attribute__((abi_tag("needs_libhc_built_with_GLIBCXX_USE_CXX11_ABI_0")))
#else
#define HC_DETAIL_SHARES_STRING
#endif

namespace hc::detail {
inline namespace HC_DETAIL_TARGET {

/// Tags member templates, which cannot sit in the inline namespace themselves.
struct code_target;

}  // namespace HC_DETAIL_TARGET

/// Reaches the private handles of public types from the runtime.
struct access;
struct view_access;

}  // namespace hc::detail

// In relocatable code, clang 15 lists for the host each external variable that an HC_FN function names, and
// its linker crashes on one in group memory.
#if defined(__HIP__) && defined(__CLANG_RDC__)
#define HC_DETAIL_GROUP_ADDRESS(variable) [] __device__() -> void* { return variable; }()
#else
#define HC_DETAIL_GROUP_ADDRESS(variable) variable
#endif
