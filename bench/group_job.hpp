// A kernel of group_kernels.hpp with its data, and a comparison that checks both sides' results.
#pragma once

#include "compare.hpp"
#include "group_kernels.hpp"
#include "setup.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <type_traits>
#include <vector>

namespace bench {

template <class Kernel>
class group_job {
  using value = std::remove_pointer_t<decltype(Kernel::out)>;

 public:
  /// The inputs are whole numbers that are small enough for exact sums.
  group_job(const hc::accelerator_view& queue, int n, hc::memory kind = hc::memory::shared)
      : queue_(queue),
        kernel_{{nullptr, nullptr, n}},
        in_(queue, kernel_.inputs(), 0, kind),
        out_(queue, kernel_.outputs(), 0, kind) {
    kernel_.in = in_.get();
    kernel_.out = out_.get();
    std::minstd_rand random(1);
    std::vector<value> values(kernel_.inputs());
    for (value& each : values)
      each = static_cast<value>(random() % (std::is_integral_v<value> ? group_size : 16));
    queue.copy_async(values.data(), in_.get(), values.size() * sizeof(value)).get();
  }

  const Kernel& kernel() const { return kernel_; }
  void run_with_barriers() const { hc::parallel_for_each(queue_, kernel_.tiles(), kernel_).get(); }
  void run_in_phases() const { hc::parallel_for_each_group(queue_, kernel_.tiles(), kernel_).get(); }

  template <class Ours, class Peer>
  void compare(benchmark::State& state, const method& plan, Ours ours, Peer peer) const {
    const std::vector<value> result = result_of(ours);
    if (!agree(result, result_of(peer)) || std::ranges::max(result) == 0)
      return state.SkipWithError("the results differ");
    bench::compare(state, plan, ours, peer);
  }

 private:
  /// A kernel whose sums round has a `tolerance`, as a fraction of its largest result.
  static bool agree(const std::vector<value>& ours, const std::vector<value>& theirs) {
    if constexpr (requires { Kernel::tolerance; }) {
      const double most = Kernel::tolerance * std::ranges::max(theirs);
      return std::ranges::equal(ours, theirs, [&](value a, value b) { return std::abs(a - b) <= most; });
    } else {
      return ours == theirs;
    }
  }

  template <class Run>
  std::vector<value> result_of(Run& run) const {
    std::vector<value> result(kernel_.outputs());
    queue_.fill_async(out_.get(), 0, result.size()).get();
    run();
    queue_.copy_async(out_.get(), result.data(), result.size() * sizeof(value)).get();
    return result;
  }

  hc::accelerator_view queue_;
  Kernel kernel_;
  array<value> in_;
  array<value> out_;
};

}  // namespace bench

/// Registers a comparison for each of the four kernels that have both forms.
#define FOR_KERNELS_WITH_PHASES(comparison, rounds)     \
  BENCHMARK(comparison<matrix_product>)->Apply(rounds); \
  BENCHMARK(comparison<transpose>)->Apply(rounds);      \
  BENCHMARK(comparison<tree_sum>)->Apply(rounds);       \
  BENCHMARK(comparison<histogram<>>)->Apply(rounds)
