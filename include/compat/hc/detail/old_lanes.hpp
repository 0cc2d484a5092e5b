// HC's functions on the lanes of a wavefront.
#pragma once

#include <hc/detail/math/bits.hpp>
#include <hc/detail/running_item.hpp>

#include <cstdint>

// HIP and CUDA have some of these names for the device alone. Clang chooses between theirs and ours by side,
// as long as neither is a template.

// NOLINTBEGIN(clang-diagnostic-reserved-*): the names are HC's.
namespace hc {
namespace detail {

/// Old code names 64 lanes where it means the whole wavefront.
HC_FN inline int segment_width(int width) { return width < wavefront::size() ? width : wavefront::size(); }

}  // namespace detail

/// `wavefront::size()`.
HC_FN inline unsigned __wavesize() { return static_cast<unsigned>(wavefront::size()); }

/// @{ `wavefront::lane`, `any`, `all` and `ballot`, for the calling item.
HC_DETAIL_INLINE_FN inline int __lane_id(detail::running_item<> item = {}) { return item.wave().lane(); }
HC_DETAIL_INLINE_FN inline int __any(int condition, detail::running_item<> item = {}) {
  return item.wave().any(condition != 0, item.line) ? 1 : 0;
}
HC_DETAIL_INLINE_FN inline int __all(int condition, detail::running_item<> item = {}) {
  return item.wave().all(condition != 0, item.line) ? 1 : 0;
}
HC_DETAIL_INLINE_FN inline std::uint64_t __ballot(int condition, detail::running_item<> item = {}) {
  return item.wave().ballot(condition != 0, item.line);
}
/// @}

/// The number of earlier lanes that make this call too.
HC_DETAIL_INLINE_FN inline unsigned __activelaneid_u32(detail::running_item<> item = {}) {
  const wavefront wave = item.wave();
  return detail::bits::count(wave.ballot(true, item.line) & ((std::uint64_t{1} << wave.lane()) - 1));
}

#define HC_DETAIL_SHUFFLE(name, member, T, Lane)                                                            \
  HC_DETAIL_INLINE_FN inline T name(T value, Lane lane, int width = 64, detail::running_item<> item = {}) { \
    return item.wave().member(value, static_cast<int>(lane), detail::segment_width(width), item.line);      \
  }
#define HC_DETAIL_SHUFFLES(T)                               \
  HC_DETAIL_SHUFFLE(__shfl, shuffle, T, int)                \
  HC_DETAIL_SHUFFLE(__shfl_up, shuffle_up, T, unsigned)     \
  HC_DETAIL_SHUFFLE(__shfl_down, shuffle_down, T, unsigned) \
  HC_DETAIL_SHUFFLE(__shfl_xor, shuffle_xor, T, int)

/// @{ The shuffles of `wavefront`, for the calling item.
HC_DETAIL_SHUFFLES(int)
HC_DETAIL_SHUFFLES(unsigned)
HC_DETAIL_SHUFFLES(float)
/// @}
#undef HC_DETAIL_SHUFFLES
#undef HC_DETAIL_SHUFFLE

}  // namespace hc
// NOLINTEND(clang-diagnostic-reserved-*)
