// What old kernels need of the back ends on the host. It is compiled with the plugin, where there is one.
#include "support/test.hpp"

#include <amp.h>
#include <hc.hpp>

#include <memory>
#include <numeric>

namespace {

std::vector<int> counting(int count) {
  std::vector<int> values(count);
  std::iota(values.begin(), values.end(), 0);
  return values;
}

std::vector<int> values_of(const hc::array_view<int>& view) { return {view.begin(), view.end()}; }

std::vector<int> table_of(int count, const std::function<int(int)>& value) {
  std::vector<int> values = counting(count);
  std::ranges::transform(values, values.begin(), value);
  return values;
}

TEST(accelerator_pointer, in_a_kernel_is_the_address_of_its_elements) {
  int total = 0;
  const hc::array_view<int> sum(1, &total);
  hc::array<int> marks(100);
  hc::parallel_for_each(marks.extent, [=, &marks](hc::index<1> i) [[hc]] {
    hc::atomic_fetch_add(sum.accelerator_pointer(), 1);
    marks.accelerator_pointer()[i[0]] = i[0];
  }).get();
  sum.synchronize();
  EXPECT_EQ(total, 100);
  EXPECT_EQ(std::vector<int>(marks), counting(100));
}

/// Two tiles of 128 items each sum their positions. `finish` folds the last 64 values into the first.
template <class Finish>
std::vector<int> sums_with(Finish finish) {
  const hc::array_view<int> sums(2);
  hc::parallel_for_each(hc::extent<1>(256).tile(128), [=](hc::tiled_index<1> t) [[hc]] {
    tile_static int cells[128];
    const int me = t.local[0];
    cells[me] = me;
    t.barrier.wait();
    if (me < 64) cells[me] += cells[me + 64];
    t.barrier.wait();
    const int sum = finish(t.barrier, me, cells);
    if (me == 1) sums[t.tile] = sum;
  }).get();
  return values_of(sums);
}

TEST(fence, keeps_the_lanes_of_a_wavefront_in_step) {
  const std::vector<int> expected(2, 127 * 64);
  EXPECT_EQ(expected, sums_with([](const hc::tile_barrier& barrier, int me, int* cells) {
              for (int gap = 32; gap > 0; gap /= 2) {
                if (me < gap) cells[me] += cells[me + gap];
                hc::tile_static_memory_fence(barrier);
              }
              return me < 32 ? cells[0] : 0;
            }));
  // Only some lanes reach these fences.
  EXPECT_EQ(expected, sums_with([](const hc::tile_barrier& barrier, int me, int* cells) {
              for (int gap = 32; gap > 0 && me < gap; gap /= 2) {
                cells[me] += cells[me + gap];
                concurrency::all_memory_fence(barrier);
              }
              global_memory_fence(barrier);
              return me < 32 ? cells[0] : 0;
            }));
  // All 32 lanes take each step, as in NVIDIA's old sample.
  EXPECT_EQ(expected, sums_with([](const hc::tile_barrier& barrier, int me, volatile int* cells) {
              for (int gap = 32; gap > 0 && me < 32; gap /= 2) {
                cells[me] = cells[me] + cells[me + gap];
                hc::tile_static_memory_fence(barrier);
              }
              barrier.wait();
              return cells[0];
            }));
}

TEST(fence, neither_blocks_the_holder_of_a_lock_nor_splits_a_shuffle) {
  const hc::array_view<int> out(64);
  hc::parallel_for_each(out.extent.tile(64), [=](hc::tiled_index<1> t) [[hc]] {
    tile_static int lock;
    tile_static int count;
    if (t.local[0] == 0) lock = count = 0;
    t.barrier.wait();
    while (hc::atomic_exchange(&lock, 1) != 0) {
    }
    hc::tile_static_memory_fence(t.barrier);
    ++count;
    hc::tile_static_memory_fence(t.barrier);
    hc::atomic_exchange(&lock, 0);
    t.barrier.wait();
    if (t.local[0] == 5) hc::all_memory_fence(t.barrier);
    out[t] = count + hc::__shfl(t.local[0], 5);
  }).get();
  EXPECT_EQ(values_of(out), std::vector<int>(64, 69));
}

__attribute__((noinline)) int from_neighbour(int value) [[hc]] { return hc::__shfl_xor(value, 1); }

TEST(lane_functions, find_their_item_in_a_tile) {
  const hc::array_view<int, 2> out(6, 128);
  hc::parallel_for_each(hc::extent<2>(4, 32).tile(4, 32), [=](hc::tiled_index<2> t) [[hc]] {
    const int me = t.local[0] * 32 + t.local[1];
    out(0, me) = hc::__lane_id();
    out(1, me) = from_neighbour(me);
    t.barrier.wait();
    out(2, me) = static_cast<int>(hc::__shfl_up(static_cast<float>(me), 2, 16) + hc::__shfl_down(0.F, 1));
    out(3, me) = static_cast<int>(hc::__shfl(static_cast<unsigned>(me), 3));
    out(4, me) = static_cast<int>(hc::__ballot(me % 64 == 40) >> 40) + 2 * hc::__any(me == 70) +
                 4 * hc::__all(me < 70);
    out(5, me) = me % 2 == 0 ? 0 : static_cast<int>(hc::__activelaneid_u32());
  }).get();
  EXPECT_EQ(values_of(out[0]), table_of(128, [](int me) { return me % 64; }));
  EXPECT_EQ(values_of(out[1]), table_of(128, [](int me) { return me ^ 1; }));
  EXPECT_EQ(values_of(out[2]), table_of(128, [](int me) { return me % 16 < 2 ? me : me - 2; }));
  EXPECT_EQ(values_of(out[3]), table_of(128, [](int me) { return me / 64 * 64 + 3; }));
  EXPECT_EQ(values_of(out[4]), table_of(128, [](int me) { return me < 64 ? 5 : 3; }));
  EXPECT_EQ(values_of(out[5]), table_of(128, [](int me) { return me % 2 * (me % 64 / 2); }));
}

TEST(lane_functions, work_in_a_launch_with_no_tiles) {
  const hc::array_view<int> out(1000);
  hc::parallel_for_each(out.extent, [=](hc::index<1> i) [[hc]] { out[i] = from_neighbour(i[0]); }).get();
  EXPECT_EQ(values_of(out), table_of(1000, [](int me) { return me ^ 1; }));
  hc::parallel_for_each(out.extent,
                        [=](hc::index<1> i) [[hc]] { out[i] = static_cast<int>(hc::__wavesize()); });
  EXPECT_EQ(values_of(out), std::vector<int>(1000, 64));
  EXPECT_ERROR(hc::runtime_exception, hc::__lane_id(), "cannot find its item");
}

TEST(position_functions, count_from_the_fastest_dimension) {
  const hc::array_view<int, 2> out(6, 300);
  hc::parallel_for_each(out.extent, [=]() [[hc]] {
    out(amp_get_global_id(1), amp_get_global_id(0)) =
        300 * hc_get_workitem_absolute_id(1) + amp_get_global_id(0);
  }).get();
  EXPECT_EQ(values_of(out.view_as(hc::extent<1>(1800))), counting(1800));
  hc::parallel_for_each(out.extent.tile(2, 100), [=](hc::tiled_index<2> t) [[hc]] {
    t.barrier.wait();
    out[t] = amp_get_local_id(0) == t.local[1] && hc_get_workitem_id(1) == t.local[0] &&
             hc_get_group_id(0) == t.tile[1];
  }).get();
  EXPECT_EQ(values_of(out.view_as(hc::extent<1>(1800))), std::vector<int>(1800, 1));
}

int twice(const hc::array<int, 2>& source, hc::index<2> at) [[hc]] { return 2 * source[at[0]][at[1]]; }

TEST(array_reference, serves_every_way_to_reach_the_elements) {
  const std::vector<int> input = counting(40 * 50);
  const hc::array<int, 2> in(40, 50, input.begin());
  struct holder {
    int padding = 0;
    hc::array<int, 2> out{40, 50};
  };
  const auto owner = std::make_unique<holder>();
  hc::parallel_for_each(in.extent, [&in, to = owner.get()](hc::index<2> i) [[hc]] {
    const hc::array_view<const int, 2> all(in);
    to->out[i] = twice(in, i) + in(i[0], i[1]) + in.data()[i[0] * 50 + i[1]] + all[i] +
                 in.section(i, hc::extent<2>(1, 1))(0, 0);
  }).get();
  EXPECT_EQ(std::vector<int>(owner->out), table_of(2000, [](int at) { return 6 * at; }));

  concurrency::array<int> data(256, input.begin());
  concurrency::parallel_for_each(
      data.extent.tile<64>(), [&](concurrency::tiled_index<64> t) restrict(amp) {
        const int mirrored = data[t.tile_origin[0] + 63 - t.local[0]];
        t.barrier.wait();
        data[t.global] = mirrored;
      });
  EXPECT_EQ(std::vector<int>(data), table_of(256, [](int at) { return at ^ 63; }));
}

TEST(array_reference, may_be_null_or_lead_to_another_array_in_each_launch) {
  hc::array<int> out(128);
  const hc::array<int> first(128, counting(128).data());
  hc::array<int> second(128, std::vector<int>(128, 7).data());
  const auto copy_from = [&](const hc::array<int>* source) {
    hc::parallel_for_each(out.extent.tile(64), [source, &out](hc::tiled_index<1> t) [[hc]] {
      const int value = source != nullptr ? (*source)[t.global] : -1;
      t.barrier.wait();
      out[t.global] = value;
    }).get();
    return std::vector<int>(out);
  };
  EXPECT_EQ(copy_from(&first), counting(128));
  EXPECT_EQ(copy_from(nullptr), std::vector<int>(128, -1));
  EXPECT_EQ(copy_from(&second), std::vector<int>(128, 7));
  second = first;
  EXPECT_EQ(copy_from(&second), counting(128));
}

}  // namespace
