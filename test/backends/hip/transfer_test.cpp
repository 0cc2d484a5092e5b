// Copies, fills and prefetches on the real back end. The stand-in ends the process at a call that would
// block.
#include "base/pages.hpp"
#include "held_queue.hpp"

#include <array>
#include <cstdint>
#include <cstring>
#include <numeric>
#include <optional>

namespace test {
namespace {

constexpr const char* gpus[] = {"hip:0", "hip:1"};

/// The empty one stands for pageable memory.
constexpr std::optional<hc::memory> kinds[] = {std::nullopt, hc::memory::pinned, hc::memory::shared,
                                               hc::memory::device};

/// Bytes of any kind, which count up at first. On the stand-in the host can reach even device memory.
class block {
 public:
  static constexpr std::size_t bytes = 96;

  block(std::optional<hc::memory> kind, const char* gpu, unsigned char first = 0) {
    if (kind) allocation_ = hc::allocate_unique<unsigned char>(bytes, *kind, hc::accelerator(gpu));
    std::iota(get(), get() + bytes, first);
  }

  unsigned char* get() { return allocation_ ? allocation_.get() : pageable_.data(); }
  std::vector<unsigned char> values() { return {get(), get() + bytes}; }

 private:
  std::array<unsigned char, bytes> pageable_ = {};
  hc::unique_ptr<unsigned char> allocation_;
};

/// Submits one command to a held stream and lets it run. Returns its operations, without the closing event.
calls operations_of(const char* gpu,
                    const std::function<hc::completion_future(hc::accelerator_view)>& submit) {
  const held_queue queue(gpu);
  const hc::completion_future done = submit(queue.view);
  calls queued = stand_in::queued(queue.stream);
  queued.pop_back();
  EXPECT_FALSE(done.is_ready());
  stand_in::resume(queue.stream);
  done.get();
  return queued;
}

calls copy_operations(const char* gpu, block from, block to) {
  const calls queued = operations_of(gpu, [&](const hc::accelerator_view& queue) {
    return queue.copy_async(from.get(), to.get(), block::bytes);
  });
  EXPECT_EQ(to.values(), from.values());
  return queued;
}

template <class Element>
calls fill_operations(const char* gpu, hc::memory kind, const Element& element, std::size_t offset = 0) {
  constexpr std::size_t count = 3;
  block filled(kind, gpu);
  std::vector<unsigned char> expected = filled.values();
  for (std::size_t at = 0; at < count; ++at)
    std::memcpy(&expected[offset + at * sizeof element], &element, sizeof element);
  const calls queued = operations_of(gpu, [&](const hc::accelerator_view& queue) {
    return queue.fill_async(reinterpret_cast<Element*>(filled.get() + offset), element, count);
  });
  EXPECT_EQ(filled.values(), expected);
  return queued;
}

TEST(hip, no_copy_blocks_whatever_the_kinds_of_memory) {
  for (const char* const gpu : gpus) {
    for (const auto from : kinds) {
      for (const auto to : kinds) copy_operations(gpu, {from, gpu, 100}, {to, gpu});
    }
  }
}

TEST(hip, no_copy_of_rows_blocks_whatever_the_kinds_of_memory) {
  for (const char* const gpu : gpus) {
    for (const auto kind : {kinds[0], kinds[1], kinds[2]}) {
      block source(kind, gpu);
      const hc::array_view<unsigned char, 2> all(8, 12, source.get());
      const hc::array_view<unsigned char, 2> part = all.section(1, 1, 3, 2);
      hc::array<unsigned char, 2> on_device(3, 2, queue_on(gpu));
      hc::copy_async(part, on_device).get();
      hc::copy_async(on_device, all.section(4, 4, 3, 2)).get();
      all.synchronize();
      EXPECT_EQ(source.get()[6 * 12 + 5], 3 * 12 + 2);
    }
  }
}

TEST(hip, only_amd_copies_shared_memory_on_the_host) {
  for (const hc::memory other : {hc::memory::shared, hc::memory::pinned}) {
    const auto operations = [&](const char* gpu) {
      return copy_operations(gpu, {hc::memory::shared, gpu, 100}, {other, gpu});
    };
    EXPECT_EQ(operations("hip:0"), calls{"hipStreamAddCallback"});
    EXPECT_EQ(operations("hip:1"), calls{"hipMemcpyAsync"});
  }
  EXPECT_EQ(copy_operations("hip:0", {hc::memory::shared, "hip:0", 100}, {hc::memory::device, "hip:0"}),
            calls{"hipMemcpyAsync"});
}

TEST(hip, only_on_amd_does_hc_stage_a_copy_between_gpus_without_peer_access) {
  in_new_process({}, [] {
    for (const int device : {0, 1}) stand_in::forbid_peer_access(device);
    const auto operations = [](const char* gpu) {
      return copy_operations(gpu, {hc::memory::device, "hip:0", 100}, {hc::memory::device, "hip:1"});
    };
    EXPECT_EQ(operations("hip:0"), (calls{"hipMemcpyAsync", "hipMemcpyAsync"}));
    EXPECT_EQ(operations("hip:1"), calls{"hipMemcpyPeerAsync"});
  });
}

TEST(hip, a_fill_that_repeats_a_word_is_one_call) {
  for (const char* const gpu : gpus) {
    for (const hc::memory kind : {hc::memory::shared, hc::memory::device}) {
      EXPECT_EQ(fill_operations(gpu, kind, -1), calls{"hipMemsetAsync"});
      EXPECT_EQ(fill_operations(gpu, kind, std::int16_t{-2}, 2), calls{"hipMemsetD16Async"});
      EXPECT_EQ(fill_operations(gpu, kind, std::array<short, 3>{7, 7, 7}), calls{"hipMemsetD16Async"});
      EXPECT_EQ(fill_operations(gpu, kind, -1.F, 4), calls{"hipMemsetD32Async"});
      EXPECT_EQ(fill_operations(gpu, kind, std::array{1.F, 1.F, 1.F}), calls{"hipMemsetD32Async"});
    }
  }
}

TEST(hip, no_other_fill_blocks) {
  for (const char* const gpu : gpus) {
    for (const hc::memory kind : {hc::memory::pinned, hc::memory::shared, hc::memory::device}) {
      fill_operations(gpu, kind, 1.0);
      fill_operations(gpu, kind, std::array{1.F, 1.F, 2.F});
      fill_operations(gpu, kind, std::array<char, 3>{1, 2, 1});
      fill_operations(gpu, kind, std::array<char, 2>{1, 2}, 1);
      fill_operations(gpu, kind, std::array<char, 4>{1, 2, 3, 4}, 2);
    }
  }
}

TEST(hip, a_prefetch_enters_the_stream_only_where_it_can_act_and_does_not_block) {
  for (const bool can_act : {false, true}) {
    in_new_process({}, [&] {
      stand_in::set_concurrent_managed_access(1, can_act);
      EXPECT_EQ(hc::accelerator("hip:1").info().supports_prefetch, can_act);
      block shared(hc::memory::shared, "hip:1");
      const auto prefetch = [&](const hc::accelerator_view& queue) {
        return queue.prefetch(shared.get(), 1);
      };
      EXPECT_EQ(operations_of("hip:1", prefetch), can_act ? calls{"hipMemPrefetchAsync"} : calls{});
    });
  }
}

TEST(hip, a_blocking_prefetch_starts_in_its_turn_and_holds_up_no_caller) {
  block shared(hc::memory::shared, "hip:0");
  const held_queue queue;
  const std::size_t before = stand_in::calls_of("hipMemPrefetchAsync");
  stand_in::pause_calls("hipMemPrefetchAsync");
  const hc::completion_future moved = queue.view.prefetch(shared.get(), block::bytes);
  queue_on("hip:0").create_marker().get();
  EXPECT_EQ(stand_in::calls_of("hipMemPrefetchAsync"), before);

  stand_in::resume(queue.stream);
  stand_in::await_paused_call();
  const hc::completion_future later = queue.view.create_marker();
  EXPECT_TRUE(ends_unaided(queue_on("hip:0").create_marker()));
  EXPECT_FALSE(moved.is_ready());
  stand_in::resume_calls();
  EXPECT_TRUE(ends_unaided(later));
  moved.get();
}

TEST(hip, a_discard_takes_only_whole_pages) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::vector<std::byte> memory(5 * page);
  std::byte* const start = hc::detail::whole_pages_in(memory.data(), memory.size()).data();
  const auto pages = [&](std::size_t offset, std::size_t bytes) {
    const std::span<std::byte> inner = hc::detail::whole_pages_in(start + offset, bytes);
    return std::pair(inner.empty() ? 0 : static_cast<std::size_t>(inner.data() - start), inner.size());
  };
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(start) % page, 0U);
  EXPECT_EQ(pages(0, 2 * page), std::pair(std::size_t{0}, 2 * page));
  EXPECT_EQ(pages(1, 3 * page), std::pair(page, 2 * page));
  EXPECT_EQ(pages(1, 2 * page - 2).second, 0U);
}

TEST(stand_in, ends_the_process_at_a_call_that_blocks_on_amd) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  block shared(hc::memory::shared, "hip:0");
  block pinned(hc::memory::pinned, "hip:0");
  const held_queue queue;
  auto* const stream = static_cast<hipStream_t>(queue.stream);
  EXPECT_DEATH(hipMemcpyAsync(shared.get(), pinned.get(), 1, hipMemcpyDefault, stream), "blocks");
  EXPECT_DEATH(hipMemcpy2DAsync(shared.get(), 4, shared.get() + 8, 4, 2, 2, hipMemcpyDefault, stream),
               "blocks");
  EXPECT_DEATH(hipMemPrefetchAsync(shared.get(), 1, 0, stream), "blocks");
}

}  // namespace
}  // namespace test
