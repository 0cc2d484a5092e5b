// The types and functions that the kernels of random_kernels.py use.
#pragma once

#include <hc/atomic.hpp>
#include <hc/atomic_functions.hpp>
#include <hc/grid_launch_parm.hpp>
#include <hc/tiled_index.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace test {

inline namespace short_names {
using u8 = std::uint8_t;
using i8 = std::int8_t;
using u16 = std::uint16_t;
using i16 = std::int16_t;
using u32 = std::uint32_t;
using i32 = std::int32_t;
using u64 = std::uint64_t;
using i64 = std::int64_t;
using f32 = float;
using f64 = double;
}  // namespace short_names

struct record {
  u32 key;
  f32 weight;
  i8 tag;
};

/// Depends on every bit of the value.
template <class T>
u32 bits(T value) {
  if constexpr (sizeof(T) == 8) {
    const auto word = std::bit_cast<u64>(value);
    return static_cast<u32>(word) + static_cast<u32>(word >> 32) * 3;
  } else if constexpr (sizeof(T) == 4) {
    return std::bit_cast<u32>(value);
  } else {
    return static_cast<u32>(value);
  }
}

/// Within 1000 of zero, so that no expression reaches an infinity or a NaN. It shrinks a large value where it
/// can, because clamping would hide a wrong one.
template <class T>
T bounded(T value) {
  const T small = std::abs(value) > 1000 ? value * static_cast<T>(0.0009) : value;
  return std::abs(small) > 1000 ? 999 : small;
}

__attribute__((noinline)) inline u32 mixed(u32 first, u32 second) {
  return (first ^ first >> 7) * 2654435761U + second;
}

inline void add_by_exchange(u32& cell, u32 value) {
  const hc::atomic_ref<u32, hc::scope::accelerator> atomic(cell);
  u32 seen = atomic.load(std::memory_order_relaxed);
  while (!atomic.compare_exchange_weak(seen, seen + value, std::memory_order_relaxed)) {
  }
}

inline void wait(const hc::grid_launch_parm& lp) { lp.barrier(); }

template <int N>
void wait(const hc::tiled_index<N>& t) {
  t.barrier.wait();
}

/// The value of the next item of a whole group.
template <class Position>
u32 rotated(const Position& position, int me, int size, u32 value) {
  tile_static u32 cells[256];
  cells[me] = value;
  test::wait(position);
  const u32 next = cells[(me + 1) % size];
  test::wait(position);
  return next;
}

template <class Position>
__attribute__((noinline)) u32 rotated_out_of_line(const Position& position, int me, int size, u32 value) {
  return test::rotated(position, me, size, value) + 1;
}

/// @{ The lane that each kind of shuffle reads.
inline int source_lane(int lane, int source, int width) { return lane - lane % width + source % width; }
inline int source_lane_up(int lane, int distance, int width) {
  return lane % width >= distance ? lane - distance : lane;
}
inline int source_lane_down(int lane, int distance, int width) {
  return lane % width + distance < width ? lane + distance : lane;
}
inline int source_lane_xor(int lane, int mask, int width) {
  return (lane ^ mask) < lane - lane % width + width ? lane ^ mask : lane;
}
/// @}

}  // namespace test
