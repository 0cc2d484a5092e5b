// Lets a function find the item that calls it, with no index at hand.
#pragma once

#include <hc/detail/abi/old_kernels.hpp>
#include <hc/wavefront.hpp>

namespace hc::detail {

template <class Unused>
inline const bool are_running_items_tracked = track_running_items();

/// The default argument of each such function. Its constructor is instantiated only if the program calls one,
/// so other programs never pay for the tracking.
template <class Unused = void>
struct running_item {
  HC_FN running_item(const char* file = __builtin_FILE(), int number = __builtin_LINE())
      : line{file, number} {
#if !HC_DETAIL_DEVICE_PASS
    static_cast<void>(&are_running_items_tracked<Unused>);
#endif
  }

  HC_DETAIL_INLINE_FN static wavefront wave() {
    group_member member;
#if HC_DETAIL_DEVICE_PASS
    member.position = static_cast<int>(threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z));
#else
    member.position = running_position_on_host();
#endif
    return wavefront(member);
  }

  HC_DETAIL_INLINE_FN static int coordinate(item_coordinate kind, unsigned dimension) {
#if HC_DETAIL_DEVICE_PASS
    const unsigned local[] = {threadIdx.x, threadIdx.y, threadIdx.z, 0};
    const unsigned group[] = {blockIdx.x, blockIdx.y, blockIdx.z, 0};
    const unsigned size[] = {blockDim.x, blockDim.y, blockDim.z, 1};
    const unsigned d = dimension < 3 ? dimension : 3;
    return static_cast<int>(kind == item_coordinate::local   ? local[d]
                            : kind == item_coordinate::group ? group[d]
                                                             : group[d] * size[d] + local[d]);
#else
    return running_coordinate_on_host(kind, dimension);
#endif
  }

  source_line line;
};

}  // namespace hc::detail
