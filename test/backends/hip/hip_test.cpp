#include "control.hpp"
#include "held_queue.hpp"
#include "module/report.hpp"
#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"
#include "support/views.hpp"

#include <atomic>
#include <chrono>
#include <thread>

namespace test {
namespace {

// The real back end, on the stand-in for the HIP library.

TEST(hip, a_future_is_ready_only_when_its_event_is) {
  const buffer<int> counter;
  const held_queue queue("hip:1");
  const hc::completion_future launched = count_items(grid_on(queue.view), counter.get());
  stand_in::step(queue.stream);
  EXPECT_EQ(counter[0], 1);
  EXPECT_EQ(launched.wait_for(std::chrono::milliseconds(2)), std::future_status::timeout);
  stand_in::step(queue.stream);
  EXPECT_TRUE(ends_unaided(launched));
}

TEST(hip, a_continuation_waits_on_the_device_even_across_gpus) {
  const held_queue first;
  const held_queue second("hip:1");
  const hc::completion_future launched = nothing(grid_on(first.view)).then(nothing, grid_on(first.view));
  EXPECT_EQ(stand_in::queued(first.stream).size(), 4U);
  launched.then(nothing, grid_on(second.view));
  EXPECT_EQ(stand_in::queued(second.stream),
            (calls{"hipStreamWaitEvent", "hipLaunchKernel", "hipEventRecord"}));
}

TEST(hip, a_stream_never_waits_for_the_host_and_a_chain_is_released_whole) {
  const held_queue first;
  const held_queue second;
  host_gate shut;
  shut.future().then(nothing, grid_on(first.view)).then(nothing, grid_on(second.view));
  EXPECT_EQ(stand_in::queued(first.stream), calls{});
  EXPECT_EQ(stand_in::queued(second.stream), calls{});
  shut.open();
  EXPECT_TRUE(eventually([&] { return stand_in::queued(second.stream).size() == 3; }));
  EXPECT_EQ(stand_in::queued(first.stream).size(), 2U);
}

TEST(hip, a_grid_beyond_the_hardware_is_split) {
  const held_queue queue("hip:1");
  nothing({.gridDim = {15, 5, 4}, .groupDim = {1, 1, 1}, .view = queue.view});
  const calls queued = stand_in::queued(queue.stream);
  EXPECT_EQ(std::count(queued.begin(), queued.end(), "hipLaunchKernel"), 3 * 1 * 2);
}

TEST(hip, priorities_reach_the_driver) {
  const auto level = [](hc::queue_priority priority) {
    return stand_in::priority_of(hc::accelerator("hip").create_view({.priority = priority}).native_handle());
  };
  EXPECT_EQ(level(hc::priority_high), -1);
  EXPECT_EQ(level(hc::priority_normal), 0);
  EXPECT_EQ(level(hc::priority_low), 1);
}

TEST(hip, advice_reaches_the_driver) {
  using advised = std::vector<std::pair<hipMemoryAdvise, int>>;
  const auto shared = hc::allocate_unique<int>(1, hc::memory::shared, hc::accelerator("hip:0"));
  const auto told = [&](hc::advice use) {
    stand_in::take_advice();
    hc::advise(shared.get(), sizeof(int), use);
    return stand_in::take_advice();
  };
  EXPECT_EQ(told(hc::advice::read_mostly), (advised{{hipMemAdviseSetReadMostly, 0}}));
  EXPECT_EQ(told(hc::advice::prefer_device), (advised{{hipMemAdviseSetPreferredLocation, 0}}));
  EXPECT_EQ(told(hc::advice::prefer_host),
            (advised{{hipMemAdviseSetPreferredLocation, hipCpuDeviceId}, {hipMemAdviseSetAccessedBy, 0}}));
  EXPECT_EQ(told(hc::advice::none), advised{});
}

TEST(hip, an_adopted_stream_orders_foreign_work_and_stays_the_users) {
  const buffer<int> number(1, hc::accelerator("hip:0"));
  hipStream_t stream = nullptr;
  ASSERT_EQ(hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, 0), hipSuccess);
  {
    const hc::accelerator_view queue = hc::accelerator("hip:0").adopt_view(stream);
    EXPECT_EQ(queue.native_handle(), stream);
    stand_in::hold(stream);
    ASSERT_EQ(hipMemsetAsync(number.get(), 4, 1, stream), hipSuccess);
    append_digit(grid_on(queue), number.get(), 2);
    stand_in::resume(stream);
    queue.wait();
    EXPECT_EQ(number[0], 42);

    stand_in::hold(stream);
    ASSERT_EQ(hipMemsetAsync(number.get(), 7, 1, stream), hipSuccess);
    const std::jthread releaser([&] {
      EXPECT_TRUE(eventually([&] { return stand_in::queued(stream).size() == 2; }));
      stand_in::resume(stream);
    });
    queue.wait();
    EXPECT_EQ(number[0], 7);
  }
  EXPECT_EQ(hipStreamDestroy(stream), hipSuccess);
}

TEST(hip, free_memory_is_that_of_the_gpu_that_is_asked) {
  constexpr std::size_t bytes = std::size_t{64} << 20;
  const hc::accelerator second("hip:1");
  const char* const block = hc::allocate<char>(bytes, hc::memory::device, second);
  EXPECT_LE(second.free_memory_bytes(), stand_in::device_memory_bytes - bytes);
  hc::deallocate(block);
}

TEST(hip, leaves_the_current_device_and_the_last_error_alone) {
  ASSERT_EQ(hipSetDevice(1), hipSuccess);
  const hc::accelerator first("hip:0");
  int pageable = 0;
  int* const number = hc::allocate<int>(1, hc::memory::device, first);
  EXPECT_THROW(
      static_cast<void>(hc::allocate<char>(2 * stand_in::device_memory_bytes, hc::memory::device, first)),
      hc::out_of_memory);
  const hc::accelerator_view queue = first.create_view();
  queue.copy_async(&pageable, number, sizeof pageable).then(append_digit, grid_on(queue), number, 1).get();
  queue.flush();
  hc::deallocate(number);

  int current = -1;
  EXPECT_EQ(hipGetDevice(&current), hipSuccess);
  EXPECT_EQ(current, 1);
  EXPECT_EQ(hipGetLastError(), hipSuccess);
  EXPECT_EQ(hipSetDevice(0), hipSuccess);
}

TEST(hip, keeps_an_error_that_the_user_has_not_read) {
  const held_queue queue;
  const hc::completion_future launched = nothing(grid_on(queue.view));
  ASSERT_EQ(hipSetDevice(-1), hipErrorInvalidValue);
  const std::jthread releaser([&, before = stand_in::calls_of("hipEventQuery")] {
    EXPECT_TRUE(eventually([&] { return stand_in::calls_of("hipEventQuery") > before + 100; }));
    stand_in::resume(queue.stream);
  });
  queue.view.flush();
  launched.get();
  EXPECT_EQ(hipGetLastError(), hipErrorInvalidValue);
}

TEST(hip, a_kernel_that_is_loading_holds_up_no_other_thread) {
  in_new_process(on_gpu, [] {
    const buffer<int> counter;
    nothing({}).get();
    stand_in::pause_calls("hipFuncGetAttributes");
    const std::jthread loader([&] { count_items({}, counter.get()).get(); });
    stand_in::await_paused_call();
    nothing(grid_on(new_queue())).get();
    stand_in::resume_calls();
  });
}

TEST(hip, a_slow_transfer_of_a_view_holds_up_no_other_thread_on_its_queue) {
  in_new_process(on_gpu, [] {
    const hc::accelerator_view queue = new_queue();
    std::vector<int> numbers = counting(4);
    const hc::array_view<int> cells(4, numbers);
    stand_in::pause_calls("hipMemcpyAsync");
    std::jthread uploader([&] { update(queue, cells, 2, 1); });
    stand_in::await_paused_call();
    nothing(grid_on(queue)).get();
    stand_in::resume_calls();
    uploader.join();
    EXPECT_EQ(cells[3], 7);
  });
}

TEST(hip, a_command_behind_a_blocking_marker_keeps_its_place_while_its_view_is_transferred) {
  in_new_process(on_gpu, [] {
    const hc::accelerator_view queue = new_queue();
    std::vector<int> numbers = counting(4);
    const hc::array_view<int> cells(4, numbers);
    hc::promise<void> start;
    queue.create_blocking_marker(start.get_future());
    update(queue, cells, 2, 0);
    stand_in::pause_calls("hipMemcpyAsync");
    const std::jthread starter([&] { start.set_value(); });
    stand_in::await_paused_call();
    update(queue, cells, 1, 1);
    stand_in::resume_calls();
    queue.wait();
    EXPECT_EQ(cells[3], 7);
  });
}

TEST(hip, a_kernels_text_is_printed_before_its_future_is_ready) {
  const held_queue queue("hip:1");
  const hc::completion_future first = nothing(grid_on(queue.view));
  const hc::completion_future second = nothing(grid_on(queue.view));
  stand_in::step(queue.stream);
  EXPECT_NE(stand_in::kernels_with_unflushed_text(), 0U);
  stand_in::step(queue.stream);
  first.get();
  EXPECT_EQ(stand_in::kernels_with_unflushed_text(), 0U);
  stand_in::resume(queue.stream);
  EXPECT_TRUE(ends_unaided(second));
  EXPECT_EQ(stand_in::kernels_with_unflushed_text(), 0U);
}

TEST(hip, a_program_without_code_for_its_gpu_is_told_what_to_build) {
  for (const hipError_t status : {hipErrorNoBinaryForGpu, hipErrorInvalidDeviceFunction, hipErrorInvalidImage,
                                  hipErrorInvalidKernelFile, hipErrorSharedObjectInitFailed}) {
    in_new_process(on_gpu, [&] {
      stand_in::fail_call("hipFuncGetAttributes", status);
      EXPECT_ERROR(hc::runtime_exception, nothing({}).get(), "launch of nothing on hip:0",
                   "which is gfx90a:sramecc+:xnack-", "with gfx90a in HC_GPU_ARCHITECTURES");
      stand_in::fail_call("hipLaunchKernel", status);
      EXPECT_ERROR(hc::runtime_exception, nothing(grid_on(queue_on("hip:1"))).get(), "which is sm_80",
                   "with 80 in HC_GPU_ARCHITECTURES");
    });
  }
}

TEST(hip, says_when_shared_memory_stays_on_the_host) {
  struct gpu {
    const char* target;
    bool has_hmm;
    std::string_view reason;
  };
  for (const gpu& each :
       {gpu{"gfx90a:sramecc+:xnack-", true, "Set HSA_XNACK=1"}, gpu{"gfx1100", true, "has no XNACK"},
        gpu{"gfx942:xnack+", false, "no HMM"}, gpu{"gfx942:xnack+", true, ""}, gpu{"sm_80", false, ""}}) {
    in_new_process(on_gpu, [&] {
      stand_in::set_target(0, each.target);
      stand_in::set_concurrent_managed_access(0, each.has_hmm);
      const std::string why = hc::detail::report::why_shared_memory_stays_on_host(hc::accelerator());
      EXPECT_EQ(why.empty(), each.reason.empty()) << each.target;
      EXPECT_TRUE(mentions(why, {each.reason}));
    });
  }
}

TEST(hip, gives_back_streams_events_and_memory) {
  in_new_process(on_gpu, [] {
    void* stream = nullptr;
    {
      const buffer<int> counter;
      const hc::accelerator_view queue = new_queue();
      stream = queue.native_handle();
      std::vector<hc::completion_future> outstanding(16);
      for (std::size_t launch = 0; launch < 5000; ++launch) {
        outstanding[launch % 16].wait();
        outstanding[launch % 16] = count_items(grid_on(queue), counter.get());
      }
    }
    EXPECT_TRUE(eventually([&] {
      hc::memory_pool().trim();
      return !stand_in::is_alive(stream) && stand_in::live_allocations() == 0;
    }));
    EXPECT_LE(stand_in::live_events(), 2 * 17U + 2);
  });
}

TEST(hip, refuses_a_reference_to_an_array) {
  in_new_process(on_gpu, [] {
    hc::detail::allow_array_references();
    hc::array<int> numbers(1);
    EXPECT_ERROR(hc::unsupported_feature,
                 hc::parallel_for_each(numbers.extent, [&](hc::index<1> i) { numbers[i] = 1; }),
                 "captures an array by reference", "docs/porting.md");
  });
}

TEST(hip, obeys_each_kernels_own_limits) {
  in_new_process(on_gpu, [] {
    stand_in::limit_kernels(96, 60000);
    EXPECT_ERROR(hc::invalid_compute_domain, nothing({.groupDim = {128, 0, 0}}),
                 "128 items exceeds this kernel's limit of 96");
    EXPECT_ERROR(hc::invalid_compute_domain, nothing({.groupMemBytes = 6000}),
                 "6000 bytes exceeds this kernel's limit of 5536");
    EXPECT_NO_THROW(nothing({.gridDim = {1000, 1, 1}}).get());
  });
}

// Peer bug: kernel times turned coarse, even zero, as the process aged.
TEST(hip, times_stay_exact_after_a_day) {
  in_new_process(on_gpu, [] {
    const hc::accelerator_view queue = new_queue();
    nothing(grid_on(queue)).duration();
    stand_in::age_clock(std::chrono::hours(24));
    const hc::completion_future launched = nothing(grid_on(queue));
    const std::chrono::nanoseconds measured = launched.duration();

    // From the command's own pair, to the stale anchor, to a new anchor.
    const std::vector<std::chrono::nanoseconds> intervals = stand_in::recent_intervals();
    ASSERT_GE(intervals.size(), 3U);
    const auto exact = static_cast<double>(intervals.end()[-3].count());
    EXPECT_NEAR(static_cast<double>(measured.count()), exact, 1 + exact * 1e-6);
    EXPECT_GE(intervals.end()[-2], std::chrono::hours(24));
    EXPECT_LT(std::chrono::abs(intervals.back()), std::chrono::minutes(1));
  });
}

// Peer bug: a GPU build aborted on pinning memory when no GPU was present.
TEST(hip, with_no_gpu_the_cpu_takes_over) {
  in_new_process({{"HC_DEVICE", ""}}, [] {
    stand_in::hide_devices();
    const buffer<int> pinned;
    count_items({}, pinned.get()).get();
    EXPECT_EQ(pinned[0], 1);
    EXPECT_EQ(hc::accelerator().name(), "cpu");
    EXPECT_ERROR(hc::runtime_exception, hc::accelerator("hip:0"), "hipErrorNoDevice", "present: cpu");
  });
}

// Peer bug: CUDA skips a host function after a device error.
TEST(hip, a_fault_fails_every_pending_future_of_that_gpu) {
  in_new_process(on_gpu, [] {
    int* const on_device = hc::allocate<int>(1, hc::memory::device);
    const hc::completion_future earlier = nothing({});
    earlier.wait();
    int host_data = 5;
    std::atomic<int> runs = 0;
    const held_queue first;
    const held_queue second;
    const hc::completion_future kernel = nothing(grid_on(first.view));
    const hc::completion_future pending[] = {kernel, kernel.then([&] { ++runs; }),
                                             kernel.then(nothing, grid_on(queue_on("hip:1"))),
                                             second.view.copy_async(on_device, &host_data, sizeof host_data)};
    const auto expect_fault = [](const hc::completion_future& future) {
      EXPECT_ERROR(hc::accelerator_view_removed, future.get(), "device fault on hip:0",
                   "hipErrorIllegalAddress");
    };
    {
      const std::jthread one(expect_fault, kernel);
      const std::jthread two(expect_fault, kernel);
      stand_in::fault(0);
    }
    for (const hc::completion_future& future : pending) expect_fault(future);
    expect_fault(nothing({}));
    for (int round = 0; round < 2; ++round) {
      nothing({});
      EXPECT_THROW(hc::accelerator().get_default_view().wait(), hc::accelerator_view_removed);
    }
    EXPECT_THROW(new_queue(), hc::accelerator_view_removed);
    EXPECT_NO_THROW(earlier.get());
    EXPECT_NO_THROW(nothing(grid_on(queue_on("hip:1"))).get());

    // The failed copy's callback comes late, and must not touch what is the user's again.
    for (int step = 0; step < 3; ++step) stand_in::step(second.stream);
    EXPECT_EQ(host_data, 5);
    EXPECT_EQ(runs, 0);
    hc::deallocate(on_device);
  });
}

/// Uses every driver call that can fail. Returns the result, or the message of the first error.
std::string use_everything() {
  int result = 0;
  std::vector<hc::accelerator_view> queues;
  std::vector<int*> allocations;
  std::string outcome;
  try {
    const hc::accelerator gpu("hip:0");
    for (const hc::memory kind : {hc::memory::shared, hc::memory::device, hc::memory::pinned}) {
      allocations.push_back(hc::allocate<int>(1, kind, gpu));
    }
    const hc::accelerator_view first = queues.emplace_back(gpu.create_view());
    const hc::accelerator_view second = queues.emplace_back(gpu.create_view());
    stand_in::hold(first.native_handle());
    // With the native handle given out, the last copy ends in a stream callback.
    static_cast<void>(second.native_handle());
    const hc::completion_future started = first.prefetch(allocations[0], sizeof(int));
    const hc::completion_future last = started.then_fill(second, allocations[1], 0, 1)
                                           .then(count_items, grid_on(first, 7), allocations[1])
                                           .then_copy(second, allocations[1], &result, sizeof result);
    stand_in::resume(first.native_handle());
    last.get();
    outcome = std::to_string(result);
  } catch (const hc::runtime_exception& error) {
    outcome = error.what();
  }
  for (const int* const allocation : allocations) hc::deallocate(allocation);
  return outcome;
}

TEST(hip, an_error_at_any_call_ends_the_work_and_names_the_cause) {
  for (const std::string function :
       {"hipDeviceGetStreamPriorityRange", "hipEventCreateWithFlags", "hipEventElapsedTime", "hipEventQuery",
        "hipEventRecord", "hipLaunchKernel", "hipFuncGetAttributes", "hipGetDevice", "hipHostMalloc",
        "hipMalloc", "hipMallocManaged", "hipMemPrefetchAsync", "hipMemcpyAsync", "hipMemsetAsync",
        "hipPointerGetAttributes", "hipStreamAddCallback", "hipStreamCreateWithPriority",
        "hipStreamWaitEvent"}) {
    in_new_process(on_gpu, [&] {
      stand_in::fail_call(function, hipErrorUnknown);
      EXPECT_TRUE(mentions(use_everything(), {"hip:0", function, "hipErrorUnknown"}));
      // Only a failed query says that the device itself is lost.
      if (function != "hipEventQuery") {
        EXPECT_EQ(use_everything(), "7");
      }
    });
  }
}

TEST(hip, a_command_that_gets_no_event_still_ends_in_order) {
  in_new_process({{"HC_DEVICE", "hip:1"}}, [] {
    const buffer<int> order;
    const hc::accelerator_view queue = new_queue({.timestamps = false});
    stand_in::fail_call("hipEventCreateWithFlags", hipErrorOutOfMemory);
    const hc::completion_future failed = append_digit(grid_on(queue), order.get(), 1);
    EXPECT_ERROR(hc::out_of_memory, failed.get(), "launch of append_digit on hip:1", "hipErrorOutOfMemory");
    append_digit(grid_on(queue), order.get(), 2).get();
    EXPECT_EQ(order[0], 12);
  });
}

TEST(stand_in, ends_the_process_when_the_contract_is_broken) {
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  int pageable[2] = {};
  const auto with_stream = [](const std::function<void(hipStream_t)>& misuse) {
    hipStream_t stream = nullptr;
    hipStreamCreateWithPriority(&stream, hipStreamNonBlocking, 0);
    misuse(stream);
    hipStreamSynchronize(stream);
  };
  const auto call_back = [](hipStream_t stream) {
    hipStreamAddCallback(stream, [](hipStream_t own, hipError_t, void*) { hipStreamQuery(own); }, nullptr, 0);
  };
  const auto copy = [&](hipStream_t stream) {
    hipMemcpyAsync(pageable, pageable + 1, 4, hipMemcpyDefault, stream);
  };
  EXPECT_DEATH(with_stream(call_back), "from a stream callback");
  EXPECT_DEATH(with_stream(copy), "pageable");
  EXPECT_DEATH(with_stream([](hipStream_t) { hipSetDevice(1); }), "device is not current");
  EXPECT_DEATH(hipStreamSynchronize(nullptr), "null stream");
}

}  // namespace
}  // namespace test
