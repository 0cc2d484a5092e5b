// What only the accelerators that run groups on fibers do: exceptions on both, and the reports of `checked`.
#include "support/hidden_wait.hpp"
#include "support/test.hpp"

#include <hc/group_algorithm.hpp>

#include <execinfo.h>

#include <atomic>
#include <set>
#include <stdexcept>

namespace {

struct live_count {
  explicit live_count(std::atomic<int>& count) : count_(count) { ++count_; }
  live_count(const live_count&) = delete;
  live_count& operator=(const live_count&) = delete;
  ~live_count() { --count_; }

 private:
  std::atomic<int>& count_;
};

/// Waits as it dies, as a scoped phase might.
struct closing_barrier {
  ~closing_barrier() noexcept(false) { barrier.wait(); }
  hc::tile_barrier barrier;
};

void expect_healthy(const hc::accelerator_view& queue) {
  std::atomic<int> passed = 0;
  hc::parallel_for_each(queue, hc::extent<1>(64).tile(32), [&](hc::tiled_index<1> t) {
    t.barrier.wait();
    ++passed;
  }).get();
  EXPECT_EQ(passed, 64);
}

TEST(fibers, unwind_the_group_wherever_an_item_throws) {
  for (const char* name : {"cpu", "checked"}) {
    const hc::accelerator_view queue = test::queue_on(name);
    for (int attempt = 0; attempt < 9; ++attempt) {
      const int thrower = std::array{0, 13, 31}[attempt % 3];
      const int last_phase = attempt / 3;
      SCOPED_TRACE(testing::Message() << name << ", item " << thrower << ", phase " << last_phase);
      std::atomic<int> alive = 0;
      std::atomic<int> went_on = 0;
      const auto done = hc::parallel_for_each(queue, hc::extent<1>(32).tile(32), [&](hc::tiled_index<1> t) {
        const live_count counted(alive);
        for (int phase = 0; phase <= last_phase; ++phase) {
          if (phase == last_phase && t.local[0] == thrower) throw std::out_of_range("mine");
          phase == 1 ? static_cast<void>(hc::wavefront(t).any(true)) : t.barrier.wait();
        }
        ++went_on;
      });
      EXPECT_ERROR(std::out_of_range, done.get(), "mine");
      EXPECT_EQ(alive, 0);
      EXPECT_EQ(went_on, 0);
    }
    expect_healthy(queue);
  }
}

TEST(fibers, unwind_items_that_catch_everything_or_wait_in_a_destructor) {
  const hc::accelerator_view queue = test::queue_on("cpu");
  std::atomic<int> alive = 0;
  std::atomic<int> went_on = 0;
  const auto done = hc::parallel_for_each(queue, hc::extent<1>(8).tile(8), [&](hc::tiled_index<1> t) {
    const live_count counted(alive);
    t.barrier.wait();
    if (t.local[0] == 5) throw std::out_of_range("mine");
    try {
      const closing_barrier closing = {t.barrier};
      t.barrier.wait();
    } catch (...) {  // NOLINT(bugprone-empty-catch): the point of the test.
    }
    t.barrier.wait();
    ++went_on;
  });
  EXPECT_ERROR(std::out_of_range, done.get(), "mine");
  EXPECT_EQ(alive, 0);
  EXPECT_EQ(went_on, 0);
  expect_healthy(queue);
}

TEST(fibers, keep_the_exception_that_each_item_is_handling) {
  for (const char* name : {"cpu", "checked"}) {
    std::atomic<int> right = 0;
    hc::parallel_for_each(test::queue_on(name), hc::extent<1>(64).tile(16), [&](hc::tiled_index<1> t) {
      try {
        throw std::runtime_error(std::to_string(t.global[0]));
      } catch (const std::runtime_error& error) {
        t.barrier.wait();
        if (error.what() == std::to_string(t.global[0])) ++right;
      }
      t.barrier.wait();
      if (!std::current_exception()) ++right;
    }).get();
    EXPECT_EQ(right, 128) << name;
  }
}

TEST(fibers, pass_on_an_exception_that_always_follows_the_barrier) {
  const auto done =
      hc::parallel_for_each(test::queue_on("cpu"), hc::extent<1>(64).tile(16), [](hc::tiled_index<1> t) {
        if (t.tile[0] != 2) return;
        t.barrier.wait();
        throw std::out_of_range("mine");
      });
  EXPECT_ERROR(std::out_of_range, done.get(), "mine");
}

TEST(fibers, start_only_in_groups_that_reach_a_barrier) {
  const test::buffer<const void*> frames(32, hc::accelerator("cpu"));
  hc::parallel_for_each(test::queue_on("cpu"), hc::extent<1>(32).tile(16), [&](hc::tiled_index<1> t) {
    if (t.tile[0] == 1) t.barrier.wait();
    frames[t.global[0]] = __builtin_frame_address(0);
  }).get();
  EXPECT_EQ(std::set(frames.get(), frames.get() + 16).size(), 1U);
  EXPECT_EQ(std::set(frames.get() + 16, frames.get() + 32).size(), 16U);
}

/// The first wavefront waits at the barrier while the second still shuffles, and some lanes have returned.
TEST(fibers, resume_each_item_with_the_result_of_its_own_wait) {
  const int lanes = hc::accelerator("cpu").info().wavefront_size;
  const auto tiles = hc::extent<1>(5 * lanes).tile(2 * lanes);
  std::atomic<int> right = 0;
  hc::parallel_for_each(test::queue_on("cpu"), tiles, [&](hc::tiled_index<1> t) {
    const hc::wavefront wave(t);
    if (wave.lane() >= 8) return;
    int value = t.global[0];
    for (int round = 0; round < 3; ++round) {
      for (int turn = 0; turn <= 2 * wave.id(); ++turn) value = wave.shuffle_xor(value, 1);
      test::hidden_wait(t.barrier);
      wave.barrier();
    }
    if (value == (t.global[0] ^ 1) && wave.ballot(true) == 0xFF) ++right;
  }).get();
  EXPECT_EQ(right, 5 * 8);
}

TEST(fibers, have_stacks_that_a_backtrace_can_walk_to_their_end) {
  std::atomic<int> ended = 0;
  hc::parallel_for_each(test::queue_on("cpu"), hc::extent<1>(4).tile(4), [&](hc::tiled_index<1> t) {
    test::hidden_wait(t.barrier);
    void* frames[32];
    const int depth = backtrace(frames, 32);
    if (t.local[0] != 0 && depth > 2 && depth < 32) ++ended;
  }).get();
  EXPECT_EQ(ended, 3);
}

__attribute__((noinline)) int use_stack(int kibibytes) {  // NOLINT(misc-no-recursion)
  const volatile char block[1000] = {1};
  return kibibytes == 0 ? 0 : use_stack(kibibytes - 1) + block[kibibytes % 2];
}

void use_stack_of_second_item(int kibibytes) {
  hc::parallel_for_each(test::queue_on("cpu"), hc::extent<1>(4).tile(4), [=](hc::tiled_index<1> t) {
    test::hidden_wait(t.barrier);
    if (t.local[0] == 1 && use_stack(kibibytes) != kibibytes / 2) throw std::logic_error("wrong sum");
  }).get();
}

TEST(fibers, have_guarded_stacks) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_DEATH(use_stack_of_second_item(290), "");
  use_stack_of_second_item(150);
}

TEST(fibers, are_refused_outside_a_kernel_with_groups) {
  EXPECT_ERROR(hc::runtime_exception, hc::grid_launch_parm().barrier(), "a barrier", "outside");
  for (const char* name : {"cpu", "checked"}) {
    const auto done = hc::parallel_for_each(test::queue_on(name), hc::extent<1>(1), [](hc::index<1> /*i*/) {
      hc::get_dynamic_group_segment_base_pointer();
    });
    EXPECT_ERROR(hc::runtime_exception, done.get(), "dynamic group memory needs a tiled");
  }
}

TEST(fibers, refuse_a_group_algorithm_that_does_not_fit_the_launch) {
  for (const char* name : {"cpu", "checked"}) {
    const auto run = [&](int items, int tile, int source) {
      hc::parallel_for_each(test::queue_on(name), hc::extent<1>(items).tile(tile), [=](hc::tiled_index<1> t) {
        hc::group_broadcast(t, hc::group_reduce<8>(t, 1), source);
      }).get();
    };
    EXPECT_ERROR(hc::runtime_exception, run(32, 16, 0), "group_reduce", "(8, 1, 1)", "(16, 1, 1)");
    EXPECT_ERROR(hc::runtime_exception, run(20, 8, 0), "8 does not divide 20");
    EXPECT_ERROR(hc::runtime_exception, run(16, 8, 8), "group_broadcast: source 8", "8 items");
    const auto edge = hc::parallel_for_each(test::queue_on(name), hc::extent<1>(10).tile(8),
                                            [](hc::tiled_index<1> t) { hc::group_broadcast(t, 1, 2); });
    EXPECT_ERROR(hc::runtime_exception, edge.get(), "source 2 is beyond the edge");
  }
}

std::string at_line(int number) { return "fiber_test.cpp:" + std::to_string(number); }

TEST(checked_groups, name_an_item_that_returns_before_a_barrier) {
  const int barrier_line = __LINE__ + 3;
  const auto kernel = [](hc::tiled_index<2> t) noexcept {
    if (t.global == hc::index<2>(5, 19)) return;
    t.barrier.wait();
  };
  const auto done =
      hc::parallel_for_each(test::queue_on("checked"), hc::extent<2>(8, 24).tile(4, 8), kernel, "blur");
  EXPECT_ERROR(hc::runtime_exception, done.get(),
               "launch of blur on checked, group (1, 2), item (5, 19): divergent barrier: it has returned, "
               "and item (4, 16) waits",
               at_line(barrier_line));
}

constexpr int first_barrier_line = __LINE__ + 2;
HC_GRID_LAUNCH(wait_apart, const hc::grid_launch_parm& lp) {
  if (lp.gridIdx[0] != 300) lp.barrier();
  if (lp.gridIdx[0] == 300) lp.barrier();
}

TEST(checked_groups, name_items_that_wait_at_different_barriers) {
  const auto done =
      wait_apart({.gridDim = {512, 1, 1}, .groupDim = {256}, .view = test::queue_on("checked")});
  EXPECT_ERROR(hc::runtime_exception, done.get(), "wait_apart", "group (1, 0, 0), item (300, 0, 0)",
               at_line(first_barrier_line), at_line(first_barrier_line + 1));
}

TEST(checked_groups, name_a_lane_that_skips_a_shuffle_and_a_phase_that_is_not_uniform) {
  const hc::accelerator_view queue = test::queue_on("checked");
  const auto skipping = [](hc::tiled_index<1> t) {
    if (t.local[0] != 70) hc::wavefront(t).shuffle(1, 0);
    t.barrier.wait();
  };
  EXPECT_ERROR(hc::runtime_exception,
               hc::parallel_for_each(queue, hc::extent<1>(128).tile(128), skipping).get(),
               "item (70): divergent wavefront");
  hc::parallel_for_each(test::queue_on("cpu"), hc::extent<1>(128).tile(128), skipping).get();

  const auto done = hc::parallel_for_each_group(queue, hc::extent<1>(8).tile<8>(), [](hc::group<8> g) {
    int last = 0;
    g.for_each_item([&](hc::item<1> it) { last = it.local[0]; });
    if (last == 7) g.once([] {});
  });
  EXPECT_ERROR(hc::runtime_exception, done.get(), "divergent barrier");
}

TEST(checked_groups, name_an_item_that_overruns_dynamic_group_memory) {
  const hc::accelerator_view queue = test::queue_on("checked");
  for (const int element : {16, 12'000, -1}) {
    const auto kernel = [=](hc::tiled_index<1> t) {
      t.barrier.wait();
      t.group_memory<int>()[t.global[0] == 37 ? element : t.local[0]] = -1;
    };
    EXPECT_ERROR(
        hc::runtime_exception,
        hc::parallel_for_each(queue, hc::extent<1>(64).tile_with_dynamic(16, 64), kernel, "spill").get(),
        "launch of spill on checked, group (2), item (37): overrun of dynamic group memory",
        "byte " + std::to_string(element * 4) + ",", "reserved 64 bytes");
  }
  expect_healthy(queue);
}

TEST(checked_groups, poison_group_memory_and_check_views_after_a_barrier) {
  const hc::accelerator_view queue = test::queue_on("checked");
  const hc::array_view<int> seen(8);
  const auto kernel = [=](hc::tiled_index<1> t) {
    const int before = std::exchange(t.group_memory<int>()[t.local[0]], 5);
    t.barrier.wait();
    seen[t] = before;
  };
  hc::parallel_for_each(queue, seen.extent.tile_with_dynamic(4, 16), kernel);
  for (int i = 0; i < 8; ++i) EXPECT_EQ(seen[i], -1);
  EXPECT_ERROR(hc::runtime_exception,
               hc::parallel_for_each(queue, hc::extent<1>(9).tile_with_dynamic(3, 16), kernel).get(),
               "item (8)");
}

}  // namespace
