#include "control.hpp"
#include "multi_device/devices.hpp"

#include <hc/algorithm/elementwise.hpp>

#include <memory>

namespace test {
namespace {

using moves = std::vector<moved>;
using calls = std::vector<std::string>;
constexpr std::size_t count = 100;
constexpr std::size_t bytes = count * sizeof(int);

auto on_device(const char* name) {
  const auto release = [](int* memory) { hc::deallocate(memory); };
  return std::unique_ptr<int, decltype(release)>(
      hc::allocate<int>(count, hc::memory::device, hc::accelerator(name)));
}

/// From the first device's memory to the second's, on a queue of `mover`.
void expect_pointer_copy(const names& devices, const char* mover) {
  const auto from = on_device(devices[0]);
  const auto to = on_device(devices[1]);
  const std::vector<int> sent = counting(count, 5);
  const hc::completion_future filled = queue_on(devices[0]).copy_async(sent.data(), from.get(), bytes);
  pair_meter meter(devices);
  const hc::completion_future copied = filled.then_copy(queue_on(mover), from.get(), to.get(), bytes);
  EXPECT_EQ(meter.take(), (moves{{0, 0}, {bytes, 0}}));
  EXPECT_EQ(meter.second.copies, 1U);
  std::vector<int> received(count);
  copied.then_copy(queue_on(devices[1]), to.get(), received.data(), bytes).get();
  EXPECT_EQ(received, sent);
}

hc::completion_future add(const hc::accelerator_view& queue, const hc::array_view<int, 2>& cells, int term) {
  return hc::parallel_for_each(queue, cells.extent, [=](hc::index<2> i) { cells[i] += term; });
}

/// The first device writes 4 rows of 5, and the second a block of 3 by 2 in them.
void expect_block_to_move(const names& devices, const moves& expected) {
  std::vector<int> cells(20);
  const hc::array_view<int, 2> all(4, 5, cells);
  add(queue_on(devices[0]), all, 1);
  pair_meter meter(devices);
  add(queue_on(devices[1]), all.section(1, 2, 3, 2), 2).get();
  EXPECT_EQ(meter.take(), expected);
  all.synchronize();
  EXPECT_EQ(cells, (std::vector{1, 1, 1, 1, 1, 1, 1, 3, 3, 1, 1, 1, 3, 3, 1, 1, 1, 3, 3, 1}));
}

const moves directly = {{0, 0}, {24, 0}};

TEST(peers, a_pointer_copy_works_on_either_queue) {
  on_each(peer_pairs, [](const names& devices) {
    for (const char* const mover : devices) expect_pointer_copy(devices, mover);
  });
}

TEST(peers, views_move_from_device_to_device) {
  on_each(peer_pairs, [](const names& devices) { expect_block_to_move(devices, directly); });
}

TEST(peers, views_pass_through_the_host_between_back_ends) {
  expect_block_to_move({"checked", "hip:0"}, {{0, 24}, {24, 0}});
}

TEST(peers, arrays_copy_from_device_to_device) {
  on_each(peer_pairs, [](const names& devices) {
    const std::vector<int> sent = counting(count);
    const hc::array<int> from(count, sent.begin(), sent.end(), queue_on(devices[0]));
    hc::array<int> to(count, queue_on(devices[1]));
    pair_meter meter(devices);
    hc::copy(from, to);
    EXPECT_EQ(meter.take(), (moves{{0, 0}, {bytes, 0}}));
    EXPECT_EQ(std::vector<int>(to), sent);
  });
}

TEST(peers, a_pointer_copy_between_back_ends_is_refused) {
  const auto from = on_device("checked");
  const auto to = on_device("hip:0");
  pair_meter meter({"checked", "hip:0"});
  for (const char* const mover : {"checked", "hip:0", "cpu"}) {
    EXPECT_ERROR(hc::runtime_exception, queue_on(mover).copy_async(from.get(), to.get(), bytes),
                 "device memory of both checked and hip:0", "through host memory");
  }
  EXPECT_EQ(meter.take(), moves(2));
}

TEST(peers, access_is_enabled_once_for_each_direction_that_is_used) {
  in_new_process({}, [] {
    for (int turn = 0; turn < 2; ++turn) expect_pointer_copy(peer_pairs[1], "hip:1");
    EXPECT_TRUE(stand_in::has_peer_access(1));
    EXPECT_FALSE(stand_in::has_peer_access(0));
    for (int turn = 0; turn < 2; ++turn) expect_pointer_copy(peer_pairs[1], "hip:0");
    EXPECT_EQ(stand_in::calls_of("hipDeviceEnablePeerAccess"), 2U);
    EXPECT_EQ(stand_in::calls_of("hipMemcpyPeerAsync"), 4U);
    expect_block_to_move(peer_pairs[1], directly);
    EXPECT_EQ(stand_in::calls_of("hipMemcpyPeerAsync"), 4U) << "rows move in one call";
    EXPECT_EQ(stand_in::bytes_staged_between_gpus(), 0U);
  });
}

TEST(peers, copies_are_right_without_access) {
  in_new_process({}, [] {
    stand_in::forbid_peer_access(1);
    stand_in::fail_call("hipDeviceEnablePeerAccess", hipErrorUnknown);
    for (const char* const mover : peer_pairs[1]) expect_pointer_copy(peer_pairs[1], mover);
    expect_block_to_move(peer_pairs[1], directly);
    EXPECT_EQ(stand_in::bytes_staged_between_gpus(), bytes) << "hc itself stages rows, and all copies on AMD";
    EXPECT_EQ(stand_in::calls_of("hipDeviceEnablePeerAccess"), 1U);
    EXPECT_TRUE(hc::accelerator("hip:1").get_peers().empty());
  });
}

TEST(peers, access_that_the_program_enabled_counts_and_leaves_no_error) {
  in_new_process({}, [] {
    ASSERT_EQ(hipDeviceEnablePeerAccess(1, 0), hipSuccess);
    EXPECT_TRUE(hc::accelerator("hip:1").get_is_peer(hc::accelerator("hip:0")));
    EXPECT_EQ(hipGetLastError(), hipSuccess);
  });
}

TEST(peers, get_is_peer_says_whose_kernels_reach_the_memory) {
  in_new_process({}, [] {
    stand_in::forbid_peer_access(0);
    const hc::accelerator first("hip:0");
    const hc::accelerator second("hip:1");
    EXPECT_EQ(first.get_peers(), std::vector{second});
    EXPECT_TRUE(stand_in::has_peer_access(1));
    EXPECT_FALSE(second.get_is_peer(first));
    EXPECT_TRUE(second.get_is_peer(second));
    EXPECT_FALSE(hc::accelerator("checked").get_is_peer(hc::accelerator("checked:1")));

    const auto reached = on_device("hip:0");
    const auto beyond = on_device("hip:1");
    queue_on("hip:1").fill_async(reached.get(), 0, count).get();
    hc::fill(hc::par.on(second), reached.get(), reached.get() + 1, 7).get();
    std::vector<int> seen(2, -1);
    queue_on("hip:0").copy(reached.get(), seen.data(), 2 * sizeof(int));
    EXPECT_EQ(seen, (std::vector{7, 0}));
    EXPECT_ERROR(hc::runtime_exception, queue_on("hip:0").fill_async(beyond.get(), 0, count),
                 "device memory of hip:1");
    EXPECT_ERROR(hc::runtime_exception, hc::fill(hc::par.on(first), beyond.get(), beyond.get() + 1, 7),
                 "device memory of hip:1");
  });
}

TEST(peers, a_copy_waits_on_the_device_for_the_other_gpu) {
  const auto from = on_device("hip:0");
  const auto to = on_device("hip:1");
  const hc::accelerator_view giver = hc::accelerator("hip:0").create_view({.timestamps = false});
  const hc::accelerator_view taker = hc::accelerator("hip:1").create_view({.timestamps = false});
  stand_in::hold(giver.native_handle());
  stand_in::hold(taker.native_handle());
  const hc::completion_future reused = giver.fill_async(from.get(), 0, count)
                                           .then_copy(taker, from.get(), to.get(), bytes)
                                           .then_fill(giver, from.get(), -1, count);
  EXPECT_EQ(stand_in::queued(taker.native_handle()),
            (calls{"hipStreamWaitEvent", "hipMemcpyPeerAsync", "hipEventRecord"}));
  EXPECT_EQ(
      stand_in::queued(giver.native_handle()),
      (calls{"hipMemsetAsync", "hipEventRecord", "hipStreamWaitEvent", "hipMemsetAsync", "hipEventRecord"}));
  stand_in::resume(giver.native_handle());
  stand_in::resume(taker.native_handle());
  reused.get();
}

TEST(peers, a_view_is_not_overwritten_before_the_other_gpu_has_its_copy) {
  const hc::accelerator_view giver = queue_on("hip:0");
  const hc::accelerator_view taker = queue_on("hip:1");
  int number = 1;
  const hc::array_view<int, 2> cell(1, 1, &number);
  const hc::array_view<const int, 2> source = cell;
  const hc::array_view<int> seen(1);
  stand_in::hold(giver.native_handle());
  add(giver, cell, 10);
  const hc::completion_future read =
      hc::parallel_for_each(taker, seen.extent, [=](hc::index<1> i) { seen[i] = source(0, 0); });
  add(giver, cell, 100);
  EXPECT_FALSE(read.is_ready());
  stand_in::resume(giver.native_handle());
  EXPECT_EQ(seen[0], 11);
  EXPECT_EQ(cell(0, 0), 111);
}

}  // namespace
}  // namespace test
