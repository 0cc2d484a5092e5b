#include "support/size.hpp"
#include "support/test.hpp"

#include <atomic>

namespace test {
namespace {

// Peer bug: ranges past 2^31 hung or aborted, and index products overflowed past 2^32.

struct alignas(64) tally {
  unsigned long long count = 0;
  unsigned long long index_sum = 0;
};

constexpr int slots = 4096;

/// GPU items spread over the slots. CPU threads have one each, since billions of atomics would take minutes.
HC_FN void note(tally* tallies, unsigned long long position) {
#if HC_DETAIL_DEVICE_PASS
  atomicAdd(&tallies[position % slots].count, 1ULL);
  atomicAdd(&tallies[position % slots].index_sum, position);
#else
  static std::atomic<int> used_slots = 0;
  thread_local int slot = -1;
  if (slot < 0) slot = used_slots++;
  tallies[slot].count += 1;
  tallies[slot].index_sum += position;
#endif
}

HC_GRID_LAUNCH(note_item, const hc::grid_launch_parm& lp, tally* tallies) {
  note(tallies, static_cast<unsigned long long>(lp.gridIdx[0]));
}

void expect_each_index_once(unsigned long long items,
                            const std::function<hc::completion_future(tally*)>& launch) {
  const hc::accelerator_view queue = hc::accelerator().get_default_view();
  auto* const tallies = hc::allocate<tally>(slots, hc::memory::device);
  queue.fill_async(tallies, {}, slots);
  launch(tallies).get();
  std::vector<tally> parts(slots);
  queue.copy(tallies, parts.data(), slots * sizeof(tally));
  hc::deallocate(tallies);

  tally total;
  for (const tally& part : parts) total = {total.count + part.count, total.index_sum + part.index_sum};
  EXPECT_EQ(total.count, items);
  EXPECT_EQ(total.index_sum, items % 2 == 0 ? items / 2 * (items - 1) : (items - 1) / 2 * items);
}

HC_TEST(huge_grid, of_one_dimension_visits_each_index_once) {
  const std::int64_t large = sized(std::int64_t{1} << 31, 1 << 16);
  for (const std::int64_t items : {large + 1, 2 * large + 5}) {
    expect_each_index_once(items,
                           [&](tally* tallies) { return note_item({.gridDim = {items, 1, 1}}, tallies); });
  }
}

struct note_cell {
  tally* tallies;
  unsigned long long side;
  HC_FN void operator()(hc::index<2> i) const { note(tallies, i[0] * side + i[1]); }
};

HC_TEST(huge_grid, of_two_dimensions_visits_each_index_once) {
  const unsigned long long side = sized(70000, 350);
  expect_each_index_once(side * side, [&](tally* tallies) {
    return hc::parallel_for_each(hc::extent<2>(side, side), note_cell{tallies, side});
  });
}

}  // namespace
}  // namespace test
