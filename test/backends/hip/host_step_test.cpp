// The host's part of transfers: when it runs, on which thread, and how it is ordered with native work.
#include "backends/hip/stager.hpp"
#include "held_queue.hpp"
#include "support/kernels.hpp"

#include <pthread.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <optional>
#include <utility>

namespace test {
namespace {

constexpr const char* dma = "hipMemcpyAsync";
constexpr const char* record = "hipEventRecord";
constexpr const char* callback = "hipStreamAddCallback";
constexpr hc::view_options untimed = {.timestamps = false};
constexpr std::size_t per_buffer = hc::detail::hip::stager::buffer_bytes / sizeof(int);

/// Pageable numbers, and as many in device memory, which the host can read on the stand-in.
struct numbers {
  explicit numbers(std::size_t count, const char* gpu = "hip:0")
      : on_host(count), on_device(hc::allocate_unique<int>(count, hc::memory::device, hc::accelerator(gpu))) {
    std::iota(on_host.begin(), on_host.end(), 1);
    std::fill_n(on_device.get(), count, -1);
  }

  hc::completion_future upload(const hc::accelerator_view& queue) {
    return queue.copy_async(on_host.data(), on_device.get(), on_host.size() * sizeof(int));
  }
  hc::completion_future download(const hc::accelerator_view& queue) {
    return queue.copy_async(on_device.get(), on_host.data(), on_host.size() * sizeof(int));
  }
  bool are_equal() const { return std::equal(on_host.begin(), on_host.end(), on_device.get()); }

  std::vector<int> on_host;
  hc::unique_ptr<int> on_device;
};

bool comes_to_hold(void* stream, const calls& expected) {
  return eventually([&] { return stand_in::queued(stream) == expected; });
}

TEST(stager, fills_the_second_buffer_while_the_first_is_uploaded) {
  numbers data(3 * per_buffer);
  const private_queue queue("hip:0", untimed);
  const hc::completion_future done = data.upload(queue.view);
  EXPECT_TRUE(comes_to_hold(queue.stream, {dma, record, dma}));
  stand_in::step(queue.stream);
  stand_in::step(queue.stream);
  EXPECT_TRUE(comes_to_hold(queue.stream, {dma, dma, record}));
  stand_in::resume(queue.stream);
  EXPECT_TRUE(ends_unaided(done));
  EXPECT_TRUE(data.are_equal());
}

TEST(stager, empties_the_first_buffer_while_the_second_is_downloaded) {
  numbers data(3 * per_buffer);
  const private_queue queue("hip:0", untimed);
  const hc::completion_future done = data.download(queue.view);
  EXPECT_EQ(stand_in::queued(queue.stream), (calls{dma, record, dma, record}));
  stand_in::step(queue.stream);
  stand_in::step(queue.stream);
  EXPECT_TRUE(comes_to_hold(queue.stream, {dma, record, dma, record}));
  EXPECT_TRUE(std::cmp_equal(std::ranges::count(data.on_host, -1), per_buffer));
  stand_in::resume(queue.stream);
  EXPECT_TRUE(ends_unaided(done));
  EXPECT_TRUE(data.are_equal());
}

TEST(stager, issues_a_small_upload_on_an_idle_stream_at_the_call) {
  numbers data(100);
  const private_queue queue("hip:0", untimed);
  const hc::completion_future done = data.upload(queue.view);
  EXPECT_EQ(stand_in::queued(queue.stream), (calls{dma, record}));
  stand_in::resume(queue.stream);
  done.get();
  EXPECT_TRUE(data.are_equal());
}

TEST(stager, reads_the_source_only_after_the_earlier_work) {
  for (const bool is_same_queue : {true, false}) {
    numbers data(1);
    const private_queue first("hip:0", untimed);
    const hc::accelerator_view second = is_same_queue ? first.view : queue_on("hip:0");
    const hc::completion_future done =
        nothing(grid_on(first.view))
            .then_copy(second, data.on_host.data(), data.on_device.get(), sizeof(int));
    data.on_host[0] = 42;
    stand_in::resume(first.stream);
    done.get();
    EXPECT_EQ(*data.on_device.get(), 42);
  }
}

TEST(stager, does_not_make_one_gpu_wait_for_another) {
  numbers stuck(3 * per_buffer);
  numbers other(3 * per_buffer, "hip:1");
  const private_queue queue("hip:0", untimed);
  const hc::completion_future late = stuck.upload(queue.view);
  EXPECT_TRUE(comes_to_hold(queue.stream, {dma, record, dma}));
  EXPECT_TRUE(ends_unaided(other.upload(queue_on("hip:1"))));
  EXPECT_TRUE(other.are_equal());
  stand_in::resume(queue.stream);
  late.get();
}

TEST(stager, no_copy_or_fill_uses_a_callback) {
  constexpr std::optional<hc::memory> kinds[] = {std::nullopt, hc::memory::pinned, hc::memory::shared,
                                                 hc::memory::device};
  const std::size_t before = stand_in::calls_of(callback);
  for (const char* const gpu : {"hip:0", "hip:1"}) {
    const hc::accelerator_view queue = queue_on(gpu);
    for (const std::size_t count : {std::size_t{3}, per_buffer + 1}) {
      std::array<std::vector<double>, 2> pageable = {std::vector(count, 0.5), std::vector(count, 0.5)};
      std::vector<hc::unique_ptr<double>> owned;
      const auto memory = [&](std::optional<hc::memory> kind, std::size_t side) {
        if (!kind) return pageable[side].data();
        return owned.emplace_back(hc::allocate_unique<double>(count, *kind, hc::accelerator(gpu))).get();
      };
      double value = 0.5;
      for (const auto from_kind : kinds) {
        for (const auto to_kind : kinds) {
          double* const from = memory(from_kind, 0);
          double* const to = memory(to_kind, 1);
          if (from_kind) queue.fill_async(from, ++value, count);
          queue.copy_async(from, to, count * sizeof(double)).get();
          EXPECT_TRUE(std::all_of(to, to + count, [&](double each) { return each == value; }));
          owned.clear();
        }
      }
    }
  }
  EXPECT_EQ(stand_in::calls_of(callback), before);
}

TEST(stager, a_fault_between_two_buffers_ends_the_copy) {
  in_new_process(on_gpu, [] {
    numbers data(3 * per_buffer);
    const std::vector<int> before = data.on_host;
    const private_queue queue("hip:0", untimed);
    const hc::completion_future done = data.download(queue.view);
    stand_in::step(queue.stream);
    stand_in::fault(0);
    EXPECT_ERROR(hc::accelerator_view_removed, done.get(), "device fault on hip:0");
    EXPECT_TRUE(data.on_host == before);
  });
}

TEST(stager, a_refusal_of_any_buffer_fails_that_copy_alone) {
  numbers data(3 * per_buffer);
  const hc::accelerator_view queue = queue_on("hip:0");
  for (const auto direction : {&numbers::upload, &numbers::download}) {
    for (const int skipped : {0, 1, 2}) {
      stand_in::fail_call(dma, hipErrorUnknown, skipped);
      EXPECT_ERROR(hc::runtime_exception, (data.*direction)(queue).get(), "hip:0", dma);
    }
    (data.*direction)(queue).get();
    EXPECT_TRUE(data.are_equal());
  }
}

TEST(stager, finishes_a_copy_that_is_pending_at_exit) {
  in_new_process(on_gpu, [] {
    struct checked_at_exit : numbers {
      checked_at_exit() : numbers(3 * per_buffer) {}
      ~checked_at_exit() {
        if (!are_equal()) std::abort();
      }
    };
    static checked_at_exit data;
    data.download(new_queue());
  });
}

TEST(stager, uses_callbacks_if_the_system_refuses_a_thread) {
  in_new_process(on_gpu, [] {
    numbers data(3 * per_buffer);
    const hc::accelerator_view queue = new_queue(untimed);
    pthread_attr_t impossible;
    pthread_attr_init(&impossible);
    pthread_attr_setstacksize(&impossible, std::size_t{1} << 60);
    ASSERT_EQ(pthread_setattr_default_np(&impossible), 0);
    data.upload(queue).get();
    EXPECT_TRUE(data.are_equal());
    EXPECT_EQ(stand_in::calls_of(callback), 3U);
    EXPECT_ERROR(hc::runtime_exception, queue.host_task([] {}).get(), "start of thread hc-gpu-host");
  });
}

/// What a library would do with the handle: copy the last of the numbers on the device.
void read_natively(const hc::accelerator_view& queue, const numbers& data, int* result) {
  auto* const stream = static_cast<hipStream_t>(queue.native_handle());
  const int* const last = data.on_device.get() + data.on_host.size() - 1;
  ASSERT_EQ(hipMemcpyAsync(result, last, sizeof(int), hipMemcpyDefault, stream), hipSuccess);
}

TEST(native_order, holds_for_a_copy_that_had_begun_before_the_handle_was_taken) {
  for (const bool awaits_buffers : {false, true}) {
    numbers data(4 * per_buffer);
    const buffer<int> seen(1, hc::accelerator("hip:0"));
    const private_queue queue("hip:0", untimed);
    data.upload(queue.view);
    if (awaits_buffers) {
      EXPECT_TRUE(comes_to_hold(queue.stream, {dma, record, dma, record}));
    }
    read_natively(queue.view, data, seen.get());
    stand_in::resume(queue.stream);
    queue.view.wait();
    EXPECT_EQ(seen[0], data.on_host.back());
    EXPECT_TRUE(data.are_equal());
  }
}

TEST(native_order, holds_for_a_command_that_waits_for_a_copy_on_another_queue) {
  numbers data(3 * per_buffer);
  const buffer<int> seen(1, hc::accelerator("hip:0"));
  const private_queue other("hip:0", untimed);
  const held_queue queue;
  data.upload(other.view).then(nothing, grid_on(queue.view));
  EXPECT_EQ(stand_in::queued(queue.stream), (calls{"hipStreamWaitEvent", "hipLaunchKernel", record}));
  read_natively(queue.view, data, seen.get());
  stand_in::resume(queue.stream);
  stand_in::resume(other.stream);
  queue.view.wait();
  EXPECT_EQ(seen[0], data.on_host.back());

  const std::size_t before = stand_in::calls_of(callback);
  data.download(other.view).get();
  EXPECT_EQ(stand_in::calls_of(callback), before) << "the other queue goes back to host threads";
}

TEST(hip, a_stream_callback_may_set_a_promise_with_gpu_work_behind_it) {
  const hc::accelerator gpu("hip:0");
  const hc::accelerator_view theirs = gpu.create_view();
  const buffer<int> number(1, gpu);
  hc::promise<> called;
  const hc::completion_future filled = called.get_future().then_fill(gpu.create_view(), number.get(), 5, 1);
  const auto set = [](hipStream_t, hipError_t, void* promise) {
    static_cast<hc::promise<>*>(promise)->set_value();
  };
  ASSERT_EQ(hipStreamAddCallback(static_cast<hipStream_t>(theirs.native_handle()), set, &called, 0),
            hipSuccess);
  filled.get();
  theirs.wait();
  EXPECT_EQ(number[0], 5);
}

}  // namespace
}  // namespace test
