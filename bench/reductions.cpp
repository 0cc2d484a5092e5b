// Reductions over the interior of 3-D views on `cpu`, beside OpenMP's `parallel for` with `simd reduction`.
#include "compare.hpp"
#include "setup.hpp"

#include <hc/algorithm.hpp>

#include <array>
#include <cstddef>
#include <functional>
#include <tuple>
#include <vector>

// Clang reports that it cannot vectorise the peer's minimum.
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#endif

namespace bench {
namespace {

/// Four fields with a halo of one cell. Their values are small whole numbers, so that sums are exact.
struct fields {
  hc::extent<3> size;
  hc::index_range<3> interior;
  std::array<std::vector<double>, 4> cells;

  explicit fields(const benchmark::State& state)
      : size(state.range(0) + 2, state.range(1) + 2, state.range(2) + 2),
        interior(hc::index<3>(1, 1, 1), hc::index<3>(size[0] - 1, size[1] - 1, size[2] - 1)) {
    for (std::size_t field = 0; field < cells.size(); ++field) {
      for (std::size_t i = 0; i < size.size(); ++i)
        cells[field].push_back(static_cast<double>(1 + (i + field) % 97));
    }
  }

  hc::array_view<const double, 3> view(std::size_t field) const { return {size, cells[field]}; }
};

template <class Ours, class Peer>
void check_and_compare(benchmark::State& state, const fields& given, const Ours& ours, const Peer& peer) {
  if (ours() != peer()) return state.SkipWithError("the results differ");
  const auto calls = static_cast<int>(4'000'000 / given.interior.size() + 4);
  compare(
      state, {.calls = calls, .limit = 1.1}, [&] { benchmark::DoNotOptimize(ours()); },
      [&] { benchmark::DoNotOptimize(peer()); });
}

double least_time_step(const double* speed, int planes, int rows, int columns) {
  double least = 1e30;
#pragma omp parallel for collapse(2) reduction(min : least)
  for (int k = 1; k < planes - 1; ++k) {
    for (int j = 1; j < rows - 1; ++j) {
      const double* const row = speed + (std::ptrdiff_t{k} * rows + j) * columns;
#pragma omp simd reduction(min : least)
      for (int i = 1; i < columns - 1; ++i) {
        const double step = 0.25 / row[i];
        least = step < least ? step : least;
      }
    }
  }
  return least;
}

void interior_minimum(benchmark::State& state) {
  const fields given(state);
  const hc::execution_policy policy = hc::par.on(cpu_queue());
  const auto speed = given.view(0);
  check_and_compare(
      state, given,
      [&] {
        return hc::transform_reduce(policy, given.interior, 1e30, hc::minimum<>(),
                                    [=](hc::index<3> at) { return 0.25 / speed[at]; })
            .get();
      },
      [&] { return least_time_step(given.cells[0].data(), given.size[0], given.size[1], given.size[2]); });
}

std::tuple<double, double, double, double> totals(const fields& given) {
  const double* const density = given.cells[0].data();
  const double* const u = given.cells[1].data();
  const double* const v = given.cells[2].data();
  const double* const energy = given.cells[3].data();
  const int planes = given.size[0];
  const int rows = given.size[1];
  const int columns = given.size[2];
  double mass = 0;
  double along = 0;
  double across = 0;
  double heat = 0;
#pragma omp parallel for collapse(2) reduction(+ : mass, along, across, heat)
  for (int k = 1; k < planes - 1; ++k) {
    for (int j = 1; j < rows - 1; ++j) {
      const std::ptrdiff_t row = (std::ptrdiff_t{k} * rows + j) * columns;
#pragma omp simd reduction(+ : mass, along, across, heat)
      for (int i = 1; i < columns - 1; ++i) {
        mass += density[row + i];
        along += density[row + i] * u[row + i];
        across += density[row + i] * v[row + i];
        heat += energy[row + i];
      }
    }
  }
  return {mass, along, across, heat};
}

void interior_sums(benchmark::State& state) {
  const fields given(state);
  const hc::execution_policy policy = hc::par.on(cpu_queue());
  const auto density = given.view(0);
  const auto u = given.view(1);
  const auto v = given.view(2);
  const auto energy = given.view(3);
  const std::plus<> add;
  check_and_compare(
      state, given,
      [&] {
        return hc::transform_reduce(
                   policy, given.interior, std::tuple(0.0, 0.0, 0.0, 0.0), std::tuple(add, add, add, add),
                   [=](int k, int j, int i) {
                     const double mass = density(k, j, i);
                     return std::tuple(mass, mass * u(k, j, i), mass * v(k, j, i), energy(k, j, i));
                   })
            .get();
      },
      [&] { return totals(given); });
}

void over_boxes(benchmark::internal::Benchmark* registered) {
  in_rounds(registered->Args({32, 32, 32})->Args({96, 96, 96})->Args({256, 256, 1}));
}

BENCHMARK(interior_minimum)->Apply(over_boxes);
BENCHMARK(interior_sums)->Apply(over_boxes);

}  // namespace
}  // namespace bench
