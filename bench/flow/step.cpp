// A step of the flow solver on `cpu`, beside the same step with OpenMP on plain arrays.
#include "compare.hpp"
#include "solver.hpp"

#include <cmath>
#include <cstddef>
#include <vector>

namespace {

using flow::halo;

struct plain_field {
  double* values;
  std::ptrdiff_t side;

  double& operator()(int k, int j, int i) const { return values[(k * side + j) * side + i]; }
};

class openmp_solver {
 public:
  explicit openmp_solver(int n)
      : n_(n), side_(n + 2 * halo), now_(flow::field_count * volume()), next_(now_) {
    for (int at = 0; at < n * n * n; ++at) {
      const int k = at / (n * n);
      const int j = at / n % n;
      flow::store(fields_of(now_), k + halo, j + halo, at % n + halo, flow::initial_cell(n, k, j, at % n));
    }
  }

  flow::diagnostic step() {
    fill_halos();
    advance(longest_step());
    return sums();
  }

 private:
  std::size_t volume() const { return static_cast<std::size_t>(side_ * side_ * side_); }
  plain_field field(std::vector<double>& all, int number) const { return {&all[number * volume()], side_}; }
  flow::conserved<plain_field> fields_of(std::vector<double>& all) const {
    return {field(all, 0), field(all, 1), field(all, 2), field(all, 3), field(all, 4)};
  }

  /// The cells beyond each of the six faces, in the slices that have the coordinate `a`.
  static void fill_slices(const plain_field own, int n, int a) {
    for (int layer = 0; layer < 2 * halo; ++layer) {
      const int to = layer < halo ? layer : layer + n;
      const int from = layer < halo ? layer + n : layer;
      for (int b = halo; b < n + halo; ++b) own(to, a, b) = own(from, a, b);
      for (int b = halo; b < n + halo; ++b) own(a, to, b) = own(a, from, b);
      for (int b = halo; b < n + halo; ++b) own(a, b, to) = own(a, b, from);
    }
  }

  void fill_halos() {
    const int n = n_;
#pragma omp parallel for collapse(2)
    for (int number = 0; number < flow::field_count; ++number) {
      for (int a = halo; a < n + halo; ++a) fill_slices(field(now_, number), n, a);
    }
  }

  // Without `flatten`, GCC and clang leave calls in these loops, and the peer would be several times slower.

  __attribute__((flatten)) static double least_in_row(const flow::conserved<plain_field> gas, int k, int j,
                                                      int end) {
    double least = 1e30;
#pragma omp simd reduction(min : least)
    for (int i = halo; i < end; ++i) least = flow::smaller(stable_step_at(gas, k, j, i), least);
    return least;
  }

  __attribute__((flatten)) static void advance_cell(const flow::conserved<plain_field>& before,
                                                    const flow::conserved<plain_field>& after, int k, int j,
                                                    int i, double step) {
    flow::store(after, k, j, i, flow::advanced(before, k, j, i, step));
  }

  __attribute__((flatten)) static void advance_row(const flow::conserved<plain_field> before,
                                                   const flow::conserved<plain_field> after, int k, int j,
                                                   int end, double step) {
#pragma omp simd
    for (int i = halo; i < end; ++i) advance_cell(before, after, k, j, i, step);
  }

  double longest_step() {
    const auto gas = fields_of(now_);
    const int end = n_ + halo;
    double least = 1e30;
#pragma omp parallel for collapse(2) reduction(min : least)
    for (int k = halo; k < end; ++k) {
      for (int j = halo; j < end; ++j) least = flow::smaller(least_in_row(gas, k, j, end), least);
    }
    return least;
  }

  void advance(double step) {
    const auto before = fields_of(now_);
    const auto after = fields_of(next_);
    const int end = n_ + halo;
#pragma omp parallel for collapse(2)
    for (int k = halo; k < end; ++k) {
      for (int j = halo; j < end; ++j) advance_row(before, after, k, j, end, step);
    }
    now_.swap(next_);
  }

  flow::diagnostic sums() {
    const auto gas = fields_of(now_);
    const int end = n_ + halo;
    double mass = 0;
    double momentum = 0;
    double energy = 0;
    double kinetic = 0;
#pragma omp parallel for collapse(2) firstprivate(gas) reduction(+ : mass, momentum, energy, kinetic)
    for (int k = halo; k < end; ++k) {
      for (int j = halo; j < end; ++j) {
#pragma omp simd reduction(+ : mass, momentum, energy, kinetic)
        for (int i = halo; i < end; ++i) {
          mass += gas.density(k, j, i);
          momentum += gas.momentum_i(k, j, i);
          energy += gas.energy(k, j, i);
          kinetic += kinetic_energy_at(gas, k, j, i);
        }
      }
    }
    return {mass, momentum, energy, kinetic};
  }

  /// A structure that is a local of an `omp simd` loop becomes an array, which GCC does not vectorise.
  static double kinetic_energy_at(const flow::conserved<plain_field>& gas, int k, int j, int i) {
    return flow::kinetic_energy(flow::cell_at(gas, k, j, i));
  }

  static double stable_step_at(const flow::conserved<plain_field>& gas, int k, int j, int i) {
    return flow::stable_step(flow::cell_at(gas, k, j, i));
  }

  int n_;
  std::ptrdiff_t side_;
  std::vector<double> now_;
  std::vector<double> next_;
};

void flow_step(benchmark::State& state) {
  const auto n = static_cast<int>(state.range(0));
  flow::solver ours(n);
  openmp_solver peer(n);
  for (int step = 0; step < 3; ++step) {
    if (std::abs(ours.step().kinetic_energy / peer.step().kinetic_energy - 1) > 1e-9)
      return state.SkipWithError("the results differ");
  }
  bench::compare(
      state, {.calls = 500'000 / (n * n * n) + 1, .limit = n == 16 ? 1.3 : 1.1},
      [&] { benchmark::DoNotOptimize(ours.step()); }, [&] { benchmark::DoNotOptimize(peer.step()); });
}

BENCHMARK(flow_step)->Arg(16)->Arg(32)->Arg(96)->Apply(bench::in_rounds);

}  // namespace
