// What a launch and a continuation cost, beside OpenMP, PoCL and oneTBB.
#include "compare.hpp"
#include "pocl.hpp"
#include "setup.hpp"

#include <oneapi/tbb/flow_graph.h>

#include <deque>
#include <latch>

namespace {

namespace flow = oneapi::tbb::flow;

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
          for (int launch = 0; launch < batch; ++launch)
            peer.launch_empty(static_cast<std::size_t>(lp.gridDim[0]));
          peer.finish();
        });
  } catch (const std::runtime_error& error) {
    state.SkipWithError(error.what());
  }
}

hc::completion_future chain_behind(hc::completion_future last) {
  for (int link = 0; link < batch; ++link) last = last.then([] { benchmark::ClobberMemory(); });
  return last;
}

class tbb_chain {
 public:
  tbb_chain() {
    for (int link = 0; link < batch; ++link) {
      nodes_.emplace_back(graph_, [](flow::continue_msg /*message*/) { benchmark::ClobberMemory(); });
      if (link > 0) flow::make_edge(nodes_[link - 1], nodes_[link]);
    }
  }

  void run() {
    nodes_.front().try_put({});
    graph_.wait_for_all();
  }

 private:
  flow::graph graph_;
  std::deque<flow::continue_node<flow::continue_msg>> nodes_;
};

/// Both sides build the chain, run it and destroy it.
void continuation_chain_vs_tbb(benchmark::State& state) {
  const hc::accelerator_view queue = bench::cpu_queue();
  bench::compare(
      state, {.calls = 20, .limit = 2, .operations = batch},
      [&] { chain_behind(queue.create_marker()).wait(); }, [] { tbb_chain().run(); });
}

/// Only the run of a chain that is built already. oneTBB's graph is reused, and takes no timestamps.
void continuation_run_vs_tbb(benchmark::State& state) {
  using clock = std::chrono::steady_clock;
  tbb_chain peer;
  bench::compare(
      state, {.calls = 20, .limit = 2, .operations = batch},
      [] {
        std::latch built(1);
        const hc::completion_future first = hc::completion_future().then([&built] { built.wait(); });
        const hc::completion_future last = chain_behind(first);
        built.count_down();
        return std::chrono::nanoseconds(last.get_end_tick() - first.get_end_tick());
      },
      [&] {
        const clock::time_point start = clock::now();
        peer.run();
        return clock::now() - start;
      });
}

BENCHMARK(launch_and_wait_vs_openmp)->Apply(bench::in_rounds);
BENCHMARK(launch_in_batch_vs_pocl)->Apply(bench::in_rounds);
BENCHMARK(continuation_chain_vs_tbb)->Apply(bench::in_rounds);
BENCHMARK(continuation_run_vs_tbb)->Apply(bench::in_rounds);

}  // namespace
