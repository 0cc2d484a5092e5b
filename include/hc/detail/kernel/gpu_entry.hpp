// The GPU function that a kernel is inlined into.
#pragma once

#include <hc/detail/abi/grid.hpp>
#include <hc/detail/platform.hpp>

#ifndef HC_DETAIL_KERNEL_HANDLE
#define HC_DETAIL_KERNEL_HANDLE(entry) reinterpret_cast<const void*>(entry)
#endif

#if defined(__HIP__) || defined(__CUDACC__)
#define HC_DETAIL_LAUNCH_BOUNDS(items) __launch_bounds__(items)
#else
#define HC_DETAIL_LAUNCH_BOUNDS(items)
#endif

namespace hc::detail {
inline namespace HC_DETAIL_TARGET {

/// AMD's compiler fits a kernel with no launch bound into the registers that 1,024 threads leave it, and
/// spills the rest. So such a kernel is compiled a second time, for small groups. NVIDIA's compiler takes the
/// registers that it needs, and lowers the kernel's largest group instead.
#if HC_DETAIL_GPU_CODE && !defined(__CUDACC__)
inline constexpr bool compiles_small_group_variants = true;
#else
inline constexpr bool compiles_small_group_variants = false;
#endif

#if HC_DETAIL_GPU_CODE

template <class Body>
HC_DETAIL_GPU_INLINE_FN HC_DETAIL_INLINE_CALLS void run_gpu_thread(const Body& body,
                                                                   const grid_slice& slice) {
  const unsigned block[3] = {blockIdx.x, blockIdx.y, blockIdx.z};
  const unsigned thread[3] = {threadIdx.x, threadIdx.y, threadIdx.z};
  work_item item;
  bool inside = true;
  for (int d = 0; d < 3; ++d) {
    item.group[d] = slice.first_group[d] + block[d];
    item.local[d] = static_cast<int>(thread[d]);
    item.global[d] = item.group[d] * slice.shape.group[d] + item.local[d];
    if (d < Body::guarded_dimensions) inside = inside && item.global[d] < slice.shape.grid[d];
  }
  if (inside) body(slice.shape, item);
}

template <class Body>
__global__ void gpu_entry(const Body body, const grid_slice slice) {
  detail::run_gpu_thread(body, slice);
}

template <class Body, int LaunchBound>
__global__ void HC_DETAIL_LAUNCH_BOUNDS(LaunchBound)
    bounded_gpu_entry(const Body body, const grid_slice slice) {
  detail::run_gpu_thread(body, slice);
}

/// What the driver knows the kernel by. No group of it may have more items than `LaunchBound`.
template <class Body, int LaunchBound>
const void* gpu_handle() {
  static_assert(sizeof(Body) <= max_gpu_argument_bytes,
                "a kernel's arguments or captures exceed the 3968 bytes that GPUs take: pass a pointer");
  if constexpr (LaunchBound == no_launch_bound) {
    return HC_DETAIL_KERNEL_HANDLE(&gpu_entry<Body>);
  } else {
    return HC_DETAIL_KERNEL_HANDLE((&bounded_gpu_entry<Body, LaunchBound>));
  }
}

#else

template <class Body, int LaunchBound>
const void* gpu_handle() {
  return nullptr;
}

#endif

}  // namespace HC_DETAIL_TARGET
}  // namespace hc::detail
