// The driver's API, and the only place where vendors and HIP versions differ.
#pragma once

#if defined(HC_GPU_NVIDIA)
#include "backends/hip/cuda_mapping.hpp"
#else
#include <hip/hip_runtime_api.h>
#endif

#include <cstddef>
#include <string>

namespace hc::detail::hip {

#if defined(HC_GPU_NVIDIA)

inline constexpr bool is_before_rocm_7 = false;
inline constexpr unsigned event_without_fence = hipEventDefault;

/// Whether the error says that the program holds no code that this GPU can run.
inline bool lacks_code(hipError_t status) {
  return status == cudaErrorNoKernelImageForDevice || status == cudaErrorInvalidDeviceFunction ||
         status == cudaErrorInvalidKernelImage || status == cudaErrorUnsupportedPtxVersion ||
         status == cudaErrorInvalidPtx || status == cudaErrorJitCompilerNotFound ||
         status == cudaErrorJitCompilationDisabled;
}

inline std::string target_of(const hipDeviceProp_t& facts) {
  return "sm_" + std::to_string(facts.major) + std::to_string(facts.minor);
}

inline auto memory_type(const hipPointerAttribute_t& facts) { return facts.type; }
inline bool is_managed(const hipPointerAttribute_t& facts) { return facts.type == cudaMemoryTypeManaged; }
inline std::size_t most_group_memory(const hipDeviceProp_t& facts) { return facts.sharedMemPerBlockOptin; }

/// CUDA wants to be told before a kernel uses more than 48 KB.
inline hipError_t allow_group_memory(const void* kernel, std::size_t bytes) {
  return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes));
}

inline hipError_t discard_async([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t bytes,
                                [[maybe_unused]] hipStream_t stream) {
#if CUDART_VERSION >= 13000
  return cudaMemDiscardBatchAsync(&memory, &bytes, 1, 0, stream);
#else
  return hipSuccess;
#endif
}

#else

inline constexpr bool is_before_rocm_7 = HIP_VERSION_MAJOR < 7;

#if HIP_VERSION_MAJOR >= 6
inline constexpr unsigned event_without_fence = hipEventDisableSystemFence;
#else
inline constexpr unsigned event_without_fence = hipEventDefault;
#endif

/// Whether the error says that the program holds no code that this GPU can run.
inline bool lacks_code(hipError_t status) {
  return status == hipErrorNoBinaryForGpu || status == hipErrorInvalidDeviceFunction ||
         status == hipErrorInvalidImage || status == hipErrorInvalidKernelFile ||
         status == hipErrorSharedObjectInitFailed;
}

/// The architecture and its features, such as "gfx90a:sramecc+:xnack-".
inline std::string target_of(const hipDeviceProp_t& facts) { return facts.gcnArchName; }

/// HIP has no such call.
inline hipError_t discard_async(void* /*memory*/, std::size_t /*bytes*/, hipStream_t /*stream*/) {
  return hipSuccess;
}

#if HIP_VERSION_MAJOR >= 6
inline auto memory_type(const hipPointerAttribute_t& facts) { return facts.type; }
#else
inline auto memory_type(const hipPointerAttribute_t& facts) { return facts.memoryType; }
#endif
inline bool is_managed(const hipPointerAttribute_t& facts) { return facts.isManaged != 0; }
inline std::size_t most_group_memory(const hipDeviceProp_t& facts) { return facts.sharedMemPerBlock; }
inline hipError_t allow_group_memory(const void* /*kernel*/, std::size_t /*bytes*/) { return hipSuccess; }

#endif

}  // namespace hc::detail::hip
