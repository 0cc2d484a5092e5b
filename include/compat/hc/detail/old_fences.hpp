// The fences of old programs, which also keep the lanes of a wavefront in step.
#pragma once

#include <hc/detail/abi/old_kernels.hpp>
#include <hc/tiled_index.hpp>

namespace hc {

/// @{ These are chosen over hc's own, which are templates. Old kernels fold a wavefront's values with only a
/// fence between the steps, because its lanes ran in lockstep.
HC_DETAIL_INLINE_FN inline void all_memory_fence(
    const tile_barrier& barrier, [[maybe_unused]] detail::source_line here = detail::source_line::of_call()) {
  hc::all_memory_fence<>(barrier);
#if !HC_DETAIL_DEVICE_PASS
  const detail::group_member member = detail::barrier_access::member(barrier);
  detail::wait_at_fence_on_host(member.loop, member.position, here);
#elif defined(__HIP__)
  __builtin_amdgcn_wave_barrier();
#else
  __syncwarp(__activemask());
#endif
}
HC_DETAIL_INLINE_FN inline void global_memory_fence(
    const tile_barrier& barrier, detail::source_line here = detail::source_line::of_call()) {
  hc::all_memory_fence(barrier, here);
}
HC_DETAIL_INLINE_FN inline void tile_static_memory_fence(
    const tile_barrier& barrier, detail::source_line here = detail::source_line::of_call()) {
  hc::all_memory_fence(barrier, here);
}
/// @}

}  // namespace hc
