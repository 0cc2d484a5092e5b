// Included ahead of each source of a module: lists its kernels, and records what its code needs to run.
#pragma once

#include <hc/detail/abi/module_abi.hpp>

namespace hc {

struct grid_launch_parm;
template <class Signature>
class grid_kernel;

namespace detail {

template <class Tag, class... Parameters>
bool list_in_module(const grid_kernel<void(const grid_launch_parm&, Parameters...)>& kernel, const char* file,
                    int line) noexcept {
  list_kernel({typeid(Tag*).name(), file, line, signature_of<Parameters...>(), &kernel});
  return true;
}

}  // namespace detail
}  // namespace hc

#define HC_DETAIL_LIST_IN_MODULE(name)                     \
  struct name##_hc_tag;                                    \
  [[maybe_unused]] static const bool name##_hc_is_listed = \
      ::hc::detail::list_in_module<name##_hc_tag>(name, __FILE__, __LINE__);

// Each fact becomes a line of the module's description: hc-pack-module reads this section.
#if HC_DETAIL_DEVICE_PASS
#define HC_DETAIL_MODULE_FACT(line)
#else
#define HC_DETAIL_MODULE_FACT(line) __asm__(".pushsection .hc_module\n.asciz \"" line "\"\n.popsection");
#endif
#define HC_DETAIL_MODULE_TEXT(words) HC_DETAIL_MODULE_TEXT_OF(words)
#define HC_DETAIL_MODULE_TEXT_OF(words) #words

HC_DETAIL_MODULE_FACT("abi " HC_DETAIL_MODULE_ABI)
HC_DETAIL_MODULE_FACT("processor " HC_DETAIL_PROCESSOR)
HC_DETAIL_MODULE_FACT("standard_library " HC_DETAIL_STANDARD_LIBRARY)

#if defined(__HIP__)
HC_DETAIL_MODULE_FACT("gpu amd")
#elif defined(__CUDACC__)
HC_DETAIL_MODULE_FACT("gpu nvidia")
#endif
#if defined(HC_DETAIL_COMPILE_FOR) && HC_DETAIL_GPU_CODE
HC_DETAIL_MODULE_FACT("gpu_architectures " HC_DETAIL_MODULE_TEXT(HC_DETAIL_COMPILE_FOR))
#endif

#if defined(HC_DETAIL_THREAD_SANITIZER)
HC_DETAIL_MODULE_FACT("sanitizer thread")
#endif
#if defined(__SANITIZE_ADDRESS__)
HC_DETAIL_MODULE_FACT("sanitizer address")
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
HC_DETAIL_MODULE_FACT("sanitizer address")
#endif
#endif

// The extensions of x86-64 that compilers use unasked, once -march allows them.
#ifdef __SSE4_2__
HC_DETAIL_MODULE_FACT("instructions sse4.2")
#endif
#ifdef __AVX__
HC_DETAIL_MODULE_FACT("instructions avx")
#endif
#ifdef __AVX2__
HC_DETAIL_MODULE_FACT("instructions avx2")
#endif
#ifdef __FMA__
HC_DETAIL_MODULE_FACT("instructions fma")
#endif
#ifdef __BMI2__
HC_DETAIL_MODULE_FACT("instructions bmi2")
#endif
#ifdef __AVX512F__
HC_DETAIL_MODULE_FACT("instructions avx512f")
#endif
#ifdef __AVX512BW__
HC_DETAIL_MODULE_FACT("instructions avx512bw")
#endif
#ifdef __AVX512DQ__
HC_DETAIL_MODULE_FACT("instructions avx512dq")
#endif
#ifdef __AVX512VL__
HC_DETAIL_MODULE_FACT("instructions avx512vl")
#endif
#ifdef __AVX512VBMI__
HC_DETAIL_MODULE_FACT("instructions avx512vbmi")
#endif
#ifdef __AVX512VBMI2__
HC_DETAIL_MODULE_FACT("instructions avx512vbmi2")
#endif
#ifdef __AVX512VNNI__
HC_DETAIL_MODULE_FACT("instructions avx512vnni")
#endif
#ifdef __AVX512VPOPCNTDQ__
HC_DETAIL_MODULE_FACT("instructions avx512vpopcntdq")
#endif
#ifdef __GFNI__
HC_DETAIL_MODULE_FACT("instructions gfni")
#endif
