// Votes, shuffles and a barrier among the items of a group that run in lockstep.
#pragma once

#include <hc/detail/abi/group_member.hpp>
#include <hc/detail/group/wave.hpp>
#include <hc/grid_launch_parm.hpp>
#include <hc/tiled_index.hpp>

#include <cstdint>
#include <cstring>

namespace hc {

/// 32 or 64 consecutive items of a group, its lanes; the group's last wavefront may be part-filled. Every
/// lane that has not returned must make the same call. Only `barrier` orders memory.
class wavefront {
  using line = detail::source_line;

 public:
  /// @{ That of the calling item.
  template <int N>
  HC_FN explicit wavefront(const tiled_index<N>& position) : member_(detail::member_of(position)) {}
  HC_FN explicit wavefront(const grid_launch_parm& lp) : member_(detail::member_of(lp)) {}
  /// @}

  /// @private For the lane functions of old programs.
  HC_FN explicit wavefront(detail::group_member member) : member_(member) {}

  /// The accelerator's `wavefront_size`.
  HC_FN static int size() { return detail::wave::size(); }

  /// @{ This item's position in the wavefront, and the wavefront's in the group.
  HC_FN int lane() const { return member_.position & (size() - 1); }
  HC_FN int id() const {
    return static_cast<int>(static_cast<unsigned>(member_.position) / static_cast<unsigned>(size()));
  }
  /// @}

  /// Bit `n` is set if lane `n` exists and its condition holds.
  HC_DETAIL_INLINE_FN std::uint64_t ballot(bool condition, line here = line::of_call()) const {
    return detail::wave::ballot(member_, condition, here);
  }

  /// @{ Whether the condition holds in some lane, or in every lane that exists.
  HC_DETAIL_INLINE_FN bool any(bool condition, line here = line::of_call()) const {
    return ballot(condition, here) != 0;
  }
  HC_DETAIL_INLINE_FN bool all(bool condition, line here = line::of_call()) const {
    return ballot(!condition, here) == 0;
  }
  /// @}

  /// Waits for the other lanes, and makes what they have written before it visible to this one.
  HC_DETAIL_INLINE_FN void barrier(line here = line::of_call()) const {
    detail::wave::barrier(member_, here);
  }

  /// The value of the lane `source`, modulo the size. That of a lane that is missing is unspecified.
  template <detail::plain_value T>
  HC_DETAIL_INLINE_FN T shuffle(T value, int source, line here = line::of_call()) const {
    using detail::wave::word;
    word words[(sizeof(T) + sizeof(word) - 1) / sizeof(word)] = {};
    ::memcpy(words, &value, sizeof(T));
    for (word& each : words) each = detail::wave::shuffle(member_, each, source & (size() - 1), here);
    ::memcpy(static_cast<void*>(&value), words, sizeof(T));
    return value;
  }

  /// @{ The value of `lane() - distance`, `lane() + distance` or `lane() ^ mask`. Where that is outside the
  /// wavefront, the item keeps its own.
  template <detail::plain_value T>
  HC_DETAIL_INLINE_FN T shuffle_up(const T& value, int distance, line here = line::of_call()) const {
    return shuffle(value, or_own(static_cast<unsigned>(lane()) - static_cast<unsigned>(distance)), here);
  }
  template <detail::plain_value T>
  HC_DETAIL_INLINE_FN T shuffle_down(const T& value, int distance, line here = line::of_call()) const {
    return shuffle(value, or_own(static_cast<unsigned>(lane()) + static_cast<unsigned>(distance)), here);
  }
  template <detail::plain_value T>
  HC_DETAIL_INLINE_FN T shuffle_xor(const T& value, int mask, line here = line::of_call()) const {
    return shuffle(value, or_own(static_cast<unsigned>(lane() ^ mask)), here);
  }
  /// @}

  /// @{ The same within segments of `width` lanes, as in CUDA and HIP. `source` counts from the start of the
  /// segment, and a `mask` may reach an earlier segment. `width` is a power of two up to `size()`: `cpu` and
  /// `checked` fail a launch that breaks this, and a GPU does not check.
  template <detail::plain_value T>
  HC_DETAIL_INLINE_FN T shuffle(const T& value, int source, int width, line here = line::of_call()) const {
    return shuffle(value, segment_start("shuffle", width) + (source & (width - 1)), here);
  }
  template <detail::plain_value T>
  HC_DETAIL_INLINE_FN T shuffle_up(const T& value, int distance, int width,
                                   line here = line::of_call()) const {
    const int start = segment_start("shuffle_up", width);
    const unsigned source = static_cast<unsigned>(lane() - start) - static_cast<unsigned>(distance);
    return shuffle(value, or_own(source, start, width), here);
  }
  template <detail::plain_value T>
  HC_DETAIL_INLINE_FN T shuffle_down(const T& value, int distance, int width,
                                     line here = line::of_call()) const {
    const int start = segment_start("shuffle_down", width);
    const unsigned source = static_cast<unsigned>(lane() - start) + static_cast<unsigned>(distance);
    return shuffle(value, or_own(source, start, width), here);
  }
  template <detail::plain_value T>
  HC_DETAIL_INLINE_FN T shuffle_xor(const T& value, int mask, int width, line here = line::of_call()) const {
    const int end = segment_start("shuffle_xor", width) + width;
    return shuffle(value, or_own(static_cast<unsigned>(lane() ^ mask), 0, end), here);
  }
  /// @}

 private:
  HC_FN int segment_start([[maybe_unused]] const char* operation, int width) const {
#if !HC_DETAIL_DEVICE_PASS
    detail::require_shuffle_width(operation, width);
#endif
    return lane() & -width;
  }

  /// The lane at `source` among the `count` lanes from `start`, or this one if there is none.
  HC_FN int or_own(unsigned source, int start = 0, int count = size()) const {
    return source < static_cast<unsigned>(count) ? start + static_cast<int>(source) : lane();
  }

  detail::group_member member_;
};

}  // namespace hc
