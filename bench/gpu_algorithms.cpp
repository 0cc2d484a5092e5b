// Algorithms on a GPU, beside rocPRIM or CUB called directly with their scratch memory at hand.
#include "compare.hpp"
#include "gpu_setup.hpp"
#include "setup.hpp"

#include <hc/algorithm.hpp>

#include <cstdint>

namespace hc::detail::hip {
namespace {

using key = std::uint32_t;
constexpr int count = 1 << 24;
constexpr int batch_calls = 10;

struct scramble {
  HC_FN key operator()(key value) const { return (value ^ (value >> 7U)) * 0x9E3779B1U; }
};

struct is_high {
  HC_FN bool operator()(key value) const { return value >> 31U != 0; }
};

struct by_low_bits {
  HC_FN bool operator()(key a, key b) const { return a << 16U < b << 16U; }
};

struct buffers {
  key* in;
  key* out;
  key* spare;
  std::int64_t* kept;
};

/// Both sides queue a batch, and wait once. A sort is timed with the copy that gives it fresh keys.
template <class Ours, class Peer>
void compare_with_library(benchmark::State& state, bool sorts, Ours ours, Peer peer) {
  const auto queue = gpu_queue(state, false);
  if (!queue) return;
  const bench::array<key> memory(*queue, std::size_t{3} * count, 0, memory::device);
  const bench::array<std::int64_t> kept(*queue, 1, 0, memory::device);
  const buffers on = {memory.get(), memory.get() + count, memory.get() + std::size_t{2} * count, kept.get()};
  const execution_policy policy = par.on(*queue);
  hc::transform(policy, counting_iterator<key>(0), counting_iterator<key>(count), on.in, scramble()).get();

  const raw_stream raw(hipEventDisableTiming);
  std::size_t bytes = 0;
  require(static_cast<hipError_t>(peer(gpu_library(nullptr, bytes, raw.get()), on)));
  const bench::array<char> scratch(*queue, bytes + 1, 0, memory::device);
  bench::compare(
      state, {.calls = 2, .limit = 1 / 0.97, .operations = batch_calls},
      [&] {
        for (int call = 0; call < batch_calls; ++call) {
          if (sorts) queue->copy_async(on.in, on.out, count * sizeof(key));
          ours(policy, on);
        }
        queue->wait();
      },
      [&] {
        for (int call = 0; call < batch_calls; ++call) {
          if (sorts) require(hipMemcpyAsync(on.out, on.in, count * sizeof(key), hipMemcpyDefault, raw.get()));
          require(static_cast<hipError_t>(peer(gpu_library(scratch.get(), bytes, raw.get()), on)));
        }
        raw.wait();
      });
}

void reduce_vs_library(benchmark::State& state) {
  compare_with_library(
      state, false,
      [](const execution_policy& policy, buffers on) {
        hc::reduce_into(policy, on.in, on.in + count, on.out);
      },
      [](const gpu_library& library, buffers on) {
        return library.reduce(on.in, on.out, count, key{0}, gpu_library::plus<key>());
      });
}

void scan_vs_library(benchmark::State& state) {
  compare_with_library(
      state, false,
      [](const execution_policy& policy, buffers on) {
        hc::inclusive_scan(policy, on.in, on.in + count, on.out);
      },
      [](const gpu_library& library, buffers on) {
        return library.inclusive_scan(on.in, on.out, count, gpu_library::plus<key>());
      });
}

/// The peer takes the predicate itself, where hc gives it flags.
void copy_if_vs_library(benchmark::State& state) {
  compare_with_library(
      state, false,
      [](const execution_policy& policy, buffers on) {
        hc::copy_if(policy, on.in, on.in + count, on.out, is_high());
      },
      [](const gpu_library& library, buffers on) -> int {
#ifdef __HIP__
        return rocprim::select(library.scratch, library.bytes, on.in, on.out, on.kept, count, is_high(),
                               library.stream);
#else
        return cub::DeviceSelect::If(library.scratch, library.bytes, on.in, on.out, on.kept, count, is_high(),
                                     library.stream);
#endif
      });
}

void sort_vs_library(benchmark::State& state) {
  compare_with_library(
      state, true,
      [](const execution_policy& policy, buffers on) { hc::sort(policy, on.out, on.out + count); },
      [](const gpu_library& library, buffers on) {
        return library.radix_sort<false>(on.out, on.spare, count);
      });
}

void sort_with_comparator_vs_library(benchmark::State& state) {
  compare_with_library(
      state, true,
      [](const execution_policy& policy, buffers on) {
        hc::sort(policy, on.out, on.out + count, by_low_bits());
      },
      [](const gpu_library& library, buffers on) {
        return library.merge_sort(on.out, count, by_low_bits());
      });
}

BENCHMARK(reduce_vs_library)->Apply(bench::in_rounds);
BENCHMARK(scan_vs_library)->Apply(bench::in_rounds);
BENCHMARK(copy_if_vs_library)->Apply(bench::in_rounds);
BENCHMARK(sort_vs_library)->Apply(bench::in_rounds);
BENCHMARK(sort_with_comparator_vs_library)->Apply(bench::in_rounds);

}  // namespace
}  // namespace hc::detail::hip
