// How the lanes of a wavefront vote, exchange words and wait on each back end.
#pragma once

#include <hc/detail/abi/group_member.hpp>
#include <hc/detail/platform.hpp>

#include <cstdint>
#include <type_traits>

namespace hc::detail::wave {

using word = std::conditional_t<HC_DETAIL_DEVICE_PASS != 0, int, std::uint64_t>;

HC_FN inline int size() {
#if !HC_DETAIL_DEVICE_PASS
  return wavefront_size_on_host();
#elif defined(__HIP__)
  return warpSize;
#else
  return 32;
#endif
}

HC_DETAIL_INLINE_FN inline std::uint64_t ballot([[maybe_unused]] const group_member& member, bool condition,
                                                [[maybe_unused]] source_line here) {
#if !HC_DETAIL_DEVICE_PASS
  return exchange_on_host(member.loop, member.position, condition ? 1 : 0, 0, here).votes;
#elif defined(__HIP__)
  return __ballot(condition);
#else
  return __ballot_sync(~0U, condition);
#endif
}

HC_DETAIL_INLINE_FN inline word shuffle([[maybe_unused]] const group_member& member, word value, int source,
                                        [[maybe_unused]] source_line here) {
#if !HC_DETAIL_DEVICE_PASS
  return exchange_on_host(member.loop, member.position, value, source, here).word;
#elif defined(__HIP__)
  return __shfl(value, source);
#else
  return __shfl_sync(~0U, value, source);
#endif
}

HC_DETAIL_INLINE_FN inline void barrier([[maybe_unused]] const group_member& member,
                                        [[maybe_unused]] source_line here) {
#if !HC_DETAIL_DEVICE_PASS
  wait_for_wavefront_on_host(member.loop, member.position, here);
#elif defined(__HIP__)
  // The lanes run in lockstep, so only the compiler has to keep their accesses in order.
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
#else
  __syncwarp();
#endif
}

}  // namespace hc::detail::wave
