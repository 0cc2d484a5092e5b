// What a launch and a continuation cost, beside OpenMP, PoCL and oneTBB.
#include "compare.hpp"
#include "pocl.hpp"
#include "setup.hpp"

#include <oneapi/tbb/flow_graph.h>

#include <deque>

namespace {

constexpr int batch = 1000;

HC_GRID_LAUNCH(nothing, const hc::grid_launch_parm& /*lp*/) {}

hc::grid_launch_parm one_item_per_thread() {
  const hc::accelerator_view queue = bench::cpu_queue();
  return bench::grid_on(queue, queue.get_accelerator().info().compute_units);
}

void launch_and_wait_vs_openmp(benchmark::State& state) {
  const hc::grid_launch_parm lp = one_item_per_thread();
  bench::compare(
      state, {.calls = 20000, .limit = 1}, [&] { nothing(lp).wait(); },
      [threads = static_cast<int>(lp.gridDim[0])] {
#pragma omp parallel for num_threads(threads)
        for (int i = 0; i < threads; ++i) benchmark::ClobberMemory();
      });
}

void launch_in_batch_vs_pocl(benchmark::State& state) {
  const hc::grid_launch_parm lp = one_item_per_thread();
  try {
    const bench::pocl_queue peer;
    bench::compare(
        state, {.calls = 10, .limit = 0.25, .operations = batch},
        [&] {
          for (int launch = 0; launch < batch; ++launch) nothing(lp);
          lp.view.wait();
        },
        [&] {
          for (int launch = 0; launch < batch; ++launch) peer.launch_empty(static_cast<std::size_t>(lp.gridDim[0]));
          peer.finish();
        });
  } catch (const std::runtime_error& error) {
    state.SkipWithError(error.what());
  }
}

/// Both sides build the chain, run it and destroy it.
void continuation_chain_vs_tbb(benchmark::State& state) {
  namespace flow = oneapi::tbb::flow;
  const hc::accelerator_view queue = bench::cpu_queue();
  int steps = 0;
  bench::compare(
      state, {.calls = 20, .limit = 2, .operations = batch},
      [&] {
        hc::completion_future last = queue.create_marker();
        for (int link = 0; link < batch; ++link) last = last.then([&steps] { ++steps; });
        last.wait();
      },
      [&] {
        flow::graph graph;
        std::deque<flow::continue_node<flow::continue_msg>> chain;
        for (int link = 0; link < batch; ++link) {
          chain.emplace_back(graph, [&steps](flow::continue_msg) { ++steps; });
          if (link > 0) flow::make_edge(chain[link - 1], chain[link]);
        }
        chain.front().try_put({});
        graph.wait_for_all();
      });
}

BENCHMARK(launch_and_wait_vs_openmp)->Apply(bench::in_rounds);
BENCHMARK(launch_in_batch_vs_pocl)->Apply(bench::in_rounds);
BENCHMARK(continuation_chain_vs_tbb)->Apply(bench::in_rounds);

}  // namespace
