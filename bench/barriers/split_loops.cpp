// Each function keeps its kernel's algorithm and group memory, and orders the work between two barriers as
// suits a CPU. SPLIT_LOOPS_COMPILER names the `compiler` of this copy.
#include "split_loops.hpp"

#include "other_kernels.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <vector>

namespace bench {
namespace {

/// An offset that is computed in this type lets the compilers step pointers.
using offset = std::ptrdiff_t;

template <int Rows, int Columns>
void load_tile(float (&tile)[Rows][Columns], const float* corner, offset n) {
  for (int y = 0; y < Rows; ++y) std::memcpy(tile[y], corner + y * n, sizeof tile[y]);
}

/// Adds the product of `a` and `b`, keeping `Rows` rows of the sums in registers.
template <int Rows, int Span, int Depth>
void add_product(float (&sums)[Span][Span], const float (&a)[Span][Depth], const float (&b)[Depth][Span]) {
  for (int top = 0; top < Span; top += Rows) {
    alignas(64) float rows[Rows][Span];
    std::memcpy(rows, sums + top, sizeof rows);
    for (int k = 0; k < Depth; ++k) {
#pragma GCC unroll 16
      for (int y = 0; y < Rows; ++y) {
#pragma omp simd
        for (int x = 0; x < Span; ++x) rows[y][x] += a[top + y][k] * b[k][x];
      }
    }
    std::memcpy(sums + top, rows, sizeof rows);
  }
}

template <int Rows, int Span, int Depth>
void multiply_tiles(const operands<float>& job, int group) {
  const offset n = job.n;
  const offset top = group / (n / Span) * Span;
  const offset left = group % (n / Span) * Span;
  alignas(64) float a[Span][Depth];
  alignas(64) float b[Depth][Span];
  alignas(64) float sums[Span][Span] = {};
  for (offset first = 0; first < n; first += Depth) {
    load_tile(a, job.in + top * n + first, n);
    load_tile(b, job.in + first * n + left, n);
    add_product<Rows>(sums, a, b);
  }
  for (int y = 0; y < Span; ++y) std::memcpy(job.out + (top + y) * n + left, sums[y], sizeof sums[y]);
}

void run(const matrix_product& job, int group) { multiply_tiles<side, side, side>(job, group); }

void run(const blocked_product& job, int group) {
  multiply_tiles<blocked_product::block, blocked_product::span, blocked_product::depth>(job, group);
}

void run(const transpose& job, int group) {
  const offset n = job.n;
  const offset top = group / (n / side) * side;
  const offset left = group % (n / side) * side;
  alignas(64) float cells[2][group_size];
  for (offset y = 0; y < side; ++y)
    std::memcpy(cells[0] + y * side, job.in + (top + y) * n + left, side * sizeof(float));
  // Interleaving the two halves four times transposes the tile, and needs no gathers.
#pragma GCC unroll 4
  for (int round = 0; round < 4; ++round) {
    const float* const from = cells[round % 2];
    float* const to = cells[1 - round % 2];
    for (offset i = 0; i < group_size / 2; ++i) {
      to[2 * i] = from[i];
      to[2 * i + 1] = from[group_size / 2 + i];
    }
  }
  for (offset y = 0; y < side; ++y)
    std::memcpy(job.out + (left + y) * n + top, cells[0] + y * side, side * sizeof(float));
}

template <int Step>
float tree_total(const float* part) {
  alignas(64) float sums[Step];
#pragma omp simd
  for (int me = 0; me < Step; ++me) sums[me] = part[me] + part[me + Step];
  if constexpr (Step == 1) {
    return sums[0];
  } else {
    return tree_total<Step / 2>(sums);
  }
}

void run(const tree_sum& job, int group) {
  job.out[group] = tree_total<group_size / 2>(job.in + offset{group} * group_size);
}

void run(const histogram<>& job, int group) {
  constexpr offset count = offset{histogram<>::values_per_item} * group_size;
  const unsigned* const values = job.in + group * count;
  unsigned bins[group_size] = {};
#pragma GCC unroll 8
  for (offset i = 0; i < count; ++i) ++bins[values[i]];
  for (int me = 0; me < group_size; ++me)
    std::atomic_ref(job.out[me]).fetch_add(bins[me], std::memory_order_relaxed);
}

template <class Term>
float row_sum(const float* row, int n, Term term) {
  constexpr int lanes = 64;
  alignas(64) float part[lanes] = {};
  int first = 0;
  for (; first + lanes <= n; first += lanes) {
#pragma omp simd
    for (int lane = 0; lane < lanes; ++lane) part[lane] += term(row[first + lane]);
  }
  float total = tree_total<lanes / 2>(part);
  for (; first < n; ++first) total += term(row[first]);
  return total;
}

void run(const row_normalisation& job, int group) {
  const int n = job.n;
  const float* const row = job.in + offset{group} * n;
  float* const result = job.out + offset{group} * n;
  const float mean = row_sum(row, n, [](float x) { return x; }) / static_cast<float>(n);
  const float squares = row_sum(row, n, [mean](float x) { return (x - mean) * (x - mean); });
  const float scale = 1 / std::sqrt(squares / static_cast<float>(n) + row_normalisation::epsilon);
#pragma omp simd
  for (int i = 0; i < n; ++i) result[i] = (row[i] - mean) * scale;
}

void run(const n_body_step& job, int group) {
  alignas(64) float place[3][group_size];
  alignas(64) float sums[3][group_size] = {};
  for (int me = 0; me < group_size; ++me) {
    for (int axis = 0; axis < 3; ++axis) place[axis][me] = job.in[4 * (group * group_size + me) + axis];
  }
  for (int k = 0; k < job.n; ++k) {
    const n_body_step::body other = job.load(k);
#pragma omp simd
    for (int me = 0; me < group_size; ++me) {
      const float dx = other.x - place[0][me];
      const float dy = other.y - place[1][me];
      const float dz = other.z - place[2][me];
      const float squared = dx * dx + dy * dy + dz * dz + n_body_step::softening;
      const float pull = other.mass / (squared * std::sqrt(squared));
      sums[0][me] += dx * pull;
      sums[1][me] += dy * pull;
      sums[2][me] += dz * pull;
    }
  }
  for (int me = 0; me < group_size; ++me) {
    for (int axis = 0; axis < 3; ++axis)
      job.out[3 * (group * group_size + me) + axis] = place[axis][me] + n_body_step::factor * sums[axis][me];
  }
}

void run(const tile_scan& job, int group) {
  // The zeros before each buffer take the place of the kernel's guard.
  constexpr int margin = group_size / 2;
  alignas(64) unsigned sums[2][margin + group_size];
  for (auto& buffer : sums) std::fill_n(buffer, margin, 0);
  std::memcpy(sums[0] + margin, job.in + offset{group} * group_size, group_size * sizeof(unsigned));
#pragma GCC unroll 8
  for (int step = 0; step < 8; ++step) {
    const unsigned* const from = sums[step % 2] + margin;
    unsigned* const to = step == 7 ? job.out + offset{group} * group_size : sums[1 - step % 2] + margin;
#pragma omp simd
    for (int me = 0; me < group_size; ++me) to[me] = from[me] + from[me - (1 << step)];
  }
}

/// The stages of a bitonic sort, from the one with these constants to the last.
template <int Run, int Distance>
void sort_from(unsigned* __restrict__ keys, unsigned* __restrict__ spare) {
  // Within a block every subscript is a constant, so near partners become a permutation of a vector.
  constexpr int block = std::max(16, 2 * Distance);
  for (int first = 0; first < group_size; first += block) {
    const unsigned* const from = keys + first;
    alignas(64) unsigned partners[block];
    if constexpr (Distance < 16) {
#pragma GCC unroll 16
      for (int me = 0; me < block; ++me) partners[me] = from[me ^ Distance];
    } else {
      std::memcpy(partners, from + Distance, sizeof partners / 2);
      std::memcpy(partners + Distance, from, sizeof partners / 2);
    }
#pragma omp simd
    for (int me = 0; me < block; ++me) {
      const unsigned low = from[me] < partners[me] ? from[me] : partners[me];
      const unsigned high = from[me] < partners[me] ? partners[me] : from[me];
      spare[first + me] = ((me & Distance) == 0) == (((first + me) & Run) == 0) ? low : high;
    }
  }
  // NOLINTBEGIN(readability-suspicious-call-argument): the buffers take turns.
  if constexpr (Distance > 1) {
    sort_from<Run, Distance / 2>(spare, keys);
  } else if constexpr (Run < group_size) {
    sort_from<2 * Run, Run>(spare, keys);
  }
  // NOLINTEND(readability-suspicious-call-argument)
}

void run(const bitonic_sort& job, int group) {
  alignas(64) unsigned keys[group_size];
  alignas(64) unsigned spare[group_size];
  std::memcpy(keys, job.in + offset{group} * group_size, sizeof keys);
  // The number of stages is even, so the result is in `keys`.
  sort_from<2, 1>(keys, spare);
  std::memcpy(job.out + offset{group} * group_size, keys, sizeof keys);
}

void load_with_halo(const convolution& job, float* __restrict__ cells, int top, int left, int height,
                    int width) {
  const int n = job.n;
  const int start = std::max(0, -left);
  const int end = std::min(width, n - left);
  for (int y = 0; y < height; ++y) {
    const float* const row = job.in + offset{std::clamp(top + y, 0, n - 1)} * n;
    float* const to = cells + offset{y} * width;
    for (int x = 0; x < start; ++x) to[x] = row[0];
    std::memcpy(to + start, row + left + start, (end - start) * sizeof(float));
    for (int x = end; x < width; ++x) to[x] = row[n - 1];
  }
}

void run(const convolution& shared_job, int group) {
  constexpr int radius = convolution::radius;
  const convolution job =
      shared_job;  // NOLINT(performance-unnecessary-copy-initialization): no store can change it.
  const int groups_in_row = (job.n + job.tile_width - 1) / job.tile_width;
  const int top = group / groups_in_row * job.tile_height;
  const int left = group % groups_in_row * job.tile_width;
  const int height = std::min(job.tile_height, job.n - top);
  const int width = std::min(job.tile_width, job.n - left);
  const int pitch = width + 2 * radius;
  thread_local std::vector<float> storage;
  storage.resize(std::max<std::size_t>(storage.size(), offset{height + 2 * radius} * pitch));
  const float* const cells = storage.data();
  load_with_halo(job, storage.data(), top - radius, left - radius, height + 2 * radius, pitch);
  for (offset y = 0; y < height; ++y) {
    float* const to = job.out + (top + y) * job.n + left;
#pragma omp simd
    for (offset x = 0; x < width; ++x) {
      float sum = 0;
#pragma GCC unroll 5
      for (int dy = 0; dy < convolution::taps; ++dy) {
#pragma GCC unroll 5
        for (int dx = 0; dx < convolution::taps; ++dx)
          sum += job.weights[dy][dx] * cells[(y + dy) * pitch + x + dx];
      }
      to[x] = sum;
    }
  }
}

}  // namespace

template <compiler Compiler, class Kernel>
void run_group(const void* kernel, int group) {
  run(*static_cast<const Kernel*>(kernel), group);
}

template void run_group<compiler::SPLIT_LOOPS_COMPILER, matrix_product>(const void*, int);
template void run_group<compiler::SPLIT_LOOPS_COMPILER, transpose>(const void*, int);
template void run_group<compiler::SPLIT_LOOPS_COMPILER, tree_sum>(const void*, int);
template void run_group<compiler::SPLIT_LOOPS_COMPILER, histogram<>>(const void*, int);
template void run_group<compiler::SPLIT_LOOPS_COMPILER, row_normalisation>(const void*, int);
template void run_group<compiler::SPLIT_LOOPS_COMPILER, blocked_product>(const void*, int);
template void run_group<compiler::SPLIT_LOOPS_COMPILER, n_body_step>(const void*, int);
template void run_group<compiler::SPLIT_LOOPS_COMPILER, tile_scan>(const void*, int);
template void run_group<compiler::SPLIT_LOOPS_COMPILER, bitonic_sort>(const void*, int);
template void run_group<compiler::SPLIT_LOOPS_COMPILER, convolution>(const void*, int);

}  // namespace bench
