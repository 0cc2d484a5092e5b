// Both forms of the kernels with groups on a GPU, beside raw HIP or CUDA.
#include "gpu_setup.hpp"
#include "group_job.hpp"

namespace hc::detail::hip {
namespace {

using bench::group_size;
using bench::side;

__global__ void raw_matrix_product(const float* in, float* out, int n) {
  __shared__ float a[side][side];
  __shared__ float b[side][side];
  const auto y = static_cast<int>(threadIdx.y);
  const auto x = static_cast<int>(threadIdx.x);
  const int row = static_cast<int>(blockIdx.y) * side + y;
  const int column = static_cast<int>(blockIdx.x) * side + x;
  float sum = 0;
  for (int first = 0; first < n; first += side) {
    a[y][x] = in[row * n + first + x];
    b[y][x] = in[(first + y) * n + column];
    __syncthreads();
    for (int k = 0; k < side; ++k) sum += a[y][k] * b[k][x];
    __syncthreads();
  }
  out[row * n + column] = sum;
}

__global__ void raw_transpose(const float* in, float* out, int n) {
  __shared__ float cells[side][side + 1];
  const auto y = static_cast<int>(threadIdx.y);
  const auto x = static_cast<int>(threadIdx.x);
  const int top = static_cast<int>(blockIdx.y) * side;
  const int left = static_cast<int>(blockIdx.x) * side;
  cells[y][x] = in[(top + y) * n + left + x];
  __syncthreads();
  out[(left + y) * n + top + x] = cells[x][y];
}

__global__ void raw_tree_sum(const float* in, float* out, int /*n*/) {
  __shared__ float part[group_size];
  const auto me = static_cast<int>(threadIdx.x);
  part[me] = in[static_cast<int>(blockIdx.x) * group_size + me];
  __syncthreads();
  for (int step = group_size / 2; step > 0; step /= 2) {
    if (me < step) part[me] += part[me + step];
    __syncthreads();
  }
  if (me == 0) out[blockIdx.x] = part[0];
}

__global__ void raw_histogram(const unsigned* in, unsigned* out, int /*n*/) {
  constexpr int steps = bench::histogram<>::values_per_item;
  __shared__ unsigned bins[group_size];
  const auto me = static_cast<int>(threadIdx.x);
  bins[me] = 0;
  __syncthreads();
  for (int step = 0; step < steps; ++step) {
    atomicAdd(&bins[in[(static_cast<int>(blockIdx.x) * steps + step) * group_size + me]], 1U);
  }
  __syncthreads();
  atomicAdd(&out[me], bins[me]);
}

/// The argument is 1 for the phase form, and 0 for the barrier form. The grids are square.
template <class Kernel, auto Raw, int Size>
void groups_vs_raw(benchmark::State& state) {
  const auto queue = gpu_queue(state, false);
  if (!queue) return;
  const bench::group_job<Kernel> job(*queue, Size, memory::device);
  const Kernel& kernel = job.kernel();
  const auto tiles = kernel.tiles();
  const auto along = [&](int count) { return dim3(count, tiles.rank == 2 ? count : 1); };
  const raw_stream raw(hipEventDisableTiming);
  job.compare(
      state, {.calls = 8, .limit = 1.03},
      [&] { state.range(0) == 1 ? job.run_in_phases() : job.run_with_barriers(); },
      [&] {
        Raw<<<along(tiles[0] / tiles.tile_dim[0]), along(tiles.tile_dim[0]), 0, raw.get()>>>(
            kernel.in, kernel.out, Size);
        raw.wait();
      });
}

void in_both_forms(benchmark::internal::Benchmark* registered) {
  bench::in_rounds(registered->ArgName("phases")->Arg(0)->Arg(1));
}

BENCHMARK(groups_vs_raw<bench::matrix_product, raw_matrix_product, 2048>)->Apply(in_both_forms);
BENCHMARK(groups_vs_raw<bench::transpose, raw_transpose, 16384>)->Apply(in_both_forms);
BENCHMARK(groups_vs_raw<bench::tree_sum, raw_tree_sum, 1 << 28>)->Apply(in_both_forms);
BENCHMARK(groups_vs_raw<bench::histogram<>, raw_histogram, 1 << 28>)->Apply(in_both_forms);

}  // namespace
}  // namespace hc::detail::hip
