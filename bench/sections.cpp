// Launches and copies on parts of a cube that are not contiguous, on `cpu`, where nothing has to move.
#include "compare.hpp"
#include "setup.hpp"

#include <vector>

namespace {

using whole_view = hc::array_view<double, 3>;
using strided_view = hc::array_view<double, 3, hc::layout::strided>;

/// The argument of each benchmark is the side. The fastest dimension is the last.
struct cube {
  explicit cube(const benchmark::State& state)
      : side(static_cast<int>(state.range(0))),
        numbers(hc::extent<3>(side, side, side).size(), 1.0),
        all(side, side, side, numbers) {}

  /// No two of its elements are neighbours in memory.
  auto face(int position) const {
    return all.section(hc::index<3>(0, 0, position), hc::extent<3>(side, side, 1));
  }

  const int side;
  std::vector<double> numbers;
  const whole_view all;
};

/// `locate` gives the position in `whole` of an element of `part`. With a second argument of 1 the kernel
/// runs one item, which leaves only the cost of the launch. Batches last about a millisecond or more.
template <class Part, class Locate>
void beside_the_whole_view(benchmark::State& state, const Part& part, const whole_view& whole,
                           Locate locate) {
  const hc::accelerator_view queue = bench::cpu_queue();
  const hc::extent<3> items = state.range(1) == 1 ? hc::extent<3>(1, 1, 1) : part.extent;
  const int batch = std::clamp(static_cast<int>((1 << 23) / items.size()), 2, 1000);
  const auto in_batch = [&](const auto& kernel) {
    for (int launch = 0; launch < batch; ++launch) hc::parallel_for_each(queue, items, kernel);
    queue.wait();
  };
  bench::compare(
      state, {.calls = 4, .limit = 0, .operations = batch, .extra_limit_us = 1},
      [&] { in_batch([=](hc::index<3> i) { part[i] += 1; }); },
      [&] { in_batch([=](hc::index<3> i) { whole[locate(i)] += 1; }); });
}

void launch_on_a_face(benchmark::State& state) {
  const cube data(state);
  beside_the_whole_view(state, data.face(0), data.all, [](hc::index<3> i) { return i; });
}

void launch_on_the_interior(benchmark::State& state) {
  const cube data(state);
  const int inner = data.side - 2;
  beside_the_whole_view(state, data.all.section(hc::index<3>(1, 1, 1), hc::extent<3>(inner, inner, inner)),
                        data.all, [](hc::index<3> i) { return i + 1; });
}

void launch_on_a_strided_view(benchmark::State& state) {
  cube data(state);
  const std::int64_t row = data.side;
  const hc::extent<3> size(data.side, data.side, data.side / 2);
  // A second view of the same numbers, which is safe because the two sides take turns and wait.
  const strided_view every_other({size, {row * row, row, 2}}, data.numbers.data());
  beside_the_whole_view(state, every_other, data.all,
                        [](hc::index<3> i) { return hc::index<3>(i[0], i[1], 2 * i[2]); });
}

void copy_between_faces(benchmark::State& state) {
  cube data(state);
  const auto source = data.face(data.side - 1);
  const auto destination = data.face(0);
  const auto row = static_cast<std::size_t>(data.side);
  double* const numbers = data.numbers.data();
  bench::compare(
      state, {.calls = data.side < 100 ? 2000 : 20, .limit = 1.5}, [&] { hc::copy(source, destination); },
      [&] {
        for (std::size_t at = 0; at < row * row * row; at += row) numbers[at] = numbers[at + row - 1];
        benchmark::ClobberMemory();
      });
}

BENCHMARK(launch_on_a_face)->Args({32, 0})->Args({256, 0})->Args({256, 1})->Apply(bench::in_rounds);
BENCHMARK(launch_on_the_interior)->Args({32, 0})->Args({256, 0})->Args({256, 1})->Apply(bench::in_rounds);
BENCHMARK(launch_on_a_strided_view)->Args({32, 0})->Args({256, 0})->Args({256, 1})->Apply(bench::in_rounds);
BENCHMARK(copy_between_faces)->Arg(32)->Arg(256)->Apply(bench::in_rounds);

}  // namespace
