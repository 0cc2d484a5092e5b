#include "support/gate.hpp"
#include "support/kernels.hpp"
#include "support/test.hpp"

#include <cstdio>
#include <cstdlib>
#include <thread>

namespace test {
namespace {

struct held_until_exit {
  std::vector<hc::accelerator_view> queues;
  std::vector<hc::completion_future> futures;
  std::vector<int*> allocations;

  ~held_until_exit() {
    for (const hc::completion_future& future : futures)
      std::fputs(future.is_ready() ? "ready " : "pending ", stderr);
    for (const hc::accelerator_view& queue : queues) queue.wait();
    for (const int* const allocation : allocations) hc::deallocate(allocation);
  }
};

/// Built before hc is first used, so it dies after the runtime has wound down.
held_until_exit early_static;

// Peer bug: a static object outlived the runtime, and crashed or printed errors at exit.
HC_TEST(exit, finishes_pending_work_and_spares_static_objects) {
  const std::string errors = in_new_process({}, [] {
    const hc::accelerator_view queue = early_static.queues.emplace_back(new_queue());
    int* const counter = early_static.allocations.emplace_back(hc::allocate<int>(1));
    hc::completion_future last = queue.fill_async(counter, 0, 1);
    for (int link = 0; link < 50; ++link)
      last = last.then(count_items, grid_on(new_queue(), 100), counter).then([] {});
    last.then([queue, counter] {
      count_items(grid_on(queue), counter).then([counter] { std::fprintf(stderr, "%d ", *counter); });
    });
    early_static.futures.push_back(last);
    hc::deallocate(hc::allocate<int>(1));
  });
  EXPECT_EQ(errors, "5001 ready ");
}

HC_TEST(exit, from_a_continuation_does_not_wait_for_itself) {
  EXPECT_EQ(in_new_process({{"HC_DEVICE", "cpu"}},
                           [] {
                             new_queue().create_marker().then([] { std::exit(0); }).wait();
                             std::abort();
                           }),
            "");
}

HC_TEST(environment, picks_the_default_accelerator_and_the_pool) {
  in_new_process({{"HC_DEVICE", "checked:1"}, {"HC_THREADS", "3"}, {"HC_WAVEFRONT", "32"}}, [] {
    EXPECT_EQ(hc::accelerator().name(), "checked:1");
    EXPECT_EQ(hc::accelerator().info().wavefront_size, 32);
    EXPECT_EQ(hc::accelerator("cpu").info().compute_units, 3);
  });
}

// Peer bug: a GPU build aborted on pinning memory when no GPU was present.
HC_TEST(environment, with_no_choice_the_default_is_the_first_gpu_or_else_the_cpu) {
  in_new_process({{"HC_DEVICE", ""}}, [] {
    const bool has_gpu = hc::accelerator::get_all().front().info().is_gpu;
    EXPECT_EQ(hc::accelerator().name(), has_gpu ? "hip:0" : "cpu");
    const buffer<int> pinned;
    count_items({}, pinned.get()).get();
    EXPECT_EQ(pinned[0], 1);
    if (!has_gpu) {
      EXPECT_ERROR(hc::runtime_exception, hc::accelerator("hip:0"), "'hip:0' (", "present: cpu");
    }
  });
}

HC_TEST(environment, an_absent_default_is_named) {
  in_new_process({{"HC_DEVICE", "gpu"}}, [] {
    EXPECT_ERROR(hc::runtime_exception, hc::accelerator(), "HC_DEVICE", "'gpu'", "present:");
    EXPECT_EQ(hc::accelerator("cpu").name(), "cpu");
  });
}

HC_TEST(environment, nonsense_is_refused_at_every_use) {
  in_new_process({{"HC_THREADS", "many"}}, [] {
    EXPECT_ERROR(hc::runtime_exception, hc::accelerator(), "HC_THREADS='many'");
    EXPECT_ERROR(hc::runtime_exception, hc::completion_future().then([] {}), "HC_THREADS='many'");
  });
}

HC_TEST(exit, finishes_pending_work_before_any_static_dies) {
  const std::string errors = in_new_process({{"HC_DEVICE", "checked"}, {"HC_CHECK_DELAY", "10000000"}}, [] {
    const hc::accelerator_view queue = new_queue();
    static const std::shared_ptr<void> late_static(nullptr,
                                                   [](void* /*nothing*/) { std::fputs("static", stderr); });
    queue.create_marker().then([] { std::fputs("work, ", stderr); });
  });
  EXPECT_EQ(errors, "work, static");
}

HC_TEST(exit, finishes_the_work_of_another_thread_before_any_static_dies) {
  const std::string errors = in_new_process({{"HC_DEVICE", "checked"}, {"HC_CHECK_DELAY", "10000000"}}, [] {
    std::thread([] {
      const hc::accelerator_view queue = new_queue();
      static const std::shared_ptr<void> late_static(nullptr,
                                                     [](void* /*nothing*/) { std::fputs("static", stderr); });
      queue.create_marker().then([] { std::fputs("work, ", stderr); });
    }).join();
  });
  EXPECT_EQ(errors, "work, static");
}

}  // namespace
}  // namespace test
