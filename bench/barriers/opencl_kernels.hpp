// The kernels of group_kernels.hpp in OpenCL, and their launch on PoCL.
#pragma once

#include "group_kernels.hpp"
#include "pocl.hpp"

#include <array>
#include <utility>

namespace bench {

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

/// OpenCL 1.2 has no shuffles, so the sums are trees in local memory.
inline const char* opencl_source(const row_normalisation& /*job*/) {
  return R"(float group_sum(local float* part, int me, float value) {
    part[me] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 128; step > 0; step /= 2) {
      if (me < step) part[me] += part[me + step];
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    const float total = part[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    return total;
  }
  kernel void run(global const float* in, global float* out, int n) {
    local float part[256];
    const int me = get_local_id(0), first = get_group_id(0) * n;
    float sum = 0;
    for (int i = me; i < n; i += 256) sum += in[first + i];
    const float mean = group_sum(part, me, sum) / n;
    float squares = 0;
    for (int i = me; i < n; i += 256) {
      const float deviation = in[first + i] - mean;
      squares += deviation * deviation;
    }
    const float scale = 1 / sqrt(group_sum(part, me, squares) / n + 1e-5f);
    for (int i = me; i < n; i += 256) out[first + i] = (in[first + i] - mean) * scale;
  })";
}

inline const char* opencl_source(const blocked_product& /*job*/) {
  return R"(kernel void run(global const float* in, global float* out, int n) {
    local float a[64][16], b[16][64];
    const int y = get_local_id(1), x = get_local_id(0), top = get_group_id(1) * 64, left = get_group_id(0) * 64;
    float sums[4][4] = {{0}};
    for (int first = 0; first < n; first += 16) {
      for (int i = y * 16 + x; i < 64 * 16; i += 256) {
        a[i / 16][i % 16] = in[(top + i / 16) * n + first + i % 16];
        b[i / 64][i % 64] = in[(first + i / 64) * n + left + i % 64];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int k = 0; k < 16; ++k) {
        float column[4], row[4];
        for (int i = 0; i < 4; ++i) column[i] = a[y * 4 + i][k];
        for (int j = 0; j < 4; ++j) row[j] = b[k][x * 4 + j];
        for (int i = 0; i < 4; ++i)
          for (int j = 0; j < 4; ++j) sums[i][j] += column[i] * row[j];
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int i = 0; i < 4; ++i)
      for (int j = 0; j < 4; ++j) out[(top + y * 4 + i) * n + left + x * 4 + j] = sums[i][j];
  })";
}

template <class Kernel>
class pocl_job {
 public:
  explicit pocl_job(const Kernel& kernel) : tiles_(kernel.tiles()), queue_(opencl_source(kernel)) {
    queue_.add_array(kernel.in, kernel.inputs() * sizeof(*kernel.in));
    queue_.add_array(kernel.out, kernel.outputs() * sizeof(*kernel.out));
    queue_.add_integer(kernel.n);
  }

  /// The grids are square.
  void run() const {
    const auto items = static_cast<std::size_t>(tiles_[0]);
    const auto group = static_cast<std::size_t>(tiles_.tile_dim[0]);
    queue_.launch(tiles_.rank, std::array{items, items}.data(), std::array{group, group}.data());
    queue_.finish();
  }

 private:
  decltype(std::declval<Kernel>().tiles()) tiles_;
  pocl_queue queue_;
};

}  // namespace bench
