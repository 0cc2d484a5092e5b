// Stencils on many views with many subscripts, and on a thin domain, on `cpu`. The peers run the same code on
// raw pointers: as a kernel, and in an `omp simd` loop.
#include "compare.hpp"
#include "setup.hpp"

#include <cstddef>
#include <utility>
#include <vector>

namespace bench {
namespace {

constexpr int halo = 4;

template <class T>
struct raw_field {
  T* values;
  std::ptrdiff_t side;

  T& operator()(int k, int j, int i) const { return values[(k * side + j) * side + i]; }
};

template <class T>
using view_field = hc::array_view<T, 3>;

/// Five inputs and an output.
template <template <class> class Field>
struct six_fields {
  Field<const double> a, b, c, d, e;
  Field<double> result;

  template <int R>
  [[gnu::flatten]] double ring(int k, int j, int i) const {
    const auto around = [&](const Field<const double>& f) __attribute__((flatten)) {
      return f(k, j, i - R) + f(k, j, i + R) + f(k, j - R, i) + f(k, j + R, i) + f(k - R, j, i) +
             f(k + R, j, i);
    };
    return around(a) * around(b) + around(c) * around(d) + around(e);
  }

  /// Makes 30 subscripts for each ring, and one more.
  template <int... R>
  [[gnu::flatten]] void update(int k, int j, int i, std::integer_sequence<int, R...> /*rings*/) const {
    result(k, j, i) = (... + ring<R + 1>(k, j, i));
  }
};

template <template <class> class Field, int Groups, int Rings>
struct stencil {
  six_fields<Field> own;
  stencil<Field, Groups - 1, Rings> rest;

  explicit stencil(const auto& field)
      : own{field(6 * Groups - 6), field(6 * Groups - 5), field(6 * Groups - 4),
            field(6 * Groups - 3), field(6 * Groups - 2), field(6 * Groups - 1)},
        rest(field) {}

  [[gnu::flatten]] void operator()(int k, int j, int i) const {
    own.update(k, j, i, std::make_integer_sequence<int, Rings>());
    rest(k, j, i);
  }
};

template <template <class> class Field, int Rings>
struct stencil<Field, 0, Rings> {
  explicit stencil(const auto& /*field*/) {}
  void operator()(int /*k*/, int /*j*/, int /*i*/) const {}
};

/// Converts to a field of `double`, const or not.
struct any_raw_field {
  raw_field<double> writable;

  template <class T>
  operator raw_field<T>() const {
    return {writable.values, writable.side};
  }
};

template <class Stencil>
[[gnu::flatten]] void simd_row(const Stencil kernel, int k, int j, int first, int last) {
#pragma omp simd
  for (int i = first; i < last; ++i) kernel(k, j, i);
}

template <class Stencil>
void openmp_loop(const Stencil& kernel, const hc::index_range<3>& range) {
  const hc::index<3> lower = range.lower();
  const hc::index<3> upper = range.upper();
#pragma omp parallel for collapse(2)
  for (int k = lower[0]; k < upper[0]; ++k) {
    for (int j = lower[1]; j < upper[1]; ++j) simd_row(kernel, k, j, lower[2], upper[2]);
  }
}

enum peer { raw_kernel, omp_simd };

/// The arguments are the side of the cube, the length of the domain's rows, and the peer.
template <int Groups, int Rings>
void stencil_on_views(benchmark::State& state) {
  const auto n = static_cast<int>(state.range(0));
  const int side = n + 2 * halo;
  const hc::index_range<3> range({halo, halo, halo}, {n + halo, n + halo, state.range(1) + halo});
  std::vector<view_field<double>> views;
  std::vector<double*> pointers;
  for (int each = 0; each < 6 * Groups; ++each) {
    pointers.push_back(views.emplace_back(side, side, side).data());
    std::fill_n(pointers.back(), views.back().size(), 1.);
  }
  const stencil<view_field, Groups, Rings> on_views([&](int each) { return views[each]; });
  const stencil<raw_field, Groups, Rings> on_pointers(
      [&](int each) { return any_raw_field{{pointers[each], side}}; });
  const hc::accelerator_view queue = cpu_queue();
  const bool is_openmp = state.range(2) == omp_simd;
  compare(
      state,
      {.calls = static_cast<int>(500'000 / (range.size() * Groups * Rings)) + 1,
       .limit = is_openmp ? 1.2 : 1.1},
      [&] { hc::parallel_for_each(queue, range, on_views).get(); },
      [&] {
        is_openmp ? openmp_loop(on_pointers, range) : hc::parallel_for_each(queue, range, on_pointers).get();
      });
}

BENCHMARK(stencil_on_views<1, 1>)
    ->ArgsProduct({{32}, {32}, {raw_kernel, omp_simd}})
    ->Args({128, 1, omp_simd})
    ->Apply(in_rounds);
BENCHMARK(stencil_on_views<1, 4>)->ArgsProduct({{32}, {32}, {raw_kernel, omp_simd}})->Apply(in_rounds);
BENCHMARK(stencil_on_views<4, 4>)->ArgsProduct({{32}, {32}, {raw_kernel, omp_simd}})->Apply(in_rounds);

}  // namespace
}  // namespace bench
