// Kernels with groups on `cpu`, beside plain fibers and beside the same work without groups.
#include "compare.hpp"
#include "group_job.hpp"
#include "group_peers.hpp"

namespace bench {
namespace {

template <class Kernel>
void barriers_vs_round_robin(benchmark::State& state) {
  const group_job<Kernel> job(cpu_queue(), size_for<Kernel>);
  job.compare(
      state, {.calls = 1, .limit = 1}, [&] { job.run_with_barriers(); },
      [&] { run_in_round_robin(job.kernel()); });
}

/// The algorithms without group memory: an item computes one output, or counts one value.
void without_groups(const matrix_product& job, hc::index<2> i) {
  float sum = 0;
  for (int k = 0; k < job.n; ++k) sum += job.in[i[0] * job.n + k] * job.in[k * job.n + i[1]];
  job.out[i[0] * job.n + i[1]] = sum;
}

void without_groups(const transpose& job, hc::index<2> i) {
  job.out[i[0] * job.n + i[1]] = job.in[i[1] * job.n + i[0]];
}

void without_groups(const tree_sum& job, hc::index<1> i) {
  float sum = 0;
  for (int k = 0; k < group_size; ++k) sum += job.in[i[0] * group_size + k];
  job.out[i[0]] = sum;
}

void without_groups(const histogram<>& job, hc::index<1> i) { hc::atomic_fetch_inc(job.out + job.in[i[0]]); }

template <class Job, class Tiles, class Item>
void compare_tiled(benchmark::State& state, const Job& job, const Tiles& tiles, int calls, Item item) {
  constexpr int rank = Tiles::rank;
  const hc::accelerator_view queue = cpu_queue();
  job.compare(
      state, {.calls = calls, .limit = 1.1},
      [&] { hc::parallel_for_each(queue, tiles, [=](hc::tiled_index<rank> t) { item(t.global); }).get(); },
      [&] { hc::parallel_for_each(queue, hc::extent<rank>(tiles), item).get(); });
}

template <class Kernel>
void tiled_vs_untiled(benchmark::State& state) {
  const group_job<Kernel> job(cpu_queue(), size_for<Kernel>);
  auto tiles = job.kernel().tiles();
  constexpr int rank = decltype(tiles)::rank;
  if constexpr (std::is_same_v<Kernel, tree_sum>) tiles[0] = job.kernel().outputs();
  compare_tiled(state, job, tiles, 1,
                [kernel = job.kernel()](hc::index<rank> i) { without_groups(kernel, i); });
}

/// The case that depends most on vectorisation and on the order of the rows.
void tiled_vs_untiled_scaling(benchmark::State& state) {
  const group_job<transpose> job(cpu_queue(), 512);
  compare_tiled(state, job, job.kernel().tiles(), 400, [data = job.kernel()](hc::index<2> i) {
    data.out[i[0] * data.n + i[1]] = 3 * data.in[i[0] * data.n + i[1]];
  });
}

/// The same kernel, with the scope of the atomics on its group's bins widened.
void group_atomics_vs_wider_scope(benchmark::State& state) {
  const hc::accelerator_view queue = cpu_queue();
  const group_job<histogram<>> job(queue, size_for<histogram<>>);
  const histogram<hc::scope::accelerator> peer = {job.kernel()};
  job.compare(
      state, {.calls = 4, .limit = 0}, [&] { job.run_in_phases(); },
      [&] { hc::parallel_for_each_group(queue, peer.tiles(), peer).get(); });
}

/// The histogram that needs no groups: accelerator-scope atomics on the result.
void group_atomics_vs_accelerator_atomics(benchmark::State& state) {
  const hc::accelerator_view queue = cpu_queue();
  const group_job<histogram<>> job(queue, size_for<histogram<>>);
  const auto peer = [kernel = job.kernel()](hc::index<1> i) { without_groups(kernel, i); };
  job.compare(
      state, {.calls = 2, .limit = 0.2}, [&] { job.run_in_phases(); },
      [&] { hc::parallel_for_each(queue, hc::extent<1>(job.kernel().n), peer).get(); });
}

FOR_KERNELS_WITH_PHASES(barriers_vs_round_robin, in_few_rounds);
FOR_KERNELS_WITH_PHASES(tiled_vs_untiled, in_rounds);
BENCHMARK(tiled_vs_untiled_scaling)->Apply(in_rounds);
BENCHMARK(group_atomics_vs_accelerator_atomics)->Apply(in_rounds);
BENCHMARK(group_atomics_vs_wider_scope)->Apply(in_rounds);

}  // namespace
}  // namespace bench
