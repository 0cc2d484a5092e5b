#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"
#include "support/views.hpp"

#include <memory>
#include <stdexcept>
#include <thread>

namespace test {
namespace {

// Kernels that are written in this file do what only a host can, and run on `checked`.

constexpr std::uint64_t cell = sizeof(int);

struct coherence : testing::Test {
  hc::accelerator device = with_own_memory();
  hc::accelerator_view queue = device.create_view();
  transfer_meter meter{device};
  std::vector<int> numbers = counting(100);
};

TEST_F(coherence, data_moves_once_and_only_when_stale) {
  const hc::array_view<int> cells(100, numbers);
  const hc::array_view<const int> read_only = cells;
  update(queue, cells, 1, 1);
  update(device.create_view(), cells, 2, 0).wait();
  EXPECT_EQ(meter.take(), (moved{100 * cell, 0}));
  EXPECT_EQ(numbers[1], 1);

  EXPECT_EQ(read_only[1], 4);
  EXPECT_EQ(sum_on(queue, cells), 10100);
  EXPECT_EQ(read_only[2], 6);
  EXPECT_EQ(meter.take(), (moved{0, 100 * cell}));

  cells[0] = 1002;
  EXPECT_EQ(sum_on(queue, cells), 11100);
  EXPECT_EQ(meter.take(), (moved{100 * cell, 0}));
}

TEST_F(coherence, on_the_cpu_nothing_is_copied) {
  const hc::array_view<int> cells(100, numbers);
  update(queue_on("cpu"), cells, 0, 7).wait();
  EXPECT_EQ(numbers[99], 7);
  EXPECT_EQ(hc::accelerator("cpu").transfers().copies, 0U);
}

TEST_F(coherence, a_row_moves_a_row_and_a_block_moves_in_one_copy) {
  const hc::array_view<int, 2> grid(10, 10, numbers);
  update(queue, grid[3], -1, 0);
  EXPECT_EQ(meter.take(), (moved{10 * cell, 0}));
  EXPECT_EQ(grid[4][0], 40);
  EXPECT_EQ(grid[3].section(2, 2)[1], -33);
  EXPECT_EQ(meter.take(), (moved{0, 2 * cell}));

  update(queue, grid.section(5, 2, 4, 3), 1, 0);
  EXPECT_EQ(meter.take(), (moved{12 * cell, 0}));
  EXPECT_EQ(meter.copies, 1U);
}

TEST_F(coherence, a_face_moves_in_one_copy_and_so_does_a_copy_between_faces) {
  const std::vector<int> values = counting(std::size_t{6} * 7 * 8);
  hc::array<int, 3> cube(hc::extent<3>(6, 7, 8), values.begin(), queue);
  const hc::array_view<int, 3> all = cube;
  const hc::extent<3> face(4, 5, 1);
  meter.take();
  hc::copy(all.section(hc::index<3>(1, 1, 6), face), all.section(hc::index<3>(1, 1, 0), face));
  EXPECT_EQ(meter.take(), (moved{0, 0}));
  EXPECT_EQ(meter.copies, 1U);
  EXPECT_EQ(all.section(hc::index<3>(1, 1, 0), face)(2, 3, 0), 3 * 56 + 4 * 8 + 6);
  EXPECT_EQ(meter.take(), (moved{0, 20 * cell}));
  EXPECT_EQ(meter.copies, 1U);
}

TEST_F(coherence, a_small_blocking_copy_on_the_host_keeps_its_place_among_the_users) {
  const hc::array_view<int, 2> grid(10, 10, numbers);
  const hc::array_view<int, 2> seen(10, 1);
  transcribe(queue, grid.section(0, 0, 10, 1), seen);
  update(queue_on("cpu"), grid.section(0, 9, 10, 1), 2, 0);
  hc::copy(grid.section(0, 9, 10, 1), grid.section(0, 0, 10, 1));
  hc::copy(grid.section(0, 0, 10, 1), grid.section(0, 1, 10, 1));
  EXPECT_EQ(seen(4, 0), 40);
  EXPECT_EQ(sum_on(queue, grid[4].section(0, 2)), 2 * 98);
  hc::copy(grid.section(0, 2, 10, 1), grid.section(0, 1, 10, 1));
  EXPECT_EQ(sum_on(queue, grid[4].section(0, 2)), 98 + 42);
}

// Peer bug: syncing one subview cleared the dirty flag of its sibling.
TEST_F(coherence, sibling_sections_are_tracked_apart) {
  const hc::array_view<int> cells(100, numbers);
  update(queue, cells, 0, 0);
  cells.section(0, 50)[0] = 1;
  cells.section(50, 50)[0] = 2;
  EXPECT_EQ(sum_on(queue, cells.section(0, 50)), 1);
  EXPECT_EQ(sum_on(queue, cells.section(50, 50)), 2);
}

TEST_F(coherence, discarding_saves_transfers_for_exactly_those_elements) {
  {
    const hc::array_view<int, 2> grid(10, 10, numbers);
    grid.section(0, 0, 10, 4).discard_data();
    assign(queue, grid.section(0, 0, 10, 4), -1);
    EXPECT_EQ(meter.take(), (moved{0, 0}));
    grid.section(0, 0, 10, 1).discard_data();
  }
  EXPECT_EQ(meter.take(), (moved{0, 30 * cell}));
  EXPECT_EQ(std::vector(&numbers[10], &numbers[15]), (std::vector{10, -1, -1, -1, 14}));
}

TEST_F(coherence, a_long_column_is_discarded_exactly_too) {
  std::vector<int> tall = counting(4000);
  const hc::array_view<int, 2> grid(2000, 2, tall);
  update(queue, grid, 1, 1);
  grid.section(0, 0, 2000, 1).discard_data();
  assign(queue, grid.section(0, 0, 2000, 1), 0);
  EXPECT_EQ(grid(1000, 0), 0);
  EXPECT_EQ(grid(1000, 1), 2002);
}

TEST_F(coherence, synchronize_and_refresh_deal_with_the_source) {
  const hc::array_view<int> cells(100, numbers);
  update(queue, cells, 0, 1);
  cells.section(0, 10).synchronize();
  EXPECT_EQ(numbers[9] + numbers[10], 11);
  cells.synchronize_async().get();
  EXPECT_EQ(numbers[99], 1);
  meter.take();

  numbers[5] = 101;
  cells.section(5, 1).refresh();
  cells.synchronize_to(queue);
  EXPECT_EQ(meter.take(), (moved{cell, 0}));
  EXPECT_EQ(sum_on(queue, cells), 200);
  EXPECT_EQ(meter.take(), (moved{0, 0}));
}

TEST_F(coherence, an_array_is_the_source_of_its_views_and_they_outlive_it) {
  auto owner = std::make_unique<hc::array<int>>(100, numbers.begin(), queue);
  const hc::array_view<int> cells = *owner;
  EXPECT_EQ(meter.take(), (moved{100 * cell, 0}));
  cells.section(0, 1)[0] = 50;
  cells.synchronize();
  EXPECT_EQ(meter.take(), (moved{cell, cell}));
  owner.reset();
  EXPECT_EQ(sum_on(queue, cells), 5000);
}

TEST_F(coherence, only_the_last_view_writes_back) {
  {
    const hc::array_view<int> cells(100, numbers);
    update(queue, cells.section(0, 1), 0, 9).wait();
    EXPECT_EQ(numbers[0], 0);
  }
  EXPECT_EQ(numbers[0], 9);
}

TEST_F(coherence, launches_order_themselves_across_all_accelerators_with_no_host_wait) {
  const hc::array_view<int> number(1, numbers);
  const buffer<int> later;
  const hc::accelerator_view last = device.create_view();
  const gate shut;
  shut.block(queue);
  update(queue, number, 10, 1);
  update(queue_on("checked:1"), number, 10, 2);
  update(new_queue(), number, 10, 3);
  update(queue_on("cpu"), number, 10, 4);
  update(last, number, 10, 5);
  const hc::completion_future behind = count_items(grid_on(last), later.get());
  EXPECT_EQ(behind.wait_for(std::chrono::milliseconds(3)), std::future_status::timeout);
  shut.open();
  EXPECT_TRUE(ends_unaided(behind));
  EXPECT_EQ(number[0], 12345);
}

TEST_F(coherence, a_writer_waits_for_earlier_readers) {
  const hc::array_view<int, 2> cells(1, 100, numbers);
  const hc::array_view<int, 2> seen(1, 100);
  const gate shut;
  shut.block(queue);
  transcribe(queue, cells, seen);
  const hc::completion_future overwritten = assign(device.create_view(), cells, -1);
  EXPECT_EQ(overwritten.wait_for(std::chrono::milliseconds(3)), std::future_status::timeout);
  shut.open();
  EXPECT_EQ(seen(0, 42), 42);
}

TEST_F(coherence, the_host_waits_only_for_the_writers_of_what_it_reads) {
  const hc::array_view<int, 2> grid(10, 10, numbers);
  const hc::array_view<int, 2> scratch(1, 10);
  const gate shut;
  update(queue, grid[0], 1, 5);
  shut.block(queue);
  update(queue, grid[1], 1, 5);
  transcribe(queue, grid.section(0, 0, 1, 10), scratch);
  const hc::completion_future stuck = grid[1].synchronize_async();
  EXPECT_EQ(grid[0][1], 6);
  EXPECT_FALSE(stuck.is_ready());
  shut.open();
}

TEST_F(coherence, an_upload_overlaps_with_the_kernel_before_it) {
  const hc::array_view<int> cells(100, numbers);
  const gate shut;
  shut.block(queue);
  update(queue, cells.section(0, 50), 1, 1);
  // To write the host's copy of those elements, it would have to wait for the upload.
  cells.section(0, 50).discard_data();
  cells.section(0, 50)[0] = 7;
  shut.open();
  EXPECT_EQ(sum_on(queue, cells.section(0, 1)), 7);
}

struct increment {
  hc::array_view<int> cells;
  void operator()(hc::index<1> i) const { cells[i] += 1; }
};

TEST(held_back_view, is_bound_on_release) {
  std::vector<int> number = {0};
  const hc::array_view<int> cells(1, number);
  host_gate shut;
  const hc::completion_future held = shut.future()
                                         .then([cells] { cells[0] *= 10; })
                                         .then(queue_on("checked"), cells.extent, increment{cells});
  // On the test's own thread, `checked` would warn of this access.
  hc::completion_future().then([cells] { cells[0] = 4; }).get();
  shut.open();
  held.get();
  EXPECT_EQ(cells[0], 41);
}

TEST(held_back_view, is_written_back_whoever_drops_the_last_view) {
  for (const bool by_continuation : {false, true}) {
    std::vector<int> number = {1};
    const hc::accelerator_view queue = queue_on("checked");
    host_gate shut;
    std::jthread opener;
    {
      const hc::array_view<int> cells(1, number);
      const hc::completion_future start = by_continuation ? shut.future().then([cells] {}) : shut.future();
      start.then(queue, cells.extent, increment{cells});
      if (!by_continuation) opener = std::jthread([&] { shut.open(); });
    }
    if (by_continuation) {
      shut.open();
      hc::accelerator("host").get_default_view().wait();
      queue.wait();
    }
    EXPECT_EQ(number[0], 2);
  }
}

hc::completion_future fail_writing(const hc::accelerator_view& queue, const hc::array_view<int>& cells) {
  return hc::parallel_for_each(queue, hc::extent<1>(1),
                               [cells](hc::index<1>) { throw std::domain_error("bad item"); });
}

TEST(view_failure, reaches_readers_until_it_is_delivered) {
  for (const char* const name : {"cpu", "checked"}) {
    std::vector<int> numbers = counting(4);
    const hc::array_view<int> cells(4, numbers);
    const hc::accelerator_view queue = queue_on(name);
    fail_writing(queue, cells.section(0, 2));
    EXPECT_EQ(sum_on(queue, cells.section(2, 2)), 5);
    const hc::completion_future reader = update(queue_on("checked:1"), cells, 1, 0);
    EXPECT_ERROR(std::domain_error, cells[0], "bad item");
    EXPECT_THROW(reader.get(), std::domain_error);
    EXPECT_EQ(cells[1], 1);
    EXPECT_NO_THROW(queue.wait());
  }
}

TEST(view_failure, ends_with_a_discard_and_otherwise_goes_to_the_queue) {
  std::vector<int> numbers = counting(4);
  const hc::accelerator_view queue = queue_on("checked");
  {
    const hc::array_view<int> cells(4, numbers);
    fail_writing(queue, cells);
    cells.section(0, 2).discard_data();
    EXPECT_NO_THROW(assign(queue, cells.section(0, 2).view_as(hc::extent<2>(1, 2)), 8).get());
  }
  EXPECT_ERROR(std::domain_error, queue.wait(), "bad item");
  EXPECT_EQ(numbers, (std::vector{8, 8, 2, 3}));
}

TEST(checked_view, an_index_out_of_bounds_names_the_kernel_and_the_item) {
  const hc::accelerator_view queue = queue_on("checked");
  const hc::array_view<int, 2> grid(3, 4);
  const auto off_by_one = [=](hc::index<2> i) { grid(i[0], i[0] == 1 ? i[1] + 1 : i[1]) = 0; };
  EXPECT_ERROR(hc::runtime_exception, hc::parallel_for_each(queue, grid.extent, off_by_one, "shift").get(),
               "launch of shift on checked, item (1, 3): index (1, 4) is outside the view's extent (3, 4)");
  const auto bad_row = [=](hc::index<1> i) { grid[i[0] - 1][0] = 0; };
  EXPECT_ERROR(hc::runtime_exception, hc::parallel_for_each(queue, hc::extent<1>(2), bad_row).get(),
               "item (0)", "projection");
  EXPECT_NO_THROW(assign(queue, grid, 1).get());
}

TEST(checked_view, what_a_gpu_could_not_use_fails) {
  const hc::accelerator_view queue = queue_on("checked");
  const hc::extent<1> one(1);
  hc::array<int> owner(1, queue);
  owner[0] = 0;
  int number = 0;
  const hc::pointer_holder<int> holder = &number;
  using error = hc::runtime_exception;
  EXPECT_ERROR(error, hc::parallel_for_each(queue, one, [&](hc::index<1>) { owner[0] = 1; }).get(),
               "capture an array_view");
  EXPECT_ERROR(error, hc::parallel_for_each(queue, one, [owner](hc::index<1>) {}),
               "captures an array by value");
  EXPECT_ERROR(error, hc::parallel_for_each(queue, one, [=](hc::index<1>) { *holder = 1; }).get(), "item (0)",
               "pointer_holder");
  EXPECT_EQ(number, 0);
}

const std::vector<variable> small_device = {{"HC_DEVICE", "checked"}, {"HC_CHECK_MEMORY", "40000"}};
constexpr int quarter = 2500;

TEST(eviction, lets_views_of_three_times_the_memory_finish) {
  in_new_process(small_device, [] {
    const hc::accelerator_view queues[] = {new_queue(), new_queue()};
    std::vector<int> numbers(quarter, 1);
    std::vector<hc::array_view<int>> views = {hc::array_view<int>(quarter, numbers)};
    while (views.size() < 12) views.emplace_back(*std::make_unique<hc::array<int>>(views.front()));
    for (int round = 0; round < 3; ++round) {
      for (int each = 0; each < 12; ++each) update(queues[(each + round) % 2], views[each], 10, each % 10);
    }
    for (int each = 0; each < 12; ++each) EXPECT_EQ(views[each][quarter - 1], 1000 + 111 * (each % 10));
    EXPECT_LE(hc::accelerator().transfers().bytes_to_device, std::uint64_t{12} * 4 * quarter * cell);
  });
}

TEST(eviction, refuses_no_thread_whose_view_fits_by_itself) {
  std::vector<variable> environment = small_device;
  environment.push_back({"HC_CHECK_DELAY", "0"});
  in_new_process(environment, [] {
    const auto work = [] {
      constexpr int rounds = 50;
      const hc::accelerator_view queue = new_queue();
      std::vector<int> numbers(std::size_t{3} * quarter);
      const hc::array_view<int> cells(numbers.size(), numbers);
      for (int round = 0; round < rounds; ++round) update(queue, cells, 1, 1);
      EXPECT_EQ(cells[0], rounds);
    };
    const std::jthread rivals[] = {std::jthread(work), std::jthread(work), std::jthread(work)};
  });
}

TEST(eviction, lets_one_view_of_three_times_the_memory_finish_by_sections) {
  in_new_process(small_device, [] {
    std::vector<int> numbers(std::size_t{12} * quarter);
    const hc::array_view<int> cells(numbers.size(), numbers);
    for (int half = 0; half < 23; ++half)
      update(new_queue(), cells.section(half * quarter / 2, quarter), 1, 1);
    EXPECT_ERROR(hc::out_of_memory, update(new_queue(), cells, 0, 0), "on checked", "120000 bytes", "40000");
    cells.synchronize();
    EXPECT_EQ(std::count(numbers.begin(), numbers.end(), 2), 11 * quarter);
    EXPECT_EQ(sum_on(new_queue(), cells.section(0, 10)), 10);
  });
}

TEST(eviction, takes_the_lowest_priority_and_then_the_least_recently_used) {
  in_new_process(small_device, [] {
    const hc::accelerator_view queue = new_queue();
    const std::vector<int> ones(quarter, 1);
    std::vector<hc::array_view<const int>> views;
    views.reserve(6);
    for (int each = 0; each < 6; ++each) views.emplace_back(quarter, ones);
    transfer_meter meter{hc::accelerator()};
    const auto was_resident = [&](int each) {
      meter.take();
      EXPECT_EQ(sum_on(queue, views[each]), quarter);
      return meter.take() == moved{};
    };
    hc::set_priority(views[0], hc::memory_priority::high);
    hc::set_priority(views[3], hc::memory_priority::low);
    for (const int each : {0, 1, 2, 3, 4, 5}) EXPECT_FALSE(was_resident(each));
    for (const int each : {0, 2, 4, 5}) EXPECT_TRUE(was_resident(each)) << each;
  });
}

TEST(eviction, makes_room_for_pointers_and_for_sections_that_fit_only_alone) {
  in_new_process(small_device, [] {
    std::vector<int> numbers = counting(std::size_t{2} * quarter);
    const hc::array_view<int, 2> from(2, quarter, numbers);
    const hc::array_view<int, 2> to(2, quarter);
    update(new_queue(), from, 1, 1);
    const auto most = hc::allocate_unique<char>(30000, hc::memory::device);
    transcribe(new_queue(), from.section(1, 0, 1, 1000), to.section(0, 0, 1, 1000));
    EXPECT_EQ(to(0, 999), quarter + 1000);
  });
}

TEST(eviction, a_column_of_a_view_that_exceeds_the_device_needs_room_only_for_itself) {
  in_new_process(small_device, [] {
    std::vector<int> numbers = counting(std::size_t{1000} * 100);
    std::vector<int> expected = numbers;
    const hc::array_view<int, 2> grid(1000, 100, numbers);
    transfer_meter meter{hc::accelerator()};
    for (int again = 0; again < 2; ++again) update(new_queue(), grid.section(0, 7, 1000, 2), 1, 1);
    EXPECT_EQ(meter.take(), (moved{2000 * cell, 0}));
    EXPECT_EQ(meter.copies, 1U);
    EXPECT_LT(hc::memory_pool(hc::accelerator()).statistics().bytes_in_use, 2600 * cell);
    EXPECT_EQ(grid[500][8], 50010);

    // Each of these overlaps the one before, and together they exceed the device.
    for (int column = 0; column < 40; ++column) update(new_queue(), grid.section(0, column, 1000, 3), 1, 1);
    transcribe(new_queue(), grid.section(0, 5, 1000, 1), grid.section(0, 90, 1000, 1));
    hc::copy(grid.section(0, 90, 1000, 1), grid.section(0, 91, 1000, 1));
    grid.synchronize();
    for (int* row = expected.data(); row != expected.data() + expected.size(); row += 100) {
      for (const int column : {7, 7, 8, 8}) ++row[column];
      for (int touch = 0; touch < 40 * 3; ++touch) ++row[touch / 3 + touch % 3];
      row[90] = row[91] = row[5];
    }
    EXPECT_EQ(numbers, expected);
  });
}

TEST(eviction, spares_other_views_when_only_packing_can_help) {
  in_new_process(small_device, [] {
    const std::vector<int> ones(quarter, 1);
    const hc::array_view<const int> table(quarter, ones);
    const hc::array_view<int, 2> from(70, 100);
    const hc::array_view<int, 2> to(70, 100);
    EXPECT_EQ(sum_on(new_queue(), table), quarter);
    transfer_meter meter{hc::accelerator()};
    transcribe(new_queue(), from.section(0, 3, 70, 1), to.section(0, 4, 70, 1)).get();
    EXPECT_EQ(sum_on(new_queue(), table), quarter);
    EXPECT_EQ(meter.take(), moved{});
  });
}

TEST(eviction, columns_that_overlap_in_one_kernel_alias_when_they_are_packed) {
  in_new_process(small_device, [] {
    std::vector<int> numbers(std::size_t{40} * 20 * 100, 1);
    const hc::array_view<int, 3> cube(40, 20, 100, numbers);
    const hc::array_view<int, 3> face = cube.section(hc::index<3>(0, 0, 50), hc::extent<3>(40, 20, 1));
    const hc::array_view<const int, 3> slab = cube.section(hc::index<3>(1, 1, 49), hc::extent<3>(38, 18, 3));
    hc::parallel_for_each(hc::extent<2>(38, 18), [=](hc::index<2> i) {
      face(i[0] + 1, i[1] + 1, 0) = i[0] * 100 + i[1];
      face(i[0] + 1, i[1] + 1, 0) += slab(i[0], i[1], 0) + slab(i[0], i[1], 1) + slab(i[0], i[1], 2);
    });
    EXPECT_EQ(cube(31, 6, 50), 2 * 3005 + 2);
    EXPECT_EQ(cube(39, 6, 50), 1);
  });
}

// Peer bug: an out-of-memory error that was handled resurfaced on a later call.
TEST(eviction, an_array_that_cannot_fit_throws_and_the_next_launch_works) {
  EXPECT_ERROR(hc::out_of_memory, (hc::array<char, 2>(1 << 30, 1 << 29)),
               "no room for 576460752303423488 bytes");
  EXPECT_NO_THROW(nothing({}).get());
}

}  // namespace
}  // namespace test
