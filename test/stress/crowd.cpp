// Many threads build random graphs of launches, host work and recorded graphs, in which each piece signs its
// own slot of a ledger.
#include "base/text.hpp"
#include "stress.hpp"

#include <hc/hc.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <mutex>
#include <random>
#include <thread>

namespace stress {
namespace {

using hc::detail::text;

constexpr int thread_count = 16;
constexpr int graph_size = 64;
constexpr int view_size = 16;
constexpr int phases = 10;

/// What the bounded caches of blocks, events and threads may still take after the first phases.
constexpr std::size_t most_growth = std::size_t{6} << 20;

/// The slot holds 1 only if this ran once, and after its input. Nothing is atomic, so that ThreadSanitizer
/// checks the order too.
HC_FN void sign(int* slot, const int* input, int expected = 1) { *slot += *input == expected ? 1 : 100; }

HC_GRID_LAUNCH(sign_slot, const hc::grid_launch_parm& lp, int* slot, const int* input, int expected) {
  if (lp.gridIdx[0] == 0) sign(slot, input, expected);
}

/// Mostly `cpu`, which is the fastest and has the most lock-free code.
hc::accelerator accelerator_for(std::uint64_t draw) {
  constexpr const char* others[] = {"checked", "checked:1", "hip:0", "hip:1"};
  return hc::accelerator(draw % 12 < 4 ? others[draw % 12] : "cpu");
}

/// Elements that kernels on any accelerator count up.
struct tally {
  std::vector<int> elements = std::vector<int>(view_size);
  std::optional<hc::array_view<int, 1>> view{std::in_place, view_size, elements.data()};
  std::atomic<int> launches = 0;

  void check() const {
    for (int at = 0; at < view_size; ++at) require((*view)[at] == launches, "a view has lost an update");
  }

  void drop_and_check() {
    view.reset();
    require(std::ranges::count(elements, launches.load()) == view_size, "a write-back has lost an update");
  }
};

struct commons {
  std::vector<hc::accelerator_view> queues;
  tally shared;
  std::mutex mutex;
  hc::completion_future latest;  ///< Of any thread.
  std::atomic<std::uint64_t> commands = 0;
  std::atomic<std::uint64_t> continuations = 0;
};

class member {
 public:
  member(commons& all, std::uint64_t seed) : all_(all), random_(seed) {
    for (hc::accelerator_view& each : queues_) each = new_queue();
  }

  void run_until(std::uint64_t commands) {
    while (all_.commands.load(std::memory_order_relaxed) < commands) {
      run_graph();
      note_progress();
    }
    own_->drop_and_check();
  }

 private:
  int below(int limit) { return static_cast<int>(random_() % static_cast<unsigned>(limit)); }
  void count(std::uint64_t commands) { all_.commands.fetch_add(commands, std::memory_order_relaxed); }

  hc::accelerator_view new_queue() {
    const hc::accelerator owner = accelerator_for(random_());
    return owner.create_view(
        {.priority = static_cast<hc::queue_priority>(below(3)), .timestamps = below(2) == 0});
  }

  /// It tends to stay with one queue, as programs do.
  const hc::accelerator_view& pick_queue() {
    if (below(4) == 0) current_ = below(8);
    return current_ < 3 ? queues_[current_] : current_ < 7 ? queues_[0] : all_.queues[below(12)];
  }

  void run_graph() {
    std::fill_n(ledger_.get(), graph_size, 0);
    ledger_[0] = 1;
    std::vector<hc::completion_future> graph(1);
    for (int slot = 1; slot < graph_size; ++slot) {
      const int input = below(4) != 0 ? slot - 1 : below(slot);
      graph.push_back(add(widen(graph, input), &ledger_[slot], &ledger_[input]));
      if (below(32) == 0) graph[below(slot)].wait();
      if (below(256) == 0) queues_[below(3)] = new_queue();
      if (below(256) == 0) pick_queue().wait();
    }
    await(graph);
    for (int slot = 0; slot < graph_size; ++slot) {
      if (ledger_[slot] != 1)
        fail(text("work was lost, ran twice or ran early: slot ", slot, " holds ", ledger_[slot]));
    }
    if (below(4) == 0) own_->check();
    if (below(8) == 0) std::exchange(own_, std::make_unique<tally>())->drop_and_check();
  }

  void await(const std::vector<hc::completion_future>& graph) {
    const hc::completion_future all = hc::when_all(graph);
    const int manner = below(3);
    if (manner == 0) all.wait_for(std::chrono::hours(1));
    if (manner == 1) std::ranges::for_each(graph, &hc::completion_future::get);
    all.get();
  }

  /// A future that ends no earlier than the input.
  hc::completion_future widen(const std::vector<hc::completion_future>& graph, int input) {
    const hc::completion_future& first = graph[input];
    const hc::completion_future& other = graph[below(static_cast<int>(graph.size()))];
    switch (below(32)) {
      case 0:
      case 1: return hc::when_all(other, first);
      case 2: return hc::when_any(first, hc::when_all(first, other));
      case 3: count(1); return pick_queue().create_blocking_marker(first);
      case 4: {
        const std::lock_guard guard(all_.mutex);
        return hc::when_all(first, std::exchange(all_.latest, first));
      }
      default: return first;
    }
  }

  hc::completion_future add(const hc::completion_future& after, int* slot, const int* input) {
    const hc::grid_launch_parm lp = {.gridDim = {below(8) == 0 ? 40 : 1, 1, 1}, .view = pick_queue()};
    const int kind = below(64);
    if (kind < 8) all_.continuations.fetch_add(1, std::memory_order_relaxed);
    if (kind < 5) return after.then([=] { sign(slot, input); });
    count(1);
    // The default queues have no blocking markers, behind which a continuation could wait for itself.
    if (kind < 8) {
      const hc::grid_launch_parm unblocked = {.view = lp.view.get_accelerator().get_default_view()};
      if (kind < 7) return after.then([=] { return sign_slot(unblocked, slot, input, 1); });
      return after.then([=] { sign_slot(unblocked, slot, input, 1).get(); });
    }
    if (kind < 13) return count_up(kind < 12 ? *own_ : all_.shared, after, lp.view, slot, input);
    if (kind < 15) return count_up_in_strides(kind < 14 ? *own_ : all_.shared, after, lp.view, slot, input);
    if (kind < 17) return count_up_in_task(kind < 16 ? *own_ : all_.shared, after, lp.view, slot, input);
    if (kind < 18) return count_up_in_graph(below(4) != 0 ? *own_ : all_.shared, after, lp.view, slot, input);
    if (kind < 19) return through_allocation(after, lp, slot);
    return after.then(sign_slot, lp, slot, input, 1);
  }

  static hc::completion_future count_up(tally& counts, const hc::completion_future& after,
                                        const hc::accelerator_view& queue, int* slot, const int* input) {
    counts.launches.fetch_add(1, std::memory_order_relaxed);
    const hc::array_view<int, 1> view = *counts.view;
    return after.then(queue, view.extent, [=] HC_FN(hc::index<1> at) {
      ++view[at];
      if (at[0] == 0) sign(slot, input);
    });
  }

  /// Two launches, which may be on different accelerators, share out the columns of a square.
  hc::completion_future count_up_in_strides(tally& counts, const hc::completion_future& after,
                                            const hc::accelerator_view& queue, int* slot, const int* input) {
    counts.launches.fetch_add(1, std::memory_order_relaxed);
    count(1);
    const int side = 2 << below(3);
    const int rows = view_size / side;
    const int split = 1 + below(side - 1);
    const hc::array_view<int, 2> square = counts.view->view_as(hc::extent<2>(rows, side));
    const hc::array_view<int, 2> left = square.section(0, 0, rows, split);
    const hc::array_view<int, 2> right = square.section(0, split, rows, side - split);
    const hc::completion_future other =
        after.then(pick_queue(), right.extent, [=] HC_FN(hc::index<2> at) { ++right[at]; });
    return hc::when_all(after.then(queue, left.extent,
                                   [=] HC_FN(int row, int column) {
                                     ++left(row, column);
                                     if (row + column == 0) sign(slot, input);
                                   }),
                        other);
  }

  hc::completion_future count_up_in_task(tally& counts, const hc::completion_future& after,
                                         const hc::accelerator_view& queue, int* slot, const int* input) {
    counts.launches.fetch_add(1, std::memory_order_relaxed);
    count(1);
    queue.create_blocking_marker(after);
    return queue.host_task([=, view = *counts.view] {
      for (int at = 0; at < view_size; ++at) ++view[at];
      sign(slot, input);
    });
  }

  /// The graph dies while its launch is pending.
  hc::completion_future count_up_in_graph(tally& counts, const hc::completion_future& after,
                                          const hc::accelerator_view& queue, int* slot, const int* input) {
    const int rounds = 1 + below(3);
    counts.launches.fetch_add(rounds, std::memory_order_relaxed);
    count(1);
    const hc::array_view<int, 1> front = counts.view->section(0, view_size / 2);
    const hc::array_view<int, 1> back = counts.view->section(view_size / 2, view_size / 2);
    const bool has_task = below(2) == 0;
    const hc::graph halves = hc::record(queue, [&] {
      hc::parallel_for_each(queue, front.extent, [=] HC_FN(int at) { ++front[at]; });
      if (has_task) {
        queue.host_task([=] {
          for (int at = 0; at < back.extent[0]; ++at) ++back[at];
        });
      } else {
        hc::parallel_for_each(queue, back.extent, [=] HC_FN(int at) { ++back[at]; });
      }
    });
    return halves.launch({.after = after, .times = rounds}).then(sign_slot, {.view = queue}, slot, input, 1);
  }

  /// The memory is freed while its commands are pending.
  hc::completion_future through_allocation(const hc::completion_future& after, const hc::grid_launch_parm& lp,
                                           int* slot) {
    const auto memory =
        hc::allocate_unique<int>(1 + below(500), hc::memory::device, lp.view.get_accelerator());
    const int token = below(INT32_MAX);
    count(1);
    return after.then_fill(lp.view, memory.get(), token, 1).then(sign_slot, lp, slot, memory.get(), token);
  }

  commons& all_;
  std::mt19937_64 random_;
  std::array<hc::accelerator_view, 3> queues_;
  int current_ = 0;
  std::unique_ptr<tally> own_ = std::make_unique<tally>();
  const hc::unique_ptr<int> ledger_ =
      hc::allocate_unique<int>(graph_size, hc::memory::pinned, hc::accelerator("hip:0"));
};

void run_phase(commons& all, std::mt19937_64& seeds, std::uint64_t commands) {
  std::array<std::thread, thread_count> threads;
  for (std::thread& each : threads) {
    each = std::thread([&all, commands, seed = seeds()] {
      try {
        member(all, seed).run_until(commands);
      } catch (const std::exception& error) {
        fail(error.what());
      }
    });
  }
  for (std::thread& each : threads) each.join();
}

}  // namespace

void run_crowd(std::uint64_t seed, std::uint64_t commands) {
  start_watchdog();
  const auto start = std::chrono::steady_clock::now();
  std::mt19937_64 seeds(seed);
  commons all;
  for (std::uint64_t each = 0; each < 12; ++each) all.queues.push_back(accelerator_for(each).create_view());

  std::string heap;
  std::string resident;
  std::size_t early_heap = 0;
  for (int phase = 1; phase <= phases; ++phase) {
    run_phase(all, seeds, commands * phase / phases);
    all.shared.check();
    heap += text(" ", heap_bytes() >> 10);
    resident += text(" ", resident_bytes() >> 20);
    if (phase <= 3) early_heap = std::max(early_heap, heap_bytes());
  }
  all.shared.drop_and_check();
  await_empty_pools();

  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  std::printf("%s\n", text(all.commands.load(), " commands and ", all.continuations.load(),
                           " host continuations in ", static_cast<int>(time.count()),
                           " s\n  heap by phase, KB:", heap, "\n  resident by phase, MB:", resident)
                          .c_str());
  std::fflush(stdout);
  require(heap_bytes() <= early_heap + most_growth, "memory has not stayed level");
}

}  // namespace stress
