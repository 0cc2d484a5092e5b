// An item as one of a group: how it waits for the others on each back end.
#pragma once

#include <hc/detail/abi/grid.hpp>
#include <hc/detail/platform.hpp>

#include <cstdint>
#include <type_traits>

namespace hc::detail {

/// What items can exchange.
template <class T>
concept plain_value = std::is_trivially_copyable_v<T> && std::is_copy_assignable_v<T>;

/// Where the user's code waits. `checked` compares these, and names them.
struct source_line {
  const char* file;
  int number;

  HC_FN static constexpr source_line of_call(const char* file = __builtin_FILE(),
                                             int number = __builtin_LINE()) {
    return {file, number};
  }
};

/// What a fiber finds when it is resumed: the context of the one before it, which it must store.
struct resumption {
  void* context;
  void** home;
};

/// Lets the other items of the group run up to the barrier.
HC_API resumption wait_on_host(loop_link* loop, int position, source_line line);

struct lane_exchange {
  std::uint64_t word;   ///< That of the source lane.
  std::uint64_t votes;  ///< The lanes whose word is not zero.
};

/// Lets the other lanes of the wavefront offer their words too.
HC_API lane_exchange exchange_on_host(loop_link* loop, int position, std::uint64_t word, int source_lane,
                                      source_line line);
HC_API int wavefront_size_on_host();

/// Lets the other lanes of the wavefront run up to its barrier.
HC_API void wait_for_wavefront_on_host(loop_link* loop, int position, source_line line);

/// Throws unless it is a power of two up to the size of a wavefront.
HC_API void require_shuffle_width(const char* operation, int width);

/// Slowest first, from the first N of a grid's dimensions.
template <class Result, class Integer>
HC_FN constexpr Result reversed(const Integer (&values)[3]) {
  Result result;
  for (int d = 0; d < Result::rank; ++d) result[d] = static_cast<int>(values[Result::rank - 1 - d]);
  return result;
}

struct group_member {
  loop_link* loop = nullptr;
  int position = 0;  ///< In the group, counting dimension 0 fastest, and as if an edge group were whole.

  constexpr group_member() = default;
  HC_FN constexpr group_member(const launch_shape& shape, const work_item& item)
      : loop(item.loop),
        position(item.local[0] + shape.group[0] * (item.local[1] + shape.group[1] * item.local[2])) {}

  HC_DETAIL_INLINE_FN void wait([[maybe_unused]] source_line line) const {
#if HC_DETAIL_DEVICE_PASS
    __syncthreads();
#else
    // Storing it here lets the switch jump straight into the next item's kernel. A return would be
    // mispredicted.
    const resumption previous = wait_on_host(loop, position, line);
    *previous.home = previous.context;
#endif
  }
};

}  // namespace hc::detail
