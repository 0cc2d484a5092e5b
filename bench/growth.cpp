// Patterns whose cost could grow with the square of their size, each beside a tenth of that size. The times
// are the CPU time of the whole process.
#include "compare.hpp"

#include <hc/deep_copy.hpp>
#include <hc/hc.hpp>

#include <cstdlib>
#include <ctime>
#include <future>
#include <random>
#include <vector>

namespace {

struct node {
  node* next;
  int count;
};

}  // namespace

template <>
struct hc::shape<node> {
  static void describe(node& each, auto& map) { map.array(each.next, each.count); }
};

namespace {

using view = hc::array_view<int>;
using queues = std::vector<hc::accelerator_view>;

constexpr auto nothing = [](hc::index<1> /*i*/) {};
constexpr hc::extent<1> one(1);

/// Of `checked`, which `main` sets.
constexpr int device_bytes = 64 << 20;

/// Keeps a queue busy until it dies, and uses no CPU time meanwhile.
class gate {
 public:
  explicit gate(const hc::accelerator_view& queue)
      : kernel_(hc::parallel_for_each(
            queue, one, [opened = open_.get_future().share()](hc::index<1> /*i*/) { opened.wait(); })) {}
  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;
  ~gate() { open_.set_value(); }

  const hc::completion_future& kernel() const { return kernel_; }

 private:
  std::promise<void> open_;
  hc::completion_future kernel_;
};

void increment(const hc::accelerator_view& queue, const view& cells) {
  hc::parallel_for_each(queue, one, [=](hc::index<1> i) { cells[i] += 1; });
}

void chain_of_joins(const hc::accelerator_view& queue, int n) {
  const gate busy(queue);
  hc::completion_future all = busy.kernel();
  for (int i = 0; i < n; ++i) all = hc::when_all(all, all.then(queue, one, nothing));
}

void fan_behind_a_join(const hc::accelerator_view& queue, int n) {
  const gate busy(queue);
  std::vector<hc::completion_future> launches(n);
  for (hc::completion_future& each : launches) each = hc::parallel_for_each(queue, one, nothing);
  const hc::completion_future all = hc::when_all(launches);
  for (int i = 0; i < n; ++i) all.then(queue, one, nothing);
}

void readers_behind_sections(const hc::accelerator_view& queue, int n) {
  const view cells(n * 16);
  const gate busy(queue);
  for (int i = 0; i < n; ++i) increment(queue, cells.section(i * 16, 16));
  const hc::array_view<const int> input = cells;
  for (int i = 0; i < n; ++i)
    hc::parallel_for_each(queue, one, [=](hc::index<1> at) { benchmark::DoNotOptimize(input[at] + 1); });
}

void frees_behind_work(const hc::accelerator_view& queue, int n) {
  const hc::accelerator owner = queue.get_accelerator();
  const auto bytes_in_use = [&] { return hc::memory_pool(owner).statistics().bytes_in_use; };
  const std::size_t before = bytes_in_use();
  {
    const gate busy(queue);
    for (int i = 0; i < n; ++i) {
      int* const memory = hc::allocate<int>(64, hc::memory::shared, owner);
      queue.fill_async(memory, 1, 64);
      hc::deallocate(memory);
    }
  }
  queue.wait();
  while (bytes_in_use() > before) std::this_thread::sleep_for(std::chrono::milliseconds(1));
}

queues queues_beside(const hc::accelerator_view& queue, int n) {
  queues all(n);
  for (hc::accelerator_view& each : all) each = queue.get_accelerator().create_view();
  return all;
}

void frees_among_queues(const hc::accelerator_view& queue, int n) {
  for (const hc::accelerator_view& each : queues_beside(queue, n)) {
    int* const memory = hc::allocate<int>(64, hc::memory::shared, queue.get_accelerator());
    each.fill_async(memory, 1, 64).get();
    hc::deallocate(memory);
  }
}

/// Leaves room on the device for half of `n` blocks of 1 KiB.
hc::unique_ptr<char> fill_device(const hc::accelerator_view& queue, int n) {
  return hc::unique_ptr<char>(
      hc::allocate<char>(device_bytes - n * 512, hc::memory::device, queue.get_accelerator()));
}

void evicted_views(const hc::accelerator_view& queue, int n) {
  const auto ballast = fill_device(queue, n);
  std::vector<view> all;
  for (int i = 0; i < n; ++i) increment(queue, all.emplace_back(256));
  queue.wait();
}

/// The view is larger than half the device, so it is cached by section.
void evicted_sections(const hc::accelerator_view& queue, int n) {
  const auto ballast = fill_device(queue, n);
  const view cells(device_bytes / sizeof(int));
  for (int i = 0; i < n; ++i) increment(queue, cells.section(i * 256, 256));
  queue.wait();
}

/// They are all alive on a busy queue, and end in a random order.
void small_deep_copies(const hc::accelerator_view& queue, int n) {
  const hc::data_environment env(queue);
  std::vector<node> nodes(std::size_t{2} * n);
  std::vector<decltype(env.deep_copy(nodes[0]))> copies;
  const gate busy(queue);
  for (std::size_t at = 0; at < nodes.size(); at += 2) {
    nodes[at] = {&nodes[at + 1], 1};
    copies.push_back(env.deep_copy(nodes[at]));
  }
  std::ranges::shuffle(copies, std::mt19937(1));
}

/// Each node leads to all that follow it.
void deep_copy_of_overlapping_arrays(const hc::accelerator_view& queue, int n) {
  std::vector<node> nodes(n);
  for (int i = 0; i < n; ++i) nodes[i] = {nodes.data() + i + 1, n - i - 1};
  hc::data_environment(queue).deep_copy(nodes[0]).close();
}

/// Each queue enters the data, updates it and leaves, while the first upload has yet to run.
void present_data_among_queues(const hc::accelerator_view& queue, int n) {
  const hc::data_environment env(queue);
  int number = 0;
  {
    const gate busy(queue);
    env.copyin(&number, 1);
    for (const hc::accelerator_view& each : queues_beside(queue, n)) {
      const hc::data_environment other(each);
      other.copyin(&number, 1);
      other.update_device(&number, 1);
      other.remove(&number, 1);
    }
  }
  env.copyout(&number, 1);
}

/// The argument is the larger size.
void growth(benchmark::State& state, void (*pattern)(const hc::accelerator_view&, int),
            const char* accelerator) {
  const auto at_size = [&](std::int64_t n) {
    return [=] {
      const hc::accelerator_view queue = hc::accelerator(accelerator).create_view();
      const std::clock_t start = std::clock();
      pattern(queue, static_cast<int>(n));
      queue.wait();
      return std::chrono::duration<double>(static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    };
  };
  bench::compare(state, {.calls = 2, .limit = 12}, at_size(state.range(0)), at_size(state.range(0) / 10));
}

#define GROWTH(pattern, accelerator, size) \
  BENCHMARK_CAPTURE(growth, pattern, pattern, accelerator)->Arg(size)->Apply(bench::in_few_rounds)

GROWTH(chain_of_joins, "cpu", 20'000);
GROWTH(fan_behind_a_join, "cpu", 20'000);
GROWTH(readers_behind_sections, "cpu", 20'000);
GROWTH(frees_behind_work, "cpu", 20'000);
GROWTH(frees_among_queues, "cpu", 10'000);
GROWTH(evicted_views, "checked", 20'000);
GROWTH(evicted_sections, "checked", 20'000);
GROWTH(small_deep_copies, "checked", 20'000);
GROWTH(deep_copy_of_overlapping_arrays, "checked", 20'000);
GROWTH(present_data_among_queues, "checked", 2'000);

}  // namespace

int main(int argc, char** argv) {
  setenv("HC_CHECK_DELAY", "0", 1);
  setenv("HC_CHECK_MEMORY", std::to_string(device_bytes).c_str(), 1);
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
