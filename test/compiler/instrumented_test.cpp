// What `checked` finds in kernels that the plugin has instrumented. A warning outside `in_new_process` fails
// the whole program's test.
#include "compiler/not_instrumented.hpp"
#include "support/test.hpp"

#include <hc/constant.hpp>

#include <cstring>
#include <memory>

namespace test {
namespace {

using item = hc::tiled_index<1>;
using group_atomic = hc::atomic_ref<int, hc::scope::group>;

std::string site(int line) { return "instrumented_test.cpp:" + std::to_string(line); }

template <class Kernel>
void run(int items, Kernel kernel) {
  hc::parallel_for_each(hc::extent<1>(items), kernel, "plain").get();
}

/// Runs two groups.
template <class Kernel>
void run_tiled(int items, Kernel kernel, std::size_t dynamic_bytes = 0) {
  hc::parallel_for_each(hc::extent<1>(2 * items).tile_with_dynamic(items, dynamic_bytes), kernel, "tiled")
      .get();
}

std::size_t warnings_in(std::string_view text) {
  std::size_t count = 0;
  for (std::size_t at = 0; (at = text.find("hc: warning", at)) != std::string_view::npos; ++at) ++count;
  return count;
}

__attribute__((noinline)) int element_of(const int* data, int position) { return data[position]; }

int host_global = 3;
HC_CONSTANT int weights[] = {1, 2, 3, 4};

TEST(host_memory, is_reported_once_for_each_kernel_which_still_runs) {
  constexpr int line = __LINE__;
  const std::string printed = in_new_process({}, [] {
    int sum = 0;
    for (int round = 0; round < 3; ++round) run(4, [&](hc::index<1>) { sum += 1; });
    EXPECT_EQ(sum, 12);
    const std::vector<int> table(8, 5);
    const buffer<int> out(8);
    run(8, [table, to = out.get()](hc::index<1> i) { to[i[0]] = table[i[0]]; });
    EXPECT_EQ(out.count_of(5), 8U);
    ++host_global;
    run(1, [to = out.get()](hc::index<1>) { *to = host_global; });
    EXPECT_EQ(out[0], 4);
  });
  EXPECT_EQ(warnings_in(printed), 3U);
  EXPECT_TRUE(
      mentions(printed, {"launch of plain on checked, item (",
                         site(line + 3) + ": it reads 4 bytes of a variable on the main thread's stack",
                         site(line + 7) + ": it reads 4 bytes of the host's heap",
                         site(line + 10) + ": it reads 4 bytes of a global variable"}));
}

TEST(host_memory, is_found_behind_this_a_structure_and_a_call) {
  struct solver {
    int factor = 2;
    void step(int* out) const {
      run(1, [this, out](hc::index<1>) { *out = factor; });
    }
  };
  const std::string printed = in_new_process({}, [] {
    const buffer<int> out;
    std::make_unique<solver>()->step(out.get());
    const std::vector<int> on_host(4, 7);
    const buffer<const int*> link;
    link[0] = on_host.data();
    run(1, [from = link.get(), to = out.get()](hc::index<1>) { *to += element_of(*from, 2); });
    EXPECT_EQ(out[0], 9);
  });
  EXPECT_EQ(warnings_in(printed), 2U);
}

TEST(global_memory, an_overrun_fails_the_launch_and_writes_nothing) {
  const buffer<int> data(8);
  int* const start = data.get();
  constexpr int line = __LINE__;
  const auto shifted = [=](hc::index<1> i) { start[i[0] + 1] = 1; };
  EXPECT_ERROR(hc::runtime_exception, run(8, shifted), "launch of plain on checked, item (7)",
               "out of bounds at " + site(line + 1),
               "it writes 4 bytes at offset 32 of an allocation of 32 bytes of pinned memory");
  EXPECT_ERROR(hc::runtime_exception, run(1, [=](hc::index<1> i) { *start = element_of(start, i[0] - 1); }),
               "reads 4 bytes at offset -4");
  EXPECT_ERROR(hc::runtime_exception, run(1, [=](hc::index<1> i) { std::memset(start, 1, 33 + i[0]); }),
               "writes 33 bytes at offset 0");
  EXPECT_EQ(data[0], 0);
  EXPECT_ERROR(hc::runtime_exception,
               run(1, [=](hc::index<1> i) { hc::atomic_fetch_add(start + 8 + i[0], 1); }),
               "updates 4 bytes at offset 32");
}

TEST(global_memory, an_overrun_is_found_in_another_allocation_and_through_the_data_of_a_view) {
  const auto first = hc::allocate_unique<int>(8, hc::memory::device);
  const auto second = hc::allocate_unique<int>(8, hc::memory::device);
  const auto distance =
      (reinterpret_cast<std::intptr_t>(second.get()) - reinterpret_cast<std::intptr_t>(first.get())) / 4;
  EXPECT_ERROR(hc::runtime_exception, run(1, [distance, p = first.get()](hc::index<1>) { p[distance] = 1; }),
               "of an allocation of 32 bytes of device memory");
  const hc::array_view<int> view(64);
  EXPECT_ERROR(hc::runtime_exception, run(65, [=](hc::index<1> i) { view.data()[i[0]] = 1; }), "item (64)",
               "offset 256");
  view.discard_data();
}

TEST(global_memory, an_address_that_a_gpu_would_fault_on_fails_the_launch) {
  const auto write_through = [](int* target) { run(1, [=](hc::index<1>) { *target = 1; }); };
  EXPECT_ERROR(hc::runtime_exception, write_through(nullptr), "null pointer");
  const auto foreign = hc::allocate_unique<int>(1, hc::memory::device, hc::accelerator("checked:1"));
  EXPECT_ERROR(hc::runtime_exception, write_through(foreign.get()), "device memory of checked:1");
  int* const freed = hc::allocate<int>(1, hc::memory::device);
  hc::deallocate(freed);
  EXPECT_ERROR(hc::runtime_exception, write_through(freed), "was freed");
}

TEST(global_memory, all_that_a_gpu_reaches_is_silent) {
  const buffer<int> out(4);
  int* const to = out.get();
  const auto of_cpu = hc::allocate_unique<int>(4, hc::memory::shared, hc::accelerator("cpu"));
  std::vector<int> own(4);
  const hc::pinned_range pinned(own.data(), sizeof(int) * own.size());
  const int captured[] = {10, 20, 30, 40};
  run(4, [=, shared = of_cpu.get(), mine = own.data()](hc::index<1> i) {
    const int local[] = {i[0], 1};
    const auto on_heap = std::make_unique<int[]>(2);
    on_heap[1] = element_of(weights, i[0]) + element_of(captured, i[0]) + element_of(local, 1);
    shared[i[0]] = mine[i[0]] = element_of(on_heap.get(), 1);
    to[i[0]] = element_of(shared + 4, i[0] - 4) + "abcd"[i[0]] - 'a';
  });
  EXPECT_EQ(out.values(), (std::vector{12, 24, 36, 48}));
}

TEST(global_memory, stays_usable_while_its_free_is_deferred) {
  const hc::accelerator_view queue = new_queue();
  int* const scratch = hc::allocate<int>(1, hc::memory::device);
  hc::promise<void> go;
  queue.create_blocking_marker(go.get_future());
  const hc::completion_future done = hc::parallel_for_each(queue, 1, [=](int) { *scratch = 1; });
  hc::deallocate(scratch);
  go.set_value();
  EXPECT_NO_THROW(done.get());
}

TEST(group_memory, an_overrun_names_the_variable) {
  const auto past_end = [](item t) noexcept {
    tile_static int first[32];
    tile_static int second[32];
    second[t.local[0]] = 0;
    t.barrier.wait();
    first[t.local[0] + 1] = 0;
    t.barrier.wait();
  };
  EXPECT_ERROR(hc::runtime_exception, run_tiled(32, past_end), "out of bounds",
               "writes 4 bytes at offset 128 of the tile_static variable 'first', which has 128 bytes");
  const buffer<int> out;
  const auto before_start = [to = out.get()](item t) {
    t.group_memory<int>()[t.local[0]] = 0;
    t.barrier.wait();
    *to = t.group_memory<int>()[t.local[0] - 1];
  };
  EXPECT_ERROR(hc::runtime_exception, run_tiled(4, before_start, 16),
               "overrun of dynamic group memory: it read byte -4, and the launch reserved 16 bytes");
}

TEST(group_memory, a_read_of_what_no_item_of_the_group_wrote_fails) {
  const buffer<int> out(8);
  constexpr int line = __LINE__;
  const auto sets_in_one_group = [to = out.get()](item t) {
    tile_static int cells[4];
    if (t.global[0] != 6) cells[t.local[0]] = 1;
    t.barrier.wait();
    to[t.global[0]] = cells[3 - t.local[0]];
  };
  EXPECT_ERROR(hc::runtime_exception, run_tiled(4, sets_in_one_group), "group (1), item (5)",
               "uninitialised group memory at " + site(line + 5),
               "offset 8 of the tile_static variable 'cells'");
  const auto counts_from_garbage = [](item t) { group_atomic(*t.group_memory<int>()).fetch_add(1); };
  EXPECT_ERROR(hc::runtime_exception, run_tiled(4, counts_from_garbage, 4), "uninitialised",
               "dynamic group memory");
}

TEST(group_memory, a_missing_barrier_is_a_race_in_every_order_of_the_items) {
  const buffer<int> out(16);
  int* const to = out.get();
  // Each launch has another order.
  for (int round = 0; round < 8; ++round) {
    constexpr int line = __LINE__;
    const auto reads_too_early = [=](item t) {
      tile_static int cells[2];
      if (t.local[0] == 0) cells[1] = 1;
      if (t.local[0] == 1) to[t.global[0]] = cells[t.local[0]];
    };
    EXPECT_ERROR(hc::runtime_exception, run_tiled(2, reads_too_early), "race in group memory", site(line + 3),
                 site(line + 4));
    const auto overwrites_too_early = [=](item t) {
      tile_static int cells[8];
      for (int step = 0; step < 2; ++step) {
        cells[t.local[0]] = step;
        t.barrier.wait();
        to[t.global[0]] += cells[7 - t.local[0]];
      }
    };
    EXPECT_ERROR(hc::runtime_exception, run_tiled(8, overwrites_too_early), "race in group memory");
    const auto reads_beside_atomics = [=](item t) {
      tile_static int bins[8];
      bins[t.local[0]] = 0;
      t.barrier.wait();
      group_atomic(bins[t.local[0] / 4]).fetch_add(1, std::memory_order_relaxed);
      to[t.global[0]] = bins[t.local[0]];
    };
    EXPECT_ERROR(hc::runtime_exception, run_tiled(8, reads_beside_atomics), "race in group memory");
  }
}

/// Sums 32 ones, and calls `between` after each step.
template <class Cell, class Between>
int fold_in_wavefront(Between between) {
  const buffer<int> out(2);
  run_tiled(32, [between, to = out.get()](item t) {
    tile_static Cell cells[32];
    const int me = t.local[0];
    cells[me] = 1;
    t.barrier.wait();
    for (int gap = 16; gap > 0; gap /= 2) {
      if (me < gap) cells[me] = cells[me] + cells[me + gap];
      between(t);
    }
    if (me == 0) to[t.tile[0]] = cells[0];
  });
  return out[1];
}

TEST(group_memory, only_a_barrier_orders_the_lanes_of_a_wavefront) {
  EXPECT_ERROR(hc::runtime_exception, fold_in_wavefront<volatile int>([](item) {}), "race", "lockstep");
  EXPECT_ERROR(hc::runtime_exception, fold_in_wavefront<int>([](item t) { hc::wavefront(t).any(true); }),
               "race");
  EXPECT_EQ(fold_in_wavefront<int>([](item t) { hc::wavefront(t).barrier(); }), 32);

  const buffer<int> out(256);
  const auto across_wavefronts = [to = out.get()](item t) {
    tile_static int cells[128];
    cells[t.local[0]] = 1;
    hc::wavefront(t).barrier();
    to[t.global[0]] = cells[127 - t.local[0]];
  };
  EXPECT_ERROR(hc::runtime_exception, run_tiled(128, across_wavefronts), "race in group memory");
}

TEST(group_memory, atomics_locks_and_stores_of_one_value_are_no_races) {
  const buffer<int> out(2);
  run_tiled(64, [to = out.get()](item t) {
    tile_static int count;
    tile_static int lock;
    tile_static int guarded;
    tile_static int same;
    same = 5;
    const int five = same + hc::wavefront(t).shuffle(0, 0) * same;
    if (t.local[0] == 0) count = lock = guarded = 0;
    t.barrier.wait();
    group_atomic(count).fetch_add(1, std::memory_order_relaxed);
    hc::atomic_fetch_add(&count, 1);
    while (group_atomic(lock).exchange(1, std::memory_order_acquire) != 0) {
    }
    guarded += five;
    group_atomic(lock).store(0, std::memory_order_release);
    t.barrier.wait();
    if (t.local[0] == 0) to[t.tile[0]] = count + guarded;
  });
  EXPECT_EQ(out.count_of(128 + 320), 2U);
}

TEST(group_memory, padding_guarded_reads_and_writes_by_a_library_are_silent) {
  struct padded {
    char tag;
    int value;
  };
  const buffer<padded> out(8);
  run_tiled(4, [to = out.get()](item t) {
    tile_static padded records[4];
    tile_static int only_for_first;
    records[t.local[0]].tag = 'a';
    records[t.local[0]].value = 1;
    if (t.tile[0] == 0 && t.local[0] == 0) only_for_first = 1;
    t.barrier.wait();
    to[t.global[0]] = records[3 - t.local[0]];
    to[t.global[0]].value += t.tile[0] == 0 ? only_for_first : 2;
  });
  EXPECT_EQ(out[0].value + out[7].value, 5);

  const buffer<int> copied(8);
  run_tiled(4, [to = copied.get()](item t) {
    tile_static int cells[4];
    store_elsewhere(&cells[t.local[0]], 9);
    t.barrier.wait();
    to[t.global[0]] = cells[3 - t.local[0]];
  });
  EXPECT_EQ(copied.count_of(9), 8U);
}

TEST(group_memory, the_phase_form_is_checked_too) {
  const buffer<int> out(8);
  const auto in_one_phase = [to = out.get()](hc::group<8> g) {
    tile_static int cells[8];
    g.for_each_item([&](hc::item<1> it) {
      cells[it.local[0]] = 1;
      to[it.global[0]] = cells[7 - it.local[0]];
    });
  };
  EXPECT_ERROR(hc::runtime_exception,
               hc::parallel_for_each_group(hc::extent<1>(8).tile<8>(), in_one_phase).get(),
               "race in group memory");
}

}  // namespace
}  // namespace test
