// Scratch memory for each item, beside a vector for each OpenMP thread. The items are small, so that any cost
// of handing it out shows.
#include <hc/hc.hpp>
#include <hc/scratch.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

#include "compare.hpp"
#include "setup.hpp"

namespace {

/// De Casteljau's algorithm.
double polynomial_at(double t, int terms, double* work) {
  for (int k = 0; k < terms; ++k) work[k] = k * k;
  for (int left = terms - 1; left > 0; --left) {
    for (int k = 0; k < left; ++k) work[k] += t * (work[k + 1] - work[k]);
  }
  return work[0];
}

void evaluate_with_openmp(double* values, int items, int terms) {
#pragma omp parallel
  {
    std::vector<double> work(terms);
#pragma omp for
    for (int i = 0; i < items; ++i) values[i] = polynomial_at(1e-6 * i, terms, work.data());
  }
}

void scratch_for_items(benchmark::State& state) {
  constexpr int items = 1 << 18;
  const auto terms = static_cast<int>(state.range(0));
  const hc::accelerator_view queue = bench::cpu_queue();
  const hc::array_view<double> values(items);
  std::vector<double> peer_values(items);
  const auto kernel = [=](int i, hc::array_view<double> work) {
    values[i] = polynomial_at(1e-6 * i, terms, work.data());
  };
  bench::compare(
      state, {.calls = 8, .limit = 0},
      [&] { hc::parallel_for_each_with_scratch<double>(queue, items, terms, kernel).get(); },
      [&] { evaluate_with_openmp(peer_values.data(), items, terms); });
  if (!std::equal(peer_values.begin(), peer_values.end(), values.data(),
                  [](double a, double b) { return std::abs(a - b) < 1e-12; }))
    state.SkipWithError("the values differ");
}

BENCHMARK(scratch_for_items)->Arg(8)->Apply(bench::in_rounds);

}  // namespace
