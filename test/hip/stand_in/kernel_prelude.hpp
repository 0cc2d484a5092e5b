// Included ahead of a kernel source, so that a host compiler builds hc's real GPU entry for the stand-in.
#pragma once

#include <hip/hip_runtime_api.h>

#include <cstddef>
#include <functional>

#define HC_DETAIL_TARGET stand_in_code
#define HC_DETAIL_GPU_CODE 1
#define HC_DETAIL_GPU_LIBRARY <gpu_library.hpp>
#define HC_DETAIL_KERNEL_HANDLE(entry) ::stand_in::handle_of<entry>(entry)
#define __global__  // NOLINT(bugprone-reserved-identifier): the name is HIP's.

inline thread_local constinit dim3 blockIdx;
inline thread_local constinit dim3 threadIdx;

namespace stand_in {

struct kernel {
  std::size_t argument_bytes;
  /// Copies the arguments, as a launch does, and returns what one GPU thread runs.
  std::function<void()> (*bind)(void** arguments);
};

template <auto Entry, class First, class Second>
const void* handle_of(void (* /*entry*/)(First, Second)) {
  static constexpr kernel code = {sizeof(First) + sizeof(Second),
                                  [](void** arguments) -> std::function<void()> {
                                    // A driver copies bytes, and runs no constructor.
                                    struct bytes {
                                      alignas(First) unsigned char data[sizeof(First)];
                                    };
                                    bytes first;
                                    __builtin_memcpy(&first, arguments[0], sizeof(First));
                                    return [first, second = *static_cast<Second*>(arguments[1])] {
                                      Entry(*reinterpret_cast<const First*>(&first), second);
                                    };
                                  }};
  return &code;
}

}  // namespace stand_in
