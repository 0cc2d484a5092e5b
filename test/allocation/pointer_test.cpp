#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"
#include "support/views.hpp"

#include <sys/mman.h>

#include <cstring>
#include <map>

namespace test {
namespace {

TEST(pool, reuses_blocks_within_its_limit) {
  in_new_process({}, [] {
    const hc::memory_pool pool;
    pool.set_limit(5000);
    void* const first = hc::allocate<char>(1000, hc::memory::device);
    EXPECT_EQ(pool.statistics().bytes_in_use, 1024U);
    hc::deallocate(first);
    EXPECT_EQ(pool.statistics().bytes_cached, 1024U);
    EXPECT_FALSE(hc::query_pointer(first));
    EXPECT_THROW(hc::deallocate(first), hc::runtime_exception);
    EXPECT_NE(hc::allocate_unique<char>(1000, hc::memory::pinned).get(), first);
    EXPECT_EQ(hc::allocate_unique<char>(900, hc::memory::device).get(), first);

    hc::deallocate(hc::allocate<char>(4000));
    const hc::pool_statistics counts = pool.statistics();
    EXPECT_EQ(std::tuple(counts.hits, counts.misses, counts.bytes_in_use, counts.peak_bytes_in_use,
                         counts.bytes_cached, counts.limit),
              std::tuple(1U, 3U, 0U, 4096U, 2048U, 5000U));
    pool.trim(1500);
    EXPECT_EQ(pool.statistics().bytes_cached, 1024U);
    pool.set_limit(0);
    EXPECT_EQ(pool.statistics().bytes_cached, 0U);
  });
}

TEST(pool, a_full_cache_drops_a_large_block_for_a_small_one) {
  in_new_process({}, [] {
    hc::memory_pool().set_limit(4096);
    hc::deallocate(hc::allocate<char>(4096));
    hc::deallocate(hc::allocate<char>(256));
    EXPECT_EQ(hc::memory_pool().statistics().bytes_cached, 256U);
  });
}

TEST(pool, gives_every_size_room_enough) {
  const hc::accelerator cpu("cpu");
  for (std::size_t bytes = 1; bytes < 3'000'000; bytes += bytes / 9 + 1) {
    const auto block = hc::allocate_unique<char>(bytes, hc::memory::shared, cpu);
    std::memset(block.get(), 1, bytes);
    const auto facts = hc::query_pointer(&block[bytes - 1]);
    ASSERT_TRUE(facts && facts->start == block.get() && facts->bytes == bytes);
  }
}

TEST(pool, empties_its_cache_before_it_gives_up) {
  in_new_process({{"HC_DEVICE", "checked"}, {"HC_CHECK_MEMORY", "10000"}}, [] {
    hc::memory_pool().set_limit(1 << 20);
    hc::deallocate(hc::allocate<char>(6000, hc::memory::device));
    EXPECT_NO_THROW(hc::deallocate(hc::allocate<char>(10000, hc::memory::device)));
  });
}

TEST(pool, lets_a_queue_reuse_what_only_it_still_uses) {
  in_new_process({}, [] {
    const hc::accelerator_view queue = new_queue();
    const hc::accelerator_view other = new_queue();
    const buffer<int> seen(2);
    const gate shut;
    shut.block(queue);
    int* const first = hc::allocate<int>(1, hc::memory::device, queue);
    queue.fill_async(first, 1, 1).then_copy(queue, first, &seen[0], sizeof(int));
    hc::deallocate(first);

    const auto elsewhere = hc::allocate_unique<int>(1, hc::memory::device, other);
    const auto second = hc::allocate_unique<int>(1, hc::memory::device, queue);
    EXPECT_NE(elsewhere.get(), first);
    EXPECT_EQ(second.get(), first);
    queue.fill_async(second.get(), 2, 1);
    shut.open();
    queue.wait();
    queue.copy(second.get(), &seen[1], sizeof(int));
    EXPECT_EQ(seen.values(), (std::vector{1, 2}));
  });
}

TEST(allocator, puts_standard_containers_where_kernels_reach_them) {
  std::vector<int, hc::allocator<int>> shared = {4};
  hc::pinned_vector<int> pinned = {5};
  append_digit({}, shared.data(), 1).then(append_digit, {}, pinned.data(), 2).get();
  EXPECT_EQ(shared[0] + pinned[0], 93);
  EXPECT_EQ(hc::query_pointer(pinned.data()).value().kind, hc::memory::pinned);

  std::map<int, int, std::less<>, hc::allocator<std::pair<const int, int>>> tree = {{1, 2}};
  EXPECT_EQ(hc::query_pointer(&tree[1]).value().kind, hc::memory::shared);
}

TEST(pointer, a_query_resolves_interior_pointers) {
  const auto numbers = hc::allocate_unique<int>(10, hc::memory::device);
  const hc::pointer_info facts = hc::query_pointer(numbers.get() + 9).value();
  EXPECT_EQ(facts.start, numbers.get());
  EXPECT_EQ(facts.bytes, 40U);
  EXPECT_TRUE(facts.kind == hc::memory::device && facts.owner == hc::accelerator());
  EXPECT_FALSE(hc::query_pointer(numbers.get() + 10));
  EXPECT_FALSE(hc::query_pointer(&facts));
  EXPECT_ERROR(hc::runtime_exception, hc::advise(&facts, 1, hc::advice::read_mostly), "advise",
               "not from hc::allocate");
  EXPECT_ERROR(hc::runtime_exception, hc::set_priority(numbers.get() + 1, 40, hc::memory_priority::low),
               "40 bytes at offset 4");
}

TEST(pointer, existing_memory_can_be_pinned_for_a_while) {
  std::vector<int> numbers(2048, 3);
  {
    const hc::pinned_range pinned(numbers.data(), 2048 * sizeof(int));
    EXPECT_ERROR(hc::runtime_exception, hc::pinned_range(&numbers[5], 4), "overlaps");
    EXPECT_ERROR(hc::runtime_exception, hc::deallocate(numbers.data()), "not from hc::allocate");
    EXPECT_EQ(hc::query_pointer(&numbers[7]).value().kind, hc::memory::pinned);
    append_digit(grid_on(new_queue()), &numbers[7], 4);
  }
  EXPECT_EQ(numbers[7], 34);
  EXPECT_FALSE(hc::query_pointer(numbers.data()));
}

TEST(hint, keeps_its_place_and_harms_no_other_data) {
  const hc::accelerator_view queue = new_queue();
  constexpr std::size_t count = 100000;
  const auto numbers = hc::allocate_unique<int>(count);
  queue.fill_async(numbers.get(), 1, count).get();
  for (const hc::advice use : {hc::advice::read_mostly, hc::advice::prefer_host, hc::advice::prefer_device,
                               hc::advice::huge_pages, hc::advice::none}) {
    hc::advise(numbers.get(), count * sizeof(int), use);
  }
  hc::set_priority(numbers.get(), count * sizeof(int), hc::memory_priority::low);
  const gate shut;
  shut.block(queue);
  const hc::completion_future discarded = queue.discard(&numbers[1], (count - 2) * sizeof(int));
  EXPECT_FALSE(discarded.is_ready());
  shut.open();
  discarded.then(append_digit, grid_on(queue), numbers.get(), 2).get();
  EXPECT_EQ(numbers[0] + numbers[count - 1], 13);
}

TEST(hint, on_the_cpu_maps_and_drops_pages) {
  const hc::accelerator_view queue = queue_on("cpu");
  constexpr std::size_t bytes = std::size_t{8} << 20;
  const auto block = hc::allocate_unique<char>(bytes, hc::memory::shared, queue);
  const auto is_mapped = [&] {
    char* const middle = &block[bytes / 2];
    unsigned char state = 0;
    EXPECT_EQ(mincore(middle - reinterpret_cast<std::uintptr_t>(middle) % 65536, 1, &state), 0);
    return (state & 1U) != 0;
  };
  queue.fill_async(block.get(), 1, bytes).then_discard(queue, block.get(), bytes).get();
  EXPECT_FALSE(is_mapped());
  queue.prefetch(block.get(), bytes).get();
  // Linux has had the call since 5.14. qemu-user accepts any advice, and does nothing.
  if (madvise(nullptr, 0, 23) == 0 && madvise(nullptr, 0, -1) != 0) {
    EXPECT_TRUE(is_mapped());
  }
}

std::string place_of(const void* pointer) {
  return hc::query_pointer(pointer).value().location.value().name();
}

TEST(hint, on_checked_moves_counts_and_poisons) {
  const hc::accelerator device("checked");
  const hc::accelerator_view queue = device.create_view();
  const auto numbers = hc::allocate_unique<int>(100, hc::memory::shared, device);
  const std::uint64_t prefetches = device.transfers().prefetches;
  numbers[0] = numbers[99] = 0;
  EXPECT_EQ(place_of(numbers.get()), "host");
  queue.prefetch(&numbers[50], 50 * sizeof(int)).get();
  EXPECT_EQ(place_of(&numbers[49]) + ' ' + place_of(&numbers[50]), "host checked");
  count_items(grid_on(queue_on("checked:1")), numbers.get()).get();
  EXPECT_EQ(place_of(&numbers[99]), "checked:1");
  queue.prefetch_to_host(numbers.get(), 100 * sizeof(int)).get();
  EXPECT_EQ(device.transfers().prefetches - prefetches, 2U);

  hc::advise(numbers.get(), 100 * sizeof(int), hc::advice::prefer_host);
  count_items(grid_on(queue), numbers.get()).get();
  EXPECT_EQ(place_of(numbers.get()), "host");

  queue.discard(&numbers[99], sizeof(int)).get();
  EXPECT_EQ(numbers[0], 2);
  EXPECT_EQ(numbers[99], -1);
}

TEST(hint, on_checked_priority_decides_what_leaves_a_full_device) {
  in_new_process({{"HC_DEVICE", "checked"}, {"HC_CHECK_MEMORY", "2000"}}, [] {
    const hc::unique_ptr<char> blocks[] = {hc::allocate_unique<char>(1000), hc::allocate_unique<char>(1000),
                                           hc::allocate_unique<char>(1000)};
    hc::set_priority(blocks[0].get(), 1000, hc::memory_priority::high);
    for (const hc::unique_ptr<char>& block : blocks) new_queue().prefetch(block.get(), 1000).get();
    EXPECT_EQ(place_of(blocks[0].get()) + ' ' + place_of(blocks[1].get()) + ' ' + place_of(blocks[2].get()),
              "checked host checked");
  });
}

}  // namespace
}  // namespace test
