// Kernels that only a CPU can run, or that the random ones leave out, compiled with the plugin.
#include "support/test.hpp"

#include <hc/group_algorithm.hpp>
#include <hc/query.hpp>
#include <hc/scatter_view.hpp>

#include <array>
#include <atomic>
#include <climits>
#include <functional>
#include <memory>
#include <mutex>
#include <numeric>
#include <stdexcept>

namespace {

/// Runs it on `cpu`, and expects it to need no fibers there.
template <class Tiles, class Kernel>
void run_as_loops(const Tiles& tiles, const Kernel& kernel) {
  EXPECT_EQ(hc::query(kernel, tiles, hc::accelerator("cpu")).uses_fibers, false);
  hc::parallel_for_each(test::queue_on("cpu"), tiles, kernel).get();
}

template <class Expected>
void expect_each(const std::vector<int>& values, const Expected& expected) {
  for (int i = 0; i < std::ssize(values); ++i) ASSERT_EQ(values[i], expected(i)) << "at " << i;
}

TEST(loops, give_large_private_arrays_memory_beyond_the_stack) {
  std::vector<int> sums(2048);
  run_as_loops(hc::extent<1>(2048).tile(1024), [out = sums.data()](hc::tiled_index<1> t) {
    int large[3000];
    for (int i = 0; i < 3000; ++i) large[i] = t.global[0] + i;
    t.barrier.wait();
    out[t.global[0]] = large[t.global[0]];
  });
  expect_each(sums, [](int i) { return 2 * i; });
}

TEST(loops, keep_tile_static_memory_that_is_too_large_for_the_stack) {
  std::vector<int> seen(128);
  run_as_loops(hc::extent<1>(128).tile<64>(), [out = seen.data()](hc::tiled_index<1> t) {
    tile_static int cells[64][4096];
    cells[t.local[0]][t.tile[0]] = t.global[0];
    t.barrier.wait();
    out[t.global[0]] = cells[63 - t.local[0]][t.tile[0]];
  });
  expect_each(seen, [](int i) { return i ^ 63; });
}

TEST(loops, follow_a_static_tile_whose_size_the_program_has_changed) {
  std::vector<int> seen(64);
  auto tiles = hc::extent<1>(64).tile<32>();
  tiles.tile_dim[0] = 8;
  hc::parallel_for_each(test::queue_on("cpu"), tiles, [out = seen.data()](hc::tiled_index<1> t) {
    tile_static int cells[32];
    cells[t.local[0]] = t.global[0];
    t.barrier.wait();
    out[t.global[0]] = cells[t.tile_dim[0] - 1 - t.local[0]];
  }).get();
  expect_each(seen, [](int i) { return i ^ 7; });
}

TEST(loops, open_different_barriers_together_as_fibers_do) {
  std::vector<int> seen(64);
  run_as_loops(hc::extent<1>(64).tile(64), [out = seen.data()](hc::tiled_index<1> t) {
    tile_static int cells[64];
    const int me = t.local[0];
    if (me % 2 == 0) {
      cells[me] = me;
      t.barrier.wait();
      out[me] = cells[me + 1];
      t.barrier.wait();
      cells[me] = 0;
    } else {
      cells[me] = -me;
      t.barrier.wait();
      out[me] = -cells[me - 1];
      t.barrier.wait();
    }
  });
  expect_each(seen, [](int i) { return -(i ^ 1); });
}

/// The optimiser may read `cell` for all items, and only the first may use what it read.
int take_if(bool takes, int& cell) {
  const int taken = takes ? cell : 0;
  if (takes) cell = taken + 1;
  return taken;
}

TEST(loops, do_not_share_a_load_that_the_source_makes_for_one_item) {
  std::vector<int> seen(256);
  int counter = 5;
  run_as_loops(hc::extent<1>(256).tile<256>(), [out = seen.data(), cell = &counter](hc::tiled_index<1> t) {
    const int taken = take_if(t.local[0] == 0, *cell);
    t.barrier.wait();
    out[t.global[0]] = taken;
  });
  expect_each(seen, [](int i) { return i == 0 ? 5 : 0; });
}

TEST(loops, let_items_take_a_lock) {
  std::mutex mutex;
  std::atomic<bool> is_taken = false;
  int under_mutex = 0;
  int under_flag = 0;
  const auto tiles = hc::extent<1>(512).tile<128>();
  run_as_loops(tiles, [&](hc::tiled_index<1> t) {
    t.barrier.wait();
    const std::lock_guard guard(mutex);
    ++under_mutex;
  });
  run_as_loops(tiles, [&](hc::tiled_index<1> t) {
    t.barrier.wait();
    while (is_taken.exchange(true)) {
    }
    ++under_flag;
    is_taken = false;
  });
  EXPECT_EQ(under_mutex, 512);
  EXPECT_EQ(under_flag, 512);
}

TEST(loops, run_items_that_use_a_thread_local_variable_one_at_a_time) {
  std::vector<int> seen(256);
  run_as_loops(hc::extent<1>(256).tile<256>(), [out = seen.data()](hc::tiled_index<1> t) {
    static thread_local int count = 0;
    t.barrier.wait();
    out[t.global[0]] = count++;
  });
  expect_each(seen, [](int i) { return i; });
}

TEST(loops, count_with_wide_atomics_on_group_memory) {
  std::vector<int> counts(8);
  run_as_loops(hc::extent<1>(512).tile<256>(), [out = counts.data()](hc::tiled_index<1> t) {
    tile_static int bins[4];
    const int me = t.local[0];
    if (me < 4) bins[me] = 0;
    t.barrier.wait();
    hc::atomic_fetch_add(&bins[me % 4], me % 4 + 1);
    t.barrier.wait();
    if (me < 4) out[4 * t.tile[0] + me] = bins[me];
  });
  expect_each(counts, [](int i) { return 64 * (i % 4 + 1); });
}

HC_GRID_LAUNCH(add_in_strides, const hc::grid_launch_parm& lp, int* values, int count) {
  // NOLINTNEXTLINE(bugprone-narrowing-conversions): this is how such loops are written.
  for (int i = lp.gridIdx[0]; i < count; i += lp.gridDim[0]) values[i] += i;
}

TEST(loops, interchange_the_strided_loop_of_a_kernel_with_no_barrier) {
  const hc::accelerator_view queue = test::queue_on("cpu");
  for (const int items : {1, 15, 1000, 70'001}) {
    std::vector<int> values(200'003, 1);
    add_in_strides(test::grid_on(queue, items), values.data(), static_cast<int>(values.size())).get();
    expect_each(values, [](int i) { return i + 1; });

    std::vector<int> sums(std::size_t{2} * items);
    const int rows = static_cast<int>(values.size()) / items % 50;
    hc::parallel_for_each(queue, hc::extent<2>(2, items),
                          [=, in = values.data(), out = sums.data()](int y, int x) {
                            int sum = y;
                            for (int row = 0; row < rows; ++row) sum += in[row * items + x];
                            out[y * items + x] = sum;
                          })
        .get();
    expect_each(sums,
                [&](int i) { return i / items + rows * (i % items + 1) + items * (rows * (rows - 1) / 2); });
  }
}

/// The items that have one round more than the others are some, all or none of a group, which may be cut.
TEST(loops, run_each_round_of_a_strided_loop_once) {
  for (const int count : {0, 1, 255, 256, 257, 511, 512, 4000}) {
    std::vector<int> values(count);
    std::vector<int> ends(256);
    int* const data = values.data();
    run_as_loops(hc::extent<2>(8, 32).tile<8, 32>(), [=, out = ends.data()](hc::tiled_index<2> t) {
      const int me = t.local[0] * 32 + t.local[1];
      int i = me;
      for (; i < count; i += 256) data[i] += i;
      t.barrier.wait();
      for (int back = count - 1 - me; back >= 0; back -= 256) data[count - 1 - back] += 1;
      out[me] = i;
    });
    expect_each(values, [](int i) { return i + 1; });
    expect_each(ends, [&](int me) { return me + (count - me + 255) / 256 * 256; });

    run_as_loops(hc::extent<1>(200).tile(256), [=](hc::tiled_index<1> t) {
      t.barrier.wait();
      for (int i = t.local[0] - 5; i < count - 5; i += 200) data[i + 5] -= i;
    });
    expect_each(values, [](int /*i*/) { return 6; });
  }
}

/// The first loop's copy can never run, and the second puts the items out of step.
TEST(loops, give_up_the_interchange_of_a_kernel_with_a_dead_copy) {
  std::vector<int> values(1024);
  run_as_loops(hc::extent<1>(256).tile<256>(),
               [data = values.data(), count = 1024, rounds = 4](hc::tiled_index<1> t) {
                 const int me = t.local[0];
                 for (unsigned i = me - 5; i < static_cast<unsigned>(count); i += 256) data[i] += 100;
                 t.barrier.wait();
                 for (int k = 0; k < rounds; ++k) {
                   if (me / 64 != k) continue;
                   for (int i = me; i < count; i += 256) data[i] += k;
                 }
               });
  expect_each(values, [](int i) { return (i % 256 < 251 ? 100 : 0) + i % 256 / 64; });
}

TEST(loops, end_a_strided_loop_for_the_items_whose_counter_has_wrapped) {
  std::vector<int> values(2048, 1);
  std::vector<int> sums(256);
  run_as_loops(hc::extent<1>(256).tile<256>(), [in = values.data(), out = sums.data(), first = 0U - 1000,
                                                least = 1000U](hc::tiled_index<1> t) {
    int sum = 0;
    const int* row = in + t.local[0];
    for (unsigned i = first + t.local[0]; i > least; i += 256, row += 256) sum += *row;
    t.barrier.wait();
    out[t.local[0]] = sum;
  });
  expect_each(sums, [](int me) { return (1000 - me + 255) / 256; });
}

TEST(loops, give_each_item_what_it_read_under_a_lock_or_from_its_thread) {
  std::atomic<bool> is_taken = false;
  int count = 0;
  std::vector<int> seen(256);
  const auto tiles = hc::extent<1>(256).tile<256>();
  run_as_loops(tiles, [out = seen.data(), next = &count, lock = &is_taken](hc::tiled_index<1> t) {
    while (lock->exchange(true)) {
    }
    const int mine = (*next)++;
    *lock = false;
    t.barrier.wait();
    out[t.global[0]] = mine;
  });
  expect_each(seen, [](int i) { return i; });
  run_as_loops(tiles, [out = seen.data()](hc::tiled_index<1> t) {
    static thread_local int next = 0;
    const int mine = next--;
    t.barrier.wait();
    out[t.global[0]] = mine;
  });
  expect_each(seen, [](int i) { return -i; });
}

TEST(loops, resume_in_the_middle_of_a_loop_that_only_some_wavefronts_run) {
  std::vector<int> keys(64);
  std::iota(keys.begin(), keys.end(), 0);
  const auto run = [&](const char* accelerator) {
    const test::buffer<int> data(64 + 256, hc::accelerator(accelerator));
    std::ranges::copy(keys, data.get());
    std::fill_n(data.get() + 64, 256, 0);
    const auto kernel = [in = data.get(), out = data.get() + 64, n = std::ssize(keys)](hc::tiled_index<1> t) {
      const hc::wavefront wave(t);
      unsigned state = t.local[0];
      for (int k = wave.id(); k < n; k += 3) {
        if ((in[k] & 1) != 0 && wave.any(state % 256 == 3)) continue;
        state = state * 3 + in[t.local[0] % 64];
        out[t.local[0]] ^= static_cast<int>(state);
      }
    };
    hc::parallel_for_each(test::queue_on(accelerator), hc::extent<1>(256).tile<256>(), kernel).get();
    return std::vector<int>(data.get() + 64, data.get() + 64 + 256);
  };
  EXPECT_EQ(run("cpu"), run("checked"));
}

TEST(loops, lose_no_addition_to_a_scatter_view) {
  const hc::accelerator_view queue = test::queue_on("cpu");
  std::vector<int> bins(4);
  {
    const hc::array_view<int> target(4, bins);
    const hc::scatter_view sums(queue, target);
    run_as_loops(hc::extent<1>(4096).tile<256>(), [=](hc::tiled_index<1> t) {
      t.barrier.wait();
      sums.access()[t.global[0] % 4] += 1;
    });
    sums.contribute(queue).get();
  }
  expect_each(bins, [](int /*i*/) { return 1024; });
}

TEST(loops, copy_a_kernel_that_has_an_array_or_an_owner) {
  std::array<int, 100> table = {};
  std::iota(table.begin(), table.end(), 7);
  const auto owned = std::make_shared<int>(3);
  std::vector<int> seen(200);
  {
    const hc::array_view<int> out(200, seen);
    run_as_loops(out.extent.tile(50), [=](hc::tiled_index<1> t) {
      t.barrier.wait();
      out[t] = table[t.global[0] % 100];
    });
    hc::parallel_for_each(test::queue_on("cpu"), out.extent.tile(50), [=](hc::tiled_index<1> t) {
      t.barrier.wait();
      out[t] += *owned;
    }).get();
  }
  expect_each(seen, [](int i) { return 10 + i % 100; });
  EXPECT_EQ(owned.use_count(), 1);
}

TEST(loops, pass_on_an_exception) {
  for (const int thrower : {0, 21, 63}) {
    const auto kernel = [=](hc::tiled_index<1> t) {
      t.barrier.wait();
      if (t.global[0] == thrower) throw std::out_of_range("mine");
      t.barrier.wait();
    };
    EXPECT_ERROR(std::out_of_range, run_as_loops(hc::extent<1>(64).tile(32), kernel), "mine");
  }
}

TEST(loops, pass_on_what_every_item_throws) {
  try {
    hc::parallel_for_each(test::queue_on("cpu"), 256, [](int /*i*/) {
      throw 42;
    }).get();  // NOLINT(bugprone-std-exception-baseclass)
    ADD_FAILURE();
  } catch (const int thrown) {
    EXPECT_EQ(thrown, 42);
  }
}

TEST(loops, stop_no_item_within_a_scope_while_another_can_throw) {
  struct counted {
    int* alive;
    ~counted() { --*alive; }
  };
  std::vector<int> values(4096);
  std::vector<int> alive(256);
  values[1000] = -1;
  const auto kernel = [in = values.data(), n = std::ssize(values),
                       counts = alive.data()](hc::tiled_index<1> t) {
    t.barrier.wait();
    const counted scope = {&++counts[t.local[0]]};
    for (int i = t.local[0]; i < n; i += 256) {
      if (in[i] < 0) throw std::out_of_range("mine");
    }
  };
  EXPECT_ERROR(std::out_of_range, run_as_loops(hc::extent<1>(256).tile<256>(), kernel), "mine");
  expect_each(alive, [](int /*i*/) { return 0; });
}

TEST(loops, refuse_what_fibers_refuse) {
  const auto run = [&](int items, int tile, int source, int width) {
    run_as_loops(hc::extent<1>(items).tile(tile), [=](hc::tiled_index<1> t) {
      hc::wavefront(t).shuffle(1, 0, width);
      hc::group_broadcast(t, hc::group_reduce<8>(t, 1), source);
    });
  };
  run(16, 8, 7, 8);
  EXPECT_ERROR(hc::runtime_exception, run(32, 16, 0, 8), "group_reduce", "(8, 1, 1)", "(16, 1, 1)");
  EXPECT_ERROR(hc::runtime_exception, run(20, 8, 0, 8), "8 does not divide 20");
  EXPECT_ERROR(hc::runtime_exception, run(16, 8, 8, 8), "group_broadcast: source 8", "8 items");
  EXPECT_ERROR(hc::runtime_exception, run(16, 8, 0, 12), "width 12");
  EXPECT_ERROR(
      hc::runtime_exception,
      run_as_loops(hc::extent<1>(10).tile(8), [](hc::tiled_index<1> t) { hc::group_broadcast(t, 1, 2); }),
      "source 2 is beyond the edge");
}

template <class Number, class Comparison>
void expect_guard_of_a_phase(Comparison passes) {
  for (const int bound : {INT_MIN, -1, 0, 1, 100, 255, 256, 257, INT_MAX}) {
    const auto limit = static_cast<Number>(bound);
    std::vector<int> visits(512);
    const auto kernel = [=, out = visits.data()](hc::group<256>& g) {
      g.for_each_item([&](hc::item<1> i) {
        if (passes(static_cast<Number>(i.local[0]), limit)) ++out[i.global[0]];
      });
    };
    hc::parallel_for_each_group(test::queue_on("cpu"), hc::extent<1>(512).tile<256>(), kernel).get();
    SCOPED_TRACE(bound);
    expect_each(visits, [&](int i) { return passes(static_cast<Number>(i % 256), limit) ? 1 : 0; });
  }
}

TEST(loops, run_a_phase_for_just_the_items_that_get_past_its_guard) {
  const auto expect_guards = [](auto... comparisons) {
    (expect_guard_of_a_phase<int>(comparisons), ...);
    (expect_guard_of_a_phase<unsigned>(comparisons), ...);
  };
  expect_guards(std::less(), std::less_equal(), std::greater(), std::greater_equal());
}

TEST(loops, leave_to_fibers_a_kernel_whose_items_must_be_unwound) {
  const auto owned = std::make_shared<int>();
  const auto kernel = [&](hc::tiled_index<1> t) {
    const std::shared_ptr<int> held(owned, owned.get());
    t.barrier.wait();
    if (t.local[0] == 5) throw std::out_of_range("mine");
    t.barrier.wait();
  };
  const auto tiles = hc::extent<1>(16).tile(16);
  EXPECT_EQ(hc::query(kernel, tiles, hc::accelerator("cpu")).uses_fibers, true);
  EXPECT_ERROR(std::out_of_range, hc::parallel_for_each(test::queue_on("cpu"), tiles, kernel).get(), "mine");
  EXPECT_EQ(owned.use_count(), 1);
}

}  // namespace
