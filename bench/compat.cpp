// The examples in the old dialects, beside the same kernels in hc's own spelling.
#include "../examples/old_dialects/amp_matrix_product.hpp"
#include "../examples/old_dialects/hc_stream.hpp"
#include "compare.hpp"
#include "setup.hpp"

#include <vector>

namespace {

constexpr int side = 16;

void multiply_natively(const hc::accelerator_view& queue, hc::array_view<const float, 2> in,
                       hc::array_view<float, 2> out) {
  hc::parallel_for_each(queue, out.extent.tile(side, side), [=](hc::tiled_index<2> t) {
    tile_static float left[side][side];
    tile_static float right[side][side];
    const int y = t.local[0];
    const int x = t.local[1];
    float sum = 0;
    for (int first = 0; first < in.extent[1]; first += side) {
      left[y][x] = in(t.global[0], first + x);
      right[y][x] = in(first + y, t.global[1]);
      t.barrier.wait();
      for (int k = 0; k < side; ++k) sum += left[y][k] * right[k][x];
      t.barrier.wait();
    }
    out[t] = sum;
  }).wait();
}

void amp_matrix_product(benchmark::State& state) {
  constexpr int n = 256;
  const std::vector<float> in(std::size_t{n} * n, 1);
  std::vector<float> out(in.size());
  const concurrency::accelerator_view old_queue = concurrency::accelerator(L"multicore").create_view();
  const concurrency::array_view<const float, 2> old_in(n, n, in);
  const concurrency::array_view<float, 2> old_out(n, n, out);
  const hc::accelerator_view queue = bench::cpu_queue();
  const hc::array_view<const float, 2> new_in(n, n, in);
  const hc::array_view<float, 2> new_out(n, n, out);
  bench::compare(
      state, {.calls = 2, .limit = 1.05}, [&] { multiply<side>(old_queue, old_in, old_in, old_out); },
      [&] { multiply_natively(queue, new_in, new_out); });
}

/// All four kernels, on bare pointers.
void stream_natively(const hc::accelerator_view& queue, int n, double* a, double* b, double* c) {
  const hc::extent<1> all(n);
  hc::parallel_for_each(queue, all, [=](hc::index<1> i) { c[i[0]] = a[i[0]]; });
  hc::parallel_for_each(queue, all, [=](hc::index<1> i) { b[i[0]] = stream::scalar * c[i[0]]; });
  hc::parallel_for_each(queue, all, [=](hc::index<1> i) { c[i[0]] = a[i[0]] + b[i[0]]; });
  hc::parallel_for_each(queue, all, [=](hc::index<1> i) {
    a[i[0]] = b[i[0]] + stream::scalar * c[i[0]];
  }).wait();
}

void by_value(stream& arrays) {
  arrays.copy();
  arrays.mul();
  arrays.add();
  arrays.triad().wait();
}

void by_reference(stream& arrays) {
  const hc::accelerator_view& queue = arrays.queue;
  auto& a = arrays.a;
  auto& b = arrays.b;
  auto& c = arrays.c;
  hc::parallel_for_each(queue, a.extent, [&a, &c](hc::index<1> i) [[hc]] { c[i] = a[i]; });
  hc::parallel_for_each(queue, a.extent, [&b, &c](hc::index<1> i) [[hc]] { b[i] = stream::scalar * c[i]; });
  hc::parallel_for_each(queue, a.extent,
                        [&arrays](hc::index<1> i) [[hc]] { arrays.c[i] = arrays.a[i] + arrays.b[i]; });
  hc::parallel_for_each(queue, a.extent, [&arrays](hc::index<1> i) [[hc]] {
    arrays.a[i] = arrays.b[i] + stream::scalar * arrays.c[i];
  }).wait();
}

void hc_stream(benchmark::State& state, void (*old_round)(stream&), double limit) {
  constexpr int n = 1 << 24;
  stream arrays(bench::cpu_queue(), n);
  arrays.fill(0, 0).get();
  double* const a = arrays.a.data();
  double* const b = arrays.b.data();
  double* const c = arrays.c.data();
  bench::compare(
      state, {.calls = 1, .limit = limit}, [&] { old_round(arrays); },
      [&] { stream_natively(arrays.queue, n, a, b, c); });
}

/// Runs `kernel(in, out)` on two arrays that it captures by reference, beside the same on views of them. The
/// arrays fit the second-level cache, so the memory hides no cost of a subscript.
template <class T, class Kernel>
void compare_captures(benchmark::State& state, int n, Kernel kernel) {
  const concurrency::accelerator_view queue = concurrency::accelerator(L"multicore").create_view();
  const std::vector<T> ones(static_cast<std::size_t>(n) * n, 1);
  const concurrency::array<T, 2> in(n, n, ones.begin(), queue);
  concurrency::array<T, 2> out(n, n, queue);
  const concurrency::array_view<const T, 2> in_view(in);
  const concurrency::array_view<T, 2> out_view(out);
  using position = concurrency::index<2>;
  const concurrency::extent<2> inner(n - 2, n - 2);
  bench::compare(
      state, {.calls = 20, .limit = 1.2},
      [&] { parallel_for_each(queue, inner, [kernel, &in, &out](position i) { kernel(in, out, i + 1); }); },
      [&] { parallel_for_each(queue, inner, [=](position i) { kernel(in_view, out_view, i + 1); }); });
}

template <class T>
void amp_stencil_by_reference(benchmark::State& state) {
  compare_captures<T>(state, 512, [](const auto& in, auto& out, concurrency::index<2> i) {
    out[i] =
        static_cast<T>(in(i[0] - 1, i[1]) + in(i[0] + 1, i[1]) + in(i[0], i[1] - 1) + in(i[0], i[1] + 1));
  });
}

void amp_product_by_reference(benchmark::State& state) {
  compare_captures<float>(state, 128, [](const auto& in, auto& out, concurrency::index<2> i) {
    float sum = 0;
    for (int k = 0; k < in.extent[1]; ++k) sum += in[i[0]][k] * in[k][i[1]];
    out[i] = sum;
  });
}

BENCHMARK(amp_matrix_product)->Apply(bench::in_rounds);
BENCHMARK_CAPTURE(hc_stream, views, by_value, 1.05)->Apply(bench::in_rounds);
BENCHMARK_CAPTURE(hc_stream, arrays_by_reference, by_reference, 1.2)->Apply(bench::in_rounds);
BENCHMARK(amp_stencil_by_reference<float>)->Apply(bench::in_rounds);
BENCHMARK(amp_stencil_by_reference<unsigned char>)->Apply(bench::in_rounds);
BENCHMARK(amp_product_by_reference)->Apply(bench::in_rounds);

}  // namespace
