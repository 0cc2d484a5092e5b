// The kernels of group_kernels.hpp as OpenMP loops, as OpenCL, and on a plain round robin of fibers.
#pragma once

#include "group_kernels.hpp"

#include <boost/context/fiber.hpp>
#include <boost/context/pooled_fixedsize_stack.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace bench {

// NOLINTNEXTLINE(readability-function-cognitive-complexity): the loops are the point.
inline void run_in_openmp(const matrix_product& job) {
  const auto tile = [in = job.in, out = job.out, n = job.n](int top, int left) {
    float a[side][side];
    float b[side][side];
    float sums[side][side] = {};
    for (int first = 0; first < n; first += side) {
      for (int y = 0; y < side; ++y) {
#pragma omp simd
        for (int x = 0; x < side; ++x) {
          a[y][x] = in[(top + y) * n + first + x];
          b[y][x] = in[(first + y) * n + left + x];
        }
      }
      for (int y = 0; y < side; ++y) {
#pragma omp simd
        for (int x = 0; x < side; ++x) {
          float sum = sums[y][x];
          for (int k = 0; k < side; ++k) sum += a[y][k] * b[k][x];
          sums[y][x] = sum;
        }
      }
    }
    for (int y = 0; y < side; ++y) {
      for (int x = 0; x < side; ++x) out[(top + y) * n + left + x] = sums[y][x];
    }
  };
#pragma omp parallel for collapse(2)
  for (int top = 0; top < job.n; top += side) {
    for (int left = 0; left < job.n; left += side) tile(top, left);
  }
}

inline void run_in_openmp(const transpose& job) {
  const float* const in = job.in;
  float* const out = job.out;
  const int n = job.n;
#pragma omp parallel for collapse(2)
  for (int top = 0; top < n; top += side) {
    for (int left = 0; left < n; left += side) {
      float cells[side][side + 1];
      for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) cells[y][x] = in[(top + y) * n + left + x];
      }
      for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) out[(left + y) * n + top + x] = cells[x][y];
      }
    }
  }
}

inline void run_in_openmp(const tree_sum& job) {
  const float* const in = job.in;
  float* const out = job.out;
#pragma omp parallel for
  for (int group = 0; group < job.n / group_size; ++group) {
    float part[group_size];
    for (int me = 0; me < group_size; ++me) part[me] = in[group * group_size + me];
    for (int step = group_size / 2; step > 0; step /= 2) {
#pragma omp simd
      for (int me = 0; me < step; ++me) part[me] += part[me + step];
    }
    out[group] = part[0];
  }
}

inline void run_in_openmp(const histogram<>& job) {
  constexpr int steps = histogram<>::values_per_item;
  const unsigned* const in = job.in;
  unsigned* const out = job.out;
#pragma omp parallel for
  for (int group = 0; group < job.n / steps / group_size; ++group) {
    unsigned bins[group_size] = {};
    for (int me = 0; me < group_size; ++me) {
      for (int step = 0; step < steps; ++step) ++bins[in[(group * steps + step) * group_size + me]];
    }
    for (int me = 0; me < group_size; ++me) {
#pragma omp atomic
      out[me] += bins[me];
    }
  }
}

inline const char* opencl_source(const matrix_product& /*job*/) {
  return R"(kernel void run(global const float* in, global float* out, int n) {
    local float a[16][16], b[16][16];
    const int y = get_local_id(1), x = get_local_id(0), row = get_global_id(1), column = get_global_id(0);
    float sum = 0;
    for (int first = 0; first < n; first += 16) {
      a[y][x] = in[row * n + first + x];
      b[y][x] = in[(first + y) * n + column];
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int k = 0; k < 16; ++k) sum += a[y][k] * b[k][x];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[row * n + column] = sum;
  })";
}

inline const char* opencl_source(const transpose& /*job*/) {
  return R"(kernel void run(global const float* in, global float* out, int n) {
    local float cells[16][17];
    const int y = get_local_id(1), x = get_local_id(0), top = get_group_id(1) * 16, left = get_group_id(0) * 16;
    cells[y][x] = in[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * n + top + x] = cells[x][y];
  })";
}

inline const char* opencl_source(const tree_sum& /*job*/) {
  return R"(kernel void run(global const float* in, global float* out, int n) {
    local float part[256];
    const int me = get_local_id(0);
    part[me] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 128; step > 0; step /= 2) {
      if (me < step) part[me] += part[me + step];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (me == 0) out[get_group_id(0)] = part[0];
  })";
}

inline const char* opencl_source(const histogram<>& /*job*/) {
  return R"(kernel void run(global const uint* in, global uint* out, int n) {
    local uint bins[256];
    const int me = get_local_id(0), group = get_group_id(0);
    bins[me] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 0; step < 32; ++step) atomic_inc(&bins[in[(group * 32 + step) * 256 + me]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&out[me], bins[me]);
  })";
}

/// What the barrier form reads of a `tiled_index`.
struct fiber_index {
  struct yielding_barrier {
    boost::context::fiber* scheduler;
    void wait() const { *scheduler = std::move(*scheduler).resume(); }
  };

  int global[2];
  int local[2];
  int tile[2];
  yielding_barrier barrier;
};

/// Each thread makes a fiber per item, on pooled stacks, and resumes them in turn until they have ended.
template <class Kernel>
void run_in_round_robin(const Kernel& kernel) {
  namespace context = boost::context;
  constexpr int rank = decltype(kernel.tiles())::rank;
  constexpr int width = rank == 2 ? side : group_size;
  const auto groups = static_cast<int>(kernel.tiles().size() / group_size);
  const int groups_in_row = kernel.tiles()[rank - 1] / width;
#pragma omp parallel for
  for (int group = 0; group < groups; ++group) {
    // An odd size spreads the stacks over the cache, which is to the peer's advantage.
    thread_local context::pooled_fixedsize_stack stacks((std::size_t{64} << 10) + 448);
    thread_local std::vector<context::fiber> fibers(group_size);
    for (int me = 0; me < group_size; ++me) {
      fibers[me] = context::fiber(std::allocator_arg, stacks, [&, me](context::fiber&& scheduler) {
        fiber_index t = {{}, {me / width, 0}, {group / groups_in_row, 0}, {&scheduler}};
        t.local[rank - 1] = me % width;
        t.tile[rank - 1] = group % groups_in_row;
        for (int d = 0; d < rank; ++d) t.global[d] = t.tile[d] * width + t.local[d];
        kernel(t);
        return std::move(scheduler);
      });
    }
    while (fibers.front()) {
      for (context::fiber& each : fibers) each = std::move(each).resume();
    }
  }
}

}  // namespace bench
