// Kernels that memory does not limit, beside `omp parallel for simd`.
#include "compare.hpp"
#include "n_body.hpp"
#include "setup.hpp"

namespace {

using bench::bodies, bench::body_count, bench::plain_columns, bench::restrict_columns;

HC_GRID_LAUNCH(accelerate, const hc::grid_launch_parm& lp, bodies<plain_columns> all) {
  all.accelerate(static_cast<int>(lp.gridIdx[0]));
}

HC_GRID_LAUNCH(accelerate_apart, const hc::grid_launch_parm& lp, bodies<restrict_columns> all) {
  all.accelerate(static_cast<int>(lp.gridIdx[0]));
}

HC_GRID_LAUNCH(saxpy, const hc::grid_launch_parm& lp, float a, const float* x, float* y, int n) {
  const auto i = static_cast<int>(lp.gridIdx[0]);
  if (i < n) y[i] += a * x[i];
}

enum class form { grid_launch, parallel_for_each };

template <class Columns>
void time_n_body(benchmark::State& state, form launched_by, const auto& grid_function) {
  const hc::accelerator_view queue = bench::cpu_queue();
  const bench::array<float> storage(queue, 6 * body_count, 0.F);
  bodies<Columns> all = bench::bodies_in<Columns>(storage.get());
  benchmark::DoNotOptimize(all);

  bench::compare(
      state, {.calls = 8, .limit = 1.1},
      [&] {
        if (launched_by == form::grid_launch)
          return grid_function(bench::grid_on(queue, body_count), all).wait();
        hc::parallel_for_each(queue, hc::extent<1>(body_count), [=](hc::index<1> i) {
          all.accelerate(i[0]);
        }).wait();
      },
      [&] {
#pragma omp parallel for simd firstprivate(all)
        for (int i = 0; i < body_count; ++i) all.accelerate(i);
      });
}

void n_body(benchmark::State& state, form launched_by) {
  time_n_body<plain_columns>(state, launched_by, accelerate);
}

void n_body_restrict(benchmark::State& state, form launched_by) {
  time_n_body<restrict_columns>(state, launched_by, accelerate_apart);
}

/// The argument is the length. Two arrays of 2^16 floats fit the second-level caches of two cores.
void saxpy_in_cache(benchmark::State& state, form launched_by) {
  const auto n = static_cast<int>(state.range(0));
  const hc::accelerator_view queue = bench::cpu_queue();
  const bench::array<float> x_storage(queue, n, 1.F);
  const bench::array<float> y_storage(queue, n, 0.F);
  const float* const x = x_storage.get();
  float* const y = y_storage.get();
  const hc::grid_launch_parm lp = bench::grid_on(queue, n, 256);

  bench::compare(
      state, {.calls = 4000, .limit = 1.05},
      [&] {
        if (launched_by == form::grid_launch) return saxpy(lp, 2.F, x, y, n).wait();
        hc::parallel_for_each(queue, hc::extent<1>(n), [=](hc::index<1> i) {
          y[i[0]] += 2.F * x[i[0]];
        }).wait();
      },
      [&] {
#pragma omp parallel for simd firstprivate(x, y)
        for (int i = 0; i < n; ++i) y[i] += 2.F * x[i];
      });
}

BENCHMARK_CAPTURE(n_body, grid_launch, form::grid_launch)->Apply(bench::in_rounds);
BENCHMARK_CAPTURE(n_body, parallel_for_each, form::parallel_for_each)->Apply(bench::in_rounds);
BENCHMARK_CAPTURE(n_body_restrict, grid_launch, form::grid_launch)->Apply(bench::in_rounds);
BENCHMARK_CAPTURE(n_body_restrict, parallel_for_each, form::parallel_for_each)->Apply(bench::in_rounds);
BENCHMARK_CAPTURE(saxpy_in_cache, grid_launch, form::grid_launch)
    ->Arg(1 << 16)
    ->Arg(1 << 18)
    ->Apply(bench::in_rounds);
BENCHMARK_CAPTURE(saxpy_in_cache, parallel_for_each, form::parallel_for_each)
    ->Arg(1 << 16)
    ->Arg(1 << 18)
    ->Apply(bench::in_rounds);

}  // namespace
