// HC's bit functions, wrapping atomics and clocks.
#pragma once

#include <hc/atomic_functions.hpp>
#include <hc/detail/kernel/clocks.hpp>
#include <hc/detail/math/bits.hpp>
#include <hc/detail/old_markers.hpp>

#include <cstdint>

// HIP and CUDA have some of these names for the device alone. Clang chooses between theirs and ours by side,
// as long as neither is a template.

// NOLINTBEGIN(clang-diagnostic-reserved-*): the names are HC's.
namespace hc {

#define HC_DETAIL_WORD_FUNCTIONS(width)                                                   \
  HC_FN inline unsigned __popcount_u32_b##width(std::uint##width##_t word) {              \
    return detail::bits::count(word);                                                     \
  }                                                                                       \
  HC_FN inline std::uint##width##_t __bitrev_b##width(std::uint##width##_t word) {        \
    return detail::bits::reverse(word);                                                   \
  }                                                                                       \
  HC_FN inline std::uint##width##_t __bitselect_b##width(                                 \
      std::uint##width##_t mask, std::uint##width##_t ones, std::uint##width##_t zeros) { \
    return detail::bits::select(mask, ones, zeros);                                       \
  }

/// @{ Count the bits that are set, reverse them, or take them from `ones` where `mask` is set.
HC_DETAIL_WORD_FUNCTIONS(32)
HC_DETAIL_WORD_FUNCTIONS(64)
/// @}
#undef HC_DETAIL_WORD_FUNCTIONS

#define HC_DETAIL_INTEGER_FUNCTIONS(suffix, Integer)                                                         \
  HC_FN inline unsigned __firstbit_u32_##suffix(Integer value) {                                             \
    return detail::bits::above_highest(value);                                                               \
  }                                                                                                          \
  HC_FN inline unsigned __lastbit_u32_##suffix(Integer value) { return detail::bits::lowest(value); }        \
  HC_FN inline Integer __bitextract_##suffix(Integer value, unsigned offset, unsigned width) {               \
    return detail::bits::extract(value, offset, width);                                                      \
  }                                                                                                          \
  HC_FN inline Integer __bitinsert_##suffix(Integer value, Integer field, unsigned offset, unsigned width) { \
    return detail::bits::insert(value, field, offset, width);                                                \
  }

/// @{ `__firstbit` counts from the top and `__lastbit` from the bottom; both give ~0U if they find nothing.
/// The others read and replace a field of bits.
HC_DETAIL_INTEGER_FUNCTIONS(u32, std::uint32_t)
HC_DETAIL_INTEGER_FUNCTIONS(u64, std::uint64_t)
HC_DETAIL_INTEGER_FUNCTIONS(s32, std::int32_t)
HC_DETAIL_INTEGER_FUNCTIONS(s64, std::int64_t)
/// @}
#undef HC_DETAIL_INTEGER_FUNCTIONS

/// @{ The product of the low 24 bits of `x` and `y`, plus any `z`. It wraps.
HC_FN inline int __mad24(int x, int y, int z) { return detail::bits::multiply_add_24(x, y, z); }
HC_FN inline unsigned __mad24(unsigned x, unsigned y, unsigned z) {
  return detail::bits::multiply_add_24(x, y, z);
}
HC_FN inline int __mul24(int x, int y) { return __mad24(x, y, 0); }
HC_FN inline unsigned __mul24(unsigned x, unsigned y) { return __mad24(x, y, 0U); }
/// @}

/// Counts up to `limit` and then starts again at 0. Returns the value before.
HC_FN inline unsigned __atomic_wrapinc(unsigned* object, unsigned limit) {
#if HC_DETAIL_DEVICE_PASS
  return atomicInc(object, limit);
#else
  unsigned seen = 0;
  while (!atomic_compare_exchange(object, &seen, seen >= limit ? 0 : seen + 1)) {
  }
  return seen;
#endif
}

/// Counts down to 0 and then starts again at `limit`. Returns the value before.
HC_FN inline unsigned __atomic_wrapdec(unsigned* object, unsigned limit) {
#if HC_DETAIL_DEVICE_PASS
  return atomicDec(object, limit);
#else
  unsigned seen = 0;
  while (!atomic_compare_exchange(object, &seen, seen == 0 || seen > limit ? limit : seen - 1)) {
  }
  return seen;
#endif
}

/// @{ The accelerator's steady clock, and the cycles of a GPU's compute unit. A CPU gives nanoseconds.
HC_FN inline std::uint64_t __clock_u64() { return detail::steady_ticks(); }
HC_FN inline std::uint64_t __cycle_u64() { return detail::cycle_ticks(); }
/// @}

/// @{ On the timeline of `completion_future::get_begin_tick()`.
inline std::uint64_t get_system_ticks() { return detail::host_ticks(); }
inline std::uint64_t get_tick_frequency() { return std::nano::den; }
/// @}

}  // namespace hc
// NOLINTEND(clang-diagnostic-reserved-*)
