// Included ahead of hc's headers in a kernel source, so that a host compiler builds hc's real GPU entry for
// the stand-in.
#pragma once

#include <hip/hip_runtime_api.h>

#include <cstddef>

#define HC_DETAIL_TARGET stand_in_code
#define HC_DETAIL_GPU_CODE 1
#define HC_DETAIL_GPU_LIBRARY <gpu_library.hpp>
#define HC_DETAIL_KERNEL_HANDLE(entry) ::stand_in::handle_of<entry>(entry)
#define __global__  // NOLINT(clang-diagnostic-reserved-*): the name is HIP's.

inline thread_local constinit dim3 blockIdx;
inline thread_local constinit dim3 threadIdx;

namespace stand_in {

struct kernel {
  std::size_t first_bytes;
  std::size_t second_bytes;
  /// What one GPU thread runs.
  void (*run)(const void* first, const void* second);
};

template <auto Entry, class First, class Second>
const void* handle_of(void (* /*entry*/)(First, Second)) {
  static constexpr kernel code = {sizeof(First), sizeof(Second), [](const void* first, const void* second) {
                                    Entry(*static_cast<const First*>(first),
                                          *static_cast<const Second*>(second));
                                  }};
  return &code;
}

}  // namespace stand_in
