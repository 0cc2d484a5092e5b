#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"

#include <array>
#include <cstdint>
#include <numeric>

namespace test {
namespace {

constexpr hc::memory kinds[] = {hc::memory::shared, hc::memory::device, hc::memory::pinned};

HC_TEST(allocate, gives_aligned_memory_that_kernels_reach) {
  struct alignas(4096) page {
    char bytes[4096];
  };
  const hc::accelerator_view queue = new_queue();
  for (const hc::memory kind : kinds) {
    int* const number = hc::allocate<int>(1, kind);
    page* const pages = hc::allocate<page>(2, kind, hc::accelerator());
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(number) % 256, 0U);
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(pages) % 4096, 0U);
    int result = 0;
    queue.fill_async(pages, {}, 2);
    queue.fill_async(number, 1, 1);
    append_digit(grid_on(queue), number, 2);
    queue.copy(number, &result, sizeof result);
    EXPECT_EQ(result, 12);
    hc::deallocate(number);
    hc::deallocate(pages);
  }
  EXPECT_EQ(hc::allocate<int>(0), nullptr);
  EXPECT_NO_THROW(hc::deallocate(nullptr));
}

TEST(allocate, lowers_the_free_memory_of_the_accelerator) {
  const hc::accelerator device;
  hc::memory_pool(device).trim();
  const std::size_t before = device.free_memory_bytes();
  EXPECT_GT(before, 0U);
  EXPECT_LE(before, device.info().memory_bytes);
  // Other processes change the figure of a CPU and of a GPU at any time.
  if (!device.name().starts_with("checked")) return;
  constexpr std::size_t bytes = std::size_t{1} << 20;
  const char* const block = hc::allocate<char>(bytes, hc::memory::device, device);
  EXPECT_LE(device.free_memory_bytes(), device.info().memory_bytes - bytes);
  hc::deallocate(block);
}

// Peer bugs: a huge size wrapped to zero, and a handled out-of-memory error resurfaced on a later call.
HC_TEST(allocate, refuses_what_cannot_be_met_and_the_next_call_works) {
  for (const hc::memory kind : kinds) {
    EXPECT_ERROR(hc::out_of_memory, static_cast<void>(hc::allocate<double>(SIZE_MAX / 8 + 2, kind)),
                 "2305843009213693953 elements of 8 bytes");
    EXPECT_ERROR(hc::out_of_memory, static_cast<void>(hc::allocate<char>(SIZE_MAX, kind)),
                 "exceed the limit");
    EXPECT_ERROR(hc::out_of_memory, static_cast<void>(hc::allocate<char>(std::size_t{1} << 60, kind)),
                 "no room for 1152921504606846976 bytes");
    EXPECT_NO_THROW(nothing({}).get());
  }
}

HC_TEST(deallocate, refuses_foreign_interior_and_freed_pointers) {
  const int local = 0;
  int* const numbers = hc::allocate<int>(4);
  EXPECT_ERROR(hc::runtime_exception, hc::deallocate(&local), "not from hc::allocate");
  EXPECT_ERROR(hc::runtime_exception, hc::deallocate(numbers + 1), "4 bytes into");
  hc::deallocate(numbers);
  EXPECT_ERROR(hc::runtime_exception, hc::deallocate(numbers), "freed already");
}

// Peer bug: memory was freed, or died before a copy from it, while another queue still used it.
HC_TEST(deallocate, is_deferred_past_queued_and_held_back_work) {
  for (const hc::memory kind : kinds) {
    const hc::accelerator_view queue = new_queue();
    int* const number = hc::allocate<int>(1, kind);
    queue.fill_async(number, 1, 1).get();
    int result = 0;
    const gate device_side;
    host_gate host_side;
    device_side.block(queue);
    const hc::completion_future last =
        hc::when_all(append_digit(grid_on(queue), number, 2), host_side.future())
            .then(append_digit, grid_on(new_queue()), number, 3)
            .then_copy(queue, number, &result, sizeof result);
    hc::deallocate(number);

    int* const other = hc::allocate<int>(1, kind);
    EXPECT_NE(other, number);
    new_queue().fill_async(other, 9, 1).get();
    device_side.open();
    queue.create_marker().wait();
    host_side.open();
    last.get();
    EXPECT_EQ(result, 123);
    hc::deallocate(other);
  }
}

HC_TEST(deallocate, is_deferred_past_host_continuations) {
  int* const number = hc::allocate<int>(1, hc::memory::pinned);
  *number = 77;
  host_gate shut;
  const hc::future<int> read = shut.future().then([number] { return *number; });
  hc::deallocate(number);
  shut.open();
  EXPECT_EQ(read.get(), 77);
}

HC_TEST(copy, goes_between_every_pair_of_memories) {
  // Several staging buffers and pieces, and no multiple of either.
  constexpr std::size_t count = 2'300'001;
  constexpr std::size_t bytes = count * sizeof(int);
  const hc::accelerator_view queue = new_queue();
  std::vector<int> original(count);
  std::vector<int> pageable[2] = {original, original};
  std::vector<int*> places[2];
  for (int side = 0; side < 2; ++side) {
    for (const hc::memory kind : kinds) places[side].push_back(hc::allocate<int>(count, kind));
    places[side].push_back(pageable[side].data());
  }
  std::iota(original.begin(), original.end(), 0);
  std::vector<int> result(count);
  for (int* const from : places[0]) {
    for (int* const to : places[1]) {
      original.front() = ++original.back();
      queue.copy_async(original.data(), from, bytes);
      queue.copy_async(from, to, bytes);
      queue.copy(to, result.data(), bytes);
      EXPECT_TRUE(result == original);
    }
  }
  for (const std::vector<int*>& side : places) std::for_each_n(side.begin(), 3, hc::deallocate);
}

// Peer bug: waiting on the queue or a marker did not cover an asynchronous copy.
HC_TEST(copy, does_not_block_and_is_covered_by_the_queue_and_by_markers) {
  const hc::accelerator_view queue = new_queue();
  int* const on_device = hc::allocate<int>(1, hc::memory::device);
  for (const bool by_marker : {false, true}) {
    int source = 0;
    int destination = 0;
    const gate shut;
    shut.block(queue);
    queue.copy_async(&source, on_device, sizeof source);
    queue.copy_async(on_device, &destination, sizeof source);
    source = 5;
    shut.open();
    by_marker ? queue.create_marker().wait() : queue.wait();
    EXPECT_EQ(destination, 5);
  }
  hc::deallocate(on_device);
}

HC_TEST(copy, refuses_bad_ranges) {
  const hc::accelerator_view queue = new_queue();
  const buffer<int> four(4);
  std::array<int, 8> host = {};
  using error = hc::runtime_exception;
  EXPECT_ERROR(error, queue.copy_async(nullptr, host.data(), 4), "copy on", "source of 4 bytes is null");
  EXPECT_ERROR(error, queue.copy_async(host.data(), &four[1], 16), "destination of 16 bytes at offset 4",
               "allocation of 16");
  EXPECT_ERROR(error, queue.copy_async(host.data(), &host[1], 8), "overlap");
  EXPECT_ERROR(error, queue.copy_async(host.data(), four.get(), SIZE_MAX), "exceed the limit");
  EXPECT_ERROR(error, queue.fill_async(four.get(), 1, 5), "fill on", "20 bytes");
  EXPECT_ERROR(error, queue.fill_async(four.get(), 1, SIZE_MAX / 4 + 2), "exceed the limit");
  EXPECT_ERROR(error, queue.prefetch(four.get(), 17), "prefetch on", "17 bytes");
  EXPECT_NO_THROW(queue.copy(nullptr, nullptr, 0));
  EXPECT_NO_THROW(queue.prefetch(nullptr, 0).get());
  EXPECT_EQ(four.count_of(0), 4U);
}

template <class T>
void expect_fill(const T& value, std::size_t count) {
  const hc::accelerator_view queue = new_queue();
  for (const hc::memory kind : kinds) {
    T* const elements = hc::allocate<T>(count + 2, kind);
    std::vector<T> result(count + 2);
    queue.fill_async(elements, T{}, count + 2);
    queue.fill_async(elements + 1, value, count);
    queue.copy(elements, result.data(), result.size() * sizeof(T));
    EXPECT_EQ(static_cast<std::size_t>(std::count(result.begin() + 1, result.end() - 1, value)), count);
    EXPECT_TRUE(result.front() == T{} && result.back() == T{});
    hc::deallocate(elements);
  }
}

HC_TEST(fill, sets_exactly_its_elements_of_any_size) {
  expect_fill<char>('x', 1001);
  expect_fill(-1, 0);
  expect_fill(-1, 3);
  expect_fill(1.5, 300001);
  expect_fill(std::array<char, 3>{1, 2, 3}, 100000);
  expect_fill(std::array<int, 5000>{1, 2, 3}, 7);
}

HC_TEST(deallocate, is_deferred_past_what_an_earlier_continuation_launches) {
  in_new_process({{"HC_DEVICE", "checked"}, {"HC_CHECK_DELAY", "40000"}}, [] {
    int* const number = hc::allocate<int>(1);
    *number = 7;
    int seen = 0;
    host_gate shut;
    const auto launched = shut.future().then([&] {
      return std::vector{
          hc::parallel_for_each(new_queue(), hc::extent<1>(1), [&](hc::index<1>) { seen = *number; })};
    });
    hc::deallocate(number);
    shut.open();
    EXPECT_TRUE(ends_unaided(launched.get().front()));
    EXPECT_EQ(seen, 7);
  });
}

}  // namespace
}  // namespace test
