// Kernels with barriers on `cpu`, beside the faster build of their hand-split loops and beside PoCL.
#include "compare.hpp"
#include "group_job.hpp"
#include "launches.hpp"
#include "opencl_kernels.hpp"
#include "split_loops.hpp"

#include <vector>

namespace bench {
namespace {

/// The highest ratio to the hand-split loops that meets the target, or zero if there is none.
template <class Kernel>
constexpr double limit_for = 0;
template <>
constexpr double limit_for<matrix_product> = 1.5;
template <>
constexpr double limit_for<transpose> = 1.2;
template <>
constexpr double limit_for<tree_sum> = 2;
template <>
constexpr double limit_for<histogram<>> = 1.2;
template <>
constexpr double limit_for<row_normalisation> = 2;
template <>
constexpr double limit_for<blocked_product> = 2;

/// Returns a function that runs the faster of the two builds of the kernel's loops.
template <class Kernel>
auto fastest_loops(benchmark::State& state, const Kernel& kernel) {
  const auto groups = static_cast<int>(kernel.tiles().size() / kernel.tiles().get_tile_extent().size());
  const auto seconds_on_one_thread = [&](group_function run) {
    auto all_groups = [&] {
      for (int group = 0; group < groups; ++group) run(&kernel, group);
    };
    return seconds_of(all_groups, 1);
  };
  const group_function by_project = run_group<compiler::project, Kernel>;
  const group_function by_clang = run_group<compiler::clang, Kernel>;
  std::vector<double> ratios(15);
  for (double& ratio : ratios) ratio = seconds_on_one_thread(by_clang) / seconds_on_one_thread(by_project);
  const double clang_ratio = quantile(ratios, 0.5);
  state.counters["peer_clang_ratio"] = clang_ratio;
  return [run = clang_ratio < 1 ? by_clang : by_project, groups, &kernel] {
    run_in_openmp(run, &kernel, groups);
  };
}

/// On fibers one call is long enough, and eight would take minutes in all.
template <class Run>
int calls_for(Run run) {
  run();
  return seconds_of(run, 1) > 0.02 ? 1 : 8;
}

template <class Kernel>
void barriers_vs_openmp(benchmark::State& state) {
  const hc::accelerator_view queue = cpu_queue();
  const group_job<Kernel> job(queue, size_for<Kernel>);
  const auto ours = [&] { run_with_barriers(queue, job.kernel()); };
  job.compare(state, {.calls = calls_for(ours), .limit = limit_for<Kernel>}, ours,
              fastest_loops(state, job.kernel()));
}

template <class Kernel>
void phases_vs_openmp(benchmark::State& state) {
  const hc::accelerator_view queue = cpu_queue();
  const group_job<Kernel> job(queue, size_for<Kernel>);
  job.compare(
      state, {.calls = 8, .limit = 1.25}, [&] { run_in_phases(queue, job.kernel()); },
      fastest_loops(state, job.kernel()));
}

template <class Kernel>
void compare_with_pocl(benchmark::State& state, void (*run)(const hc::accelerator_view&, const Kernel&)) {
  const hc::accelerator_view queue = cpu_queue();
  const group_job<Kernel> job(queue, size_for<Kernel>);
  const pocl_job peer(job.kernel());
  job.compare(state, {.calls = 2, .limit = 1}, [&] { run(queue, job.kernel()); }, [&] { peer.run(); });
}

template <class Kernel>
void barriers_vs_pocl(benchmark::State& state) {
  compare_with_pocl(state, run_with_barriers<Kernel>);
}

template <class Kernel>
void phases_vs_pocl(benchmark::State& state) {
  compare_with_pocl(state, run_in_phases<Kernel>);
}

/// It has no barrier. It is here because this program's kernels go through the plugin.
void n_body_with_plugin(benchmark::State& state) {
  const hc::accelerator_view queue = cpu_queue();
  const array<float> storage(queue, 6 * body_count, 0.F);
  const bodies<plain_columns> all = bodies_in<plain_columns>(storage.get());
  compare(
      state, {.calls = 8, .limit = 1.1}, [&] { accelerate_all(queue, all); },
      [&] { accelerate_in_openmp(all); });
}

BENCHMARK(n_body_with_plugin)->Apply(in_rounds);
FOR_KERNELS_WITH_PHASES(barriers_vs_openmp, in_rounds);
BENCHMARK(barriers_vs_openmp<row_normalisation>)->Apply(in_rounds);
BENCHMARK(barriers_vs_openmp<blocked_product>)->Apply(in_rounds);
BENCHMARK(barriers_vs_openmp<n_body_step>)->Apply(in_rounds);
BENCHMARK(barriers_vs_openmp<tile_scan>)->Apply(in_rounds);
BENCHMARK(barriers_vs_openmp<bitonic_sort>)->Apply(in_rounds);
BENCHMARK(barriers_vs_openmp<convolution>)->Apply(in_rounds);
FOR_KERNELS_WITH_PHASES(barriers_vs_pocl, in_few_rounds);
BENCHMARK(barriers_vs_pocl<row_normalisation>)->Apply(in_few_rounds);
BENCHMARK(barriers_vs_pocl<blocked_product>)->Apply(in_few_rounds);
FOR_KERNELS_WITH_PHASES(phases_vs_openmp, in_rounds);
FOR_KERNELS_WITH_PHASES(phases_vs_pocl, in_few_rounds);

}  // namespace
}  // namespace bench
