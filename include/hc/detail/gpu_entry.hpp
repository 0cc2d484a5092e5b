// The GPU function that a kernel is inlined into.
#pragma once

#include <hc/detail/grid.hpp>
#include <hc/detail/platform.hpp>

#ifndef HC_DETAIL_KERNEL_HANDLE
#define HC_DETAIL_KERNEL_HANDLE(entry) reinterpret_cast<const void*>(entry)
#endif

namespace hc::detail {
inline namespace HC_DETAIL_TARGET {

#if HC_DETAIL_GPU_CODE

template <class Body>
__global__ void gpu_entry(const Body body, const grid_slice slice) {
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

/// What the driver knows the kernel by.
template <class Body>
const void* gpu_handle() {
  static_assert(sizeof(Body) <= max_gpu_argument_bytes,
                "a kernel's arguments or captures exceed the 3968 bytes that GPUs take: pass a pointer");
  return HC_DETAIL_KERNEL_HANDLE(&gpu_entry<Body>);
}

#else

template <class Body>
const void* gpu_handle() {
  return nullptr;
}

#endif

}  // namespace HC_DETAIL_TARGET
}  // namespace hc::detail
