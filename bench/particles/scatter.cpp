// hc::scatter_view alone, beside OpenMP's array reductions and atomics.
#include <hc/hc.hpp>
#include <hc/scatter_view.hpp>

#include <cmath>
#include <cstddef>
#include <numeric>
#include <vector>

#include "compare.hpp"
#include "openmp_mesh.hpp"
#include "setup.hpp"

namespace {

using particles::particle;

/// Particles in no order. OpenMP's private meshes must fit the stacks of its threads.
void scatter_mass(benchmark::State& state) {
  const auto side = static_cast<int>(state.range(0));
  const auto count = static_cast<int>(state.range(1));
  const particles::settings box = {.side = side / 2};
  const hc::accelerator_view queue = bench::cpu_queue();
  std::vector<particle> source(count);
  for (int id = 0; id < count; ++id) source[id] = initial_particle(box, id);
  const hc::extent<3> nodes(side, side, side);
  std::vector<double> our_mesh(nodes.size());
  std::vector<double> peer_mesh(nodes.size());
  const hc::array_view<const particle> all(count, source);
  const hc::array_view<double, 3> mesh(nodes, our_mesh);
  const hc::scatter_view mass(queue, mesh, {.expected_additions = std::size_t{8} * count});
  const auto peer = side <= 80 ? bench::deposit_by_reduction : bench::deposit_by_atomics;
  bench::compare(
      state, {.calls = 6, .limit = 1.1},
      [&] {
        hc::parallel_for_each(queue, count, [=](int i) { deposit(box, all[i].at, mass.access()); });
        mass.contribute(queue).get();
      },
      [&] { peer(box, source, peer_mesh); });
  mesh.synchronize();
  const auto is_close = [](double a, double b) { return std::abs(a - b) <= 1e-9 * b; };
  if (!std::ranges::equal(our_mesh, peer_mesh, is_close)) state.SkipWithError("the two meshes differ");
}

BENCHMARK(scatter_mass)
    ->ArgNames({"side", "particles"})
    ->Args({16, 1 << 20})
    ->Args({64, 1 << 20})
    ->Args({256, 1 << 16})
    ->Apply(bench::in_rounds);

void count_by_reduction(const int* keys, int count, int* sums, int bins) {
#pragma omp parallel for reduction(+ : sums[ : bins])
  for (int i = 0; i < count; ++i) sums[keys[i]] += 1;
}

/// One addition in each item, so any cost of `access` shows in full.
void scatter_counts(benchmark::State& state) {
  constexpr int count = 1 << 22;
  constexpr int bins = 1024;
  const hc::accelerator_view queue = bench::cpu_queue();
  std::vector<int> source(count);
  hc::philox4x32 engine;
  for (int& key : source) key = hc::uniform_int_distribution(0, bins - 1)(engine);
  std::vector<int> our_counts(bins);
  std::vector<int> peer_counts(bins);
  const hc::array_view<const int> keys(count, source);
  const hc::array_view<int> totals(bins, our_counts);
  const hc::scatter_view counts(queue, totals);
  bench::compare(
      state, {.calls = 24, .limit = 1.1},
      [&] {
        hc::parallel_for_each(queue, count, [=](int i) { counts.access()[keys[i]] += 1; });
        counts.contribute(queue).get();
      },
      [&] { count_by_reduction(source.data(), count, peer_counts.data(), bins); });
  totals.synchronize();
  if (our_counts != peer_counts) state.SkipWithError("the two histograms differ");
}

BENCHMARK(scatter_counts)->Apply(bench::in_rounds);

}  // namespace
