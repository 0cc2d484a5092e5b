// Wavefront operations and group algorithms.
#include "support/test.hpp"

#include <hc/bit.hpp>
#include <hc/group_algorithm.hpp>

#include <cstdint>
#include <numeric>

namespace {

int wavefront_size() { return hc::accelerator().info().wavefront_size; }

HC_TEST(wavefront, compacts_a_tile_of_96_by_ballot_and_shuffle) {
  constexpr int count = 96 * 5;
  const test::buffer<int> result(count);
  int* const out = result.get();
  hc::parallel_for_each(hc::extent<1>(count).tile(96), [=] HC_FN(hc::tiled_index<1> t) {
    tile_static int kept_by[3];
    const hc::wavefront wave(t);
    const bool keeps = t.global[0] % 3 != 1;
    const std::uint64_t votes = wave.ballot(keeps);
    if (wave.lane() == 0) kept_by[wave.id()] = hc::popcount(votes);
    t.barrier.wait();
    int before = 0;
    for (int other = 0; wave.lane() == 0 && other < wave.id(); ++other) before += kept_by[other];
    before = wave.shuffle(before, 0) + hc::popcount(votes & ((std::uint64_t{1} << wave.lane()) - 1));
    if (keeps) out[t.tile_origin[0] + before] = t.global[0];
  }).get();
  for (int i = 0; i < count; ++i) {
    const int rank = i % 96;
    ASSERT_EQ(result[i], rank < 64 ? i - rank + rank / 2 * 3 + rank % 2 * 2 : 0) << i;
  }
}

struct wide {
  double number;
  char letter[5];
};

struct lane_report {
  int size, lane, id, up, down, partner, wrapped;
  bool any, all, none, not_all;
  std::uint64_t present;
  wide from_first;
};

HC_GRID_LAUNCH(report_lanes, const hc::grid_launch_parm& lp, lane_report* reports) {
  const hc::wavefront wave(lp);
  const int me = lp.groupIdx[1] * lp.groupDim[0] + lp.groupIdx[0];
  const int lane = wave.lane();
  reports[me] = {hc::wavefront::size(),
                 lane,
                 wave.id(),
                 wave.shuffle_up(me, 3),
                 wave.shuffle_down(me, 5),
                 wave.shuffle_xor(me, 1),
                 wave.shuffle(me, 64 + 2),
                 wave.any(lane == 7),
                 wave.all(me >= 0),
                 wave.any(me < 0),
                 wave.all(lane != 7),
                 wave.ballot(true),
                 wave.shuffle(wide{me + 0.5, {0, 0, 0, 0, static_cast<char>(me)}}, 0)};
}

TEST(wavefront, operations_are_right_in_a_part_filled_one) {
  constexpr int items = 12 * 6;
  const int size = wavefront_size();
  const test::buffer<lane_report> reports(items);
  report_lanes({.gridDim = {12, 6, 1}, .groupDim = {12, 6}}, reports.get()).get();
  for (int me = 0; me < items; ++me) {
    SCOPED_TRACE(me);
    const lane_report& seen = reports[me];
    const int lane = me % size;
    const int first = me - lane;
    const int lanes = std::min(size, items - first);
    EXPECT_EQ(std::tuple(seen.size, seen.lane, seen.id), std::tuple(size, lane, me / size));
    EXPECT_EQ(std::tuple(seen.up, seen.partner, seen.wrapped),
              std::tuple(lane < 3 ? me : me - 3, me ^ 1, first + 2));
    EXPECT_TRUE(lane + 5 < lanes ? seen.down == me + 5 : lanes < size || seen.down == me);
    EXPECT_TRUE(seen.any && seen.all && !seen.none && !seen.not_all);
    EXPECT_EQ(seen.present, ~std::uint64_t{0} >> (64 - lanes));
    EXPECT_TRUE(seen.from_first.number == first + 0.5 && seen.from_first.letter[4] == first);
  }
}

HC_TEST(wavefront, leaves_out_lanes_that_returned_and_needs_no_other_wavefront) {
  const test::buffer<std::uint64_t> result(128);
  std::uint64_t* const out = result.get();
  hc::parallel_for_each(hc::extent<1>(100).tile(128), [=] HC_FN(hc::tiled_index<1> t) {
    const hc::wavefront wave(t);
    if (wave.lane() % 2 == 0) return;
    for (int round = 0; round <= wave.id(); ++round) out[t.local[0]] += hc::popcount(wave.ballot(true));
  }).get();
  const int size = wavefront_size();
  for (int i = 1; i < 100; i += 2) {
    ASSERT_EQ(result[i], (i / size + 1) * (std::min(size, 100 - i / size * size) / 2)) << i;
  }
}

HC_GRID_LAUNCH(shuffle_in_segments, const hc::grid_launch_parm& lp, int width, int* seen) {
  const hc::wavefront wave(lp);
  const int me = lp.groupIdx[0];
  const int values[] = {wave.shuffle(me, width + 1, width), wave.shuffle_up(me, 3, width),
                        wave.shuffle_down(me, 3, width), wave.shuffle_xor(me, 9, width)};
  for (int form = 0; form < 4; ++form) seen[4 * me + form] = values[form];
}

TEST(wavefront, a_width_keeps_shuffles_in_their_segment) {
  const test::buffer<int> seen(std::size_t{4} * 128);
  const hc::grid_launch_parm lp = {.gridDim = {128, 1, 1}, .groupDim = {128}};
  for (int width = 1; width <= wavefront_size(); width *= 2) {
    shuffle_in_segments(lp, width, seen.get()).get();
    for (int me = 0; me < 128; ++me) {
      const int start = me / width * width;
      const int end = start + width;
      const int* const forms = seen.get() + std::ptrdiff_t{4} * me;
      ASSERT_EQ(std::tuple(forms[0], forms[1], forms[2], forms[3]),
                std::tuple(start + 1 % width, me - 3 < start ? me : me - 3, me + 3 < end ? me + 3 : me,
                           (me ^ 9) < end ? me ^ 9 : me))
          << "lane " << me << " at width " << width;
    }
  }
  if (hc::accelerator().info().is_gpu) return;
  for (const int width : {0, -4, 24, 128}) {
    EXPECT_ERROR(hc::runtime_exception, shuffle_in_segments(lp, width, seen.get()).get(),
                 "shuffle: width " + std::to_string(width), "size of " + std::to_string(wavefront_size()));
  }
}

HC_TEST(wavefront, a_barrier_orders_memory_and_needs_no_other_wavefront) {
  const test::buffer<int> result(128);
  int* const out = result.get();
  hc::parallel_for_each(hc::extent<1>(128).tile(128), [=] HC_FN(hc::tiled_index<1> t) {
    tile_static int cells[128];
    const hc::wavefront wave(t);
    int value = t.local[0];
    for (int round = 0; round <= wave.id(); ++round) {
      cells[t.local[0]] = value;
      wave.barrier();
      value = cells[t.local[0] - wave.lane() + (wave.lane() + 1) % hc::wavefront::size()];
      wave.barrier();
    }
    out[t.local[0]] = value;
  }).get();
  const int size = wavefront_size();
  for (int i = 0; i < 128; ++i) ASSERT_EQ(result[i], i / size * size + (i + i / size + 1) % size) << i;
}

/// A run of positions. Joining is associative, and any other order than the right one leaves a gap.
struct run {
  int first;
  int last;
  bool has_gap;

  bool operator==(const run&) const = default;
};

struct join {
  HC_FN run operator()(const run& a, const run& b) const {
    return {a.first, b.last, a.has_gap || b.has_gap || a.last != b.first};
  }
};

struct larger {
  HC_FN double operator()(double a, double b) const { return a > b ? a : b; }
};

struct results {
  int sum;
  double largest;
  run inclusive;
  run exclusive;
  int broadcast;
};

constexpr int groups = 3;

template <int... Sizes, class Position>
HC_FN results use_algorithms(const Position& position, int id, int me) {
  const run mine = {me, me + 1, false};
  return {hc::group_reduce<Sizes...>(position, id + me),
          hc::group_reduce<Sizes...>(position, me % 7 * 1.5, larger{}),
          hc::group_inclusive_scan<Sizes...>(position, mine, join{}),
          hc::group_exclusive_scan<Sizes...>(position, mine, {-id, 0, false}, join{}),
          hc::group_broadcast(position, id * me, 9)};
}

void expect_results(const test::buffer<results>& all, int items) {
  for (int i = 0; i < groups * items; ++i) {
    const int id = i / items;
    const int me = i % items;
    SCOPED_TRACE(i);
    ASSERT_EQ(all[i].sum, id * items + items * (items - 1) / 2);
    ASSERT_EQ(all[i].largest, 9);
    ASSERT_TRUE(all[i].inclusive == (run{0, me + 1, false}));
    ASSERT_TRUE(all[i].exclusive == (run{-id, me, false}));
    ASSERT_EQ(all[i].broadcast, id * 9);
  }
}

HC_GRID_LAUNCH(use_algorithms_in_a_grid, const hc::grid_launch_parm& lp, results* out) {
  const int me = lp.groupIdx[1] * 24 + lp.groupIdx[0];
  out[lp.groupId[1] * 96 + me] = use_algorithms<24, 4>(lp, static_cast<int>(lp.groupId[1]), me);
}

HC_TEST(group_algorithms, work_in_the_barrier_form) {
  const test::buffer<results> tiled(std::size_t{groups} * 96);
  results* const out = tiled.get();
  hc::parallel_for_each(hc::extent<2>(4 * groups, 24).tile(4, 24), [=] HC_FN(hc::tiled_index<2> t) {
    out[t.global[0] * 24 + t.global[1]] = use_algorithms<4, 24>(t, t.tile[0], t.local[0] * 24 + t.local[1]);
  }).get();
  expect_results(tiled, 96);

  const test::buffer<results> grid(std::size_t{groups} * 96);
  use_algorithms_in_a_grid({.gridDim = {24, std::int64_t{4} * groups, 1}, .groupDim = {24, 4}}, grid.get())
      .get();
  expect_results(grid, 96);
}

template <int Items>
struct use_algorithms_in_phases {
  results* out;

  HC_FN void operator()(hc::group<Items> g) const {
    auto terms = g.template per_item<int>();
    auto sizes = g.template per_item<double>();
    auto inclusive = g.template per_item<run>();
    auto exclusive = g.template per_item<run>();
    g.for_each_item([&](hc::item<1> it) {
      const int me = it.local[0];
      terms[it] = g.id[0] + me;
      sizes[it] = me % 7 * 1.5;
      inclusive[it] = exclusive[it] = {me, me + 1, false};
    });
    const int sum = hc::group_reduce(g, terms);
    const double largest = hc::group_reduce(g, sizes, larger{});
    const int ninth = hc::group_broadcast(g, terms, 9);
    hc::group_inclusive_scan(g, inclusive, join{});
    hc::group_exclusive_scan(g, exclusive, {-g.id[0], 0, false}, join{});
    g.for_each_item([&](hc::item<1> it) {
      out[it.global[0]] = {sum, largest, inclusive[it], exclusive[it], (ninth - 9) * 9};
    });
  }
};

template <int Items>
void expect_results_of_phases() {
  const test::buffer<results> all(std::size_t{groups} * Items);
  hc::parallel_for_each_group(hc::extent<1>(groups * Items).tile<Items>(),
                              use_algorithms_in_phases<Items>{all.get()})
      .get();
  expect_results(all, Items);
}

TEST(group_algorithms, work_in_the_phase_form) {
  expect_results_of_phases<256>();
  expect_results_of_phases<37>();
}

}  // namespace
