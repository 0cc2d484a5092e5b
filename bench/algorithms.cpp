// Algorithms on `cpu`, beside the standard's on oneTBB, and when they are short beside the serial ones.
#include "compare.hpp"
#include "setup.hpp"

#include <hc/algorithm.hpp>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <execution>
#include <numeric>
#include <random>
#include <vector>

namespace bench {
namespace {

using key = std::uint32_t;
using clock = std::chrono::steady_clock;
constexpr int many = 1 << 24;
constexpr int few = 1000;

struct data {
  std::vector<key> in;
  std::vector<key> out;
  std::vector<float> floats;

  explicit data(int count) : in(count), out(count), floats(count) {
    std::ranges::generate(in, std::mt19937(1));
    std::ranges::transform(in, floats.begin(), [](key value) { return static_cast<float>(value % 2); });
  }
};

constexpr auto is_odd = [](key value) { return value % 2 == 1; };
constexpr auto square = [](key value) { return value * value; };
constexpr auto by_low_bits = [](key a, key b) { return std::rotr(a, 16) < std::rotr(b, 16); };

#define CASE(name, algorithm, target, ...)                                                              \
  struct name {                                                                                         \
    static constexpr double limit = target;                                                             \
    static constexpr bool sorts = std::string_view(#algorithm) == "sort";                               \
    static auto ours(data& d, const hc::execution_policy& policy) {                                     \
      return hc::algorithm(policy, __VA_ARGS__).get();                                                  \
    }                                                                                                   \
    static auto peer(data& d, const auto&... policy) { return std::algorithm(policy..., __VA_ARGS__); } \
  }

CASE(reduce_integers, reduce, 1.05, d.in.begin(), d.in.end());
CASE(reduce_floats, reduce, 1.05, d.floats.begin(), d.floats.end());
CASE(sum_squares, transform_reduce, 1.05, d.in.begin(), d.in.end(), key{0}, std::plus<>(), square);
CASE(scan_integers, inclusive_scan, 0.8, d.in.begin(), d.in.end(), d.out.begin());
CASE(copy_odd, copy_if, 0.8, d.in.begin(), d.in.end(), d.out.begin(), is_odd);
CASE(sort_keys, sort, 0.2, d.out.begin(), d.out.end());
CASE(sort_with_comparator, sort, 1, d.out.begin(), d.out.end(), by_low_bits);

/// A sort gets fresh keys outside its time. Short ones differ from call to call, or the branch predictor
/// learns them.
template <class Case, class Run>
auto timed(data& given, const Run& run) {
  if constexpr (Case::sorts) {
    return [&given, run, salt = key{0}]() mutable {
      std::ranges::transform(given.in, given.out.begin(),
                             [&](key value) { return (value ^ salt) * 0x9E3779B1U; });
      ++salt;
      const clock::time_point start = clock::now();
      run();
      return clock::now() - start;
    };
  } else {
    return [run] { benchmark::DoNotOptimize(run()); };
  }
}

template <class Case, class Ours, class Peer>
void check_and_compare(benchmark::State& state, data& given, const method& plan, const Ours& ours,
                       const Peer& peer) {
  const auto outcome = [&](const auto& run) {
    given.out = given.in;
    if constexpr (Case::sorts) {
      run();
      return given.out;
    } else {
      const auto result = run();
      return std::pair(result, given.out);
    }
  };
  if (outcome(ours) != outcome(peer)) return state.SkipWithError("the results differ");
  compare(state, plan, timed<Case>(given, ours), timed<Case>(given, peer));
}

template <class Case>
void algorithm_vs_tbb(benchmark::State& state) {
  data given(many);
  const hc::execution_policy policy = hc::par.on(cpu_queue());
  check_and_compare<Case>(
      state, given, {.calls = Case::sorts ? 1 : 4, .limit = Case::limit},
      [&] { return Case::ours(given, policy); },
      [&] { return Case::peer(given, std::execution::par_unseq); });
}

HC_GRID_LAUNCH(nothing, const hc::grid_launch_parm& /*lp*/) {}

/// The peer makes the serial call twice, and one empty launch. A sort's second call is on a copy.
template <class Case>
void short_algorithm_vs_serial(benchmark::State& state) {
  data given(few);
  data twin(few);
  const hc::accelerator_view queue = cpu_queue();
  const hc::execution_policy policy = hc::par.on(queue);
  const hc::grid_launch_parm lp = grid_on(queue, queue.get_accelerator().info().compute_units);
  check_and_compare<Case>(
      state, given, {.calls = Case::sorts ? 200 : 5000, .limit = 1},
      [&] { return Case::ours(given, policy); },
      [&] {
        nothing(lp).get();
        if constexpr (Case::sorts) {
          std::ranges::reverse_copy(given.out, twin.out.begin());
          Case::peer(twin);
        } else {
          benchmark::DoNotOptimize(Case::peer(twin));
        }
        return Case::peer(given);
      });
}

#define BOTH_LENGTHS(name, rounds)                  \
  BENCHMARK(algorithm_vs_tbb<name>)->Apply(rounds); \
  BENCHMARK(short_algorithm_vs_serial<name>)->Apply(in_rounds)

BOTH_LENGTHS(reduce_integers, in_rounds);
BOTH_LENGTHS(reduce_floats, in_rounds);
BOTH_LENGTHS(sum_squares, in_rounds);
BOTH_LENGTHS(scan_integers, in_rounds);
BOTH_LENGTHS(copy_odd, in_rounds);
BOTH_LENGTHS(sort_keys, in_few_rounds);
BOTH_LENGTHS(sort_with_comparator, in_few_rounds);

}  // namespace
}  // namespace bench
