#include "coherence/storage.hpp"
#include "support/gate.hpp"

#include <hc/deep_copy.hpp>
#include <hc/soa/collection.hpp>
#include <hc/soa/declare.hpp>

#include <sys/wait.h>
#include <unistd.h>

#include <thread>

namespace test {
namespace {

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
/// A sanitizer's own locks and lists of threads do not survive a fork.
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif

HC_SOA(hits, HC_COLUMN(int, id))

HC_GRID_LAUNCH(raise, const hc::grid_launch_parm& /*lp*/, hc::array_view<int, 1> view) { ++view[0]; }

bool is_child = false;

/// In a new process, whose children leave after hc's exit handler and before a leak check.
void with_forks(const std::function<void()>& body) {
  in_new_process({}, [&] {
    std::atexit([] {
      if (is_child) _exit(testing::Test::HasFailure() ? 1 : 0);
    });
    body();
  });
}

/// Runs `body` in a child, which a hang kills, and leaves that through `exit`.
void expect_of_child(const std::function<void()>& body) {
  const pid_t child = fork();
  if (child == 0) {
    is_child = true;
    alarm(60);
    body();
    const testing::TestResult& result = *testing::UnitTest::GetInstance()->current_test_info()->result();
    for (int part = 0; part < result.total_part_count(); ++part) std::cerr << result.GetTestPartResult(part);
    std::exit(0);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

/// One of each kind of object, with work pending on it.
struct belongings {
  belongings(const char* name, const gate& shut) : queue(queue_on(name)) {
    scope.copy(&mapped, 1);
    shut.block(queue);
    shut.await_arrivals();
    pending = raise(grid_on(queue), view).then([] {});
  }

  void expect_refusals() {
    const hc::memory_pool pool(owner);
    const std::function<void()> uses[] = {
        [] { static_cast<void>(hc::accelerator("checked:1")); },
        [] { hc::accelerator::get_all(); },
        [] { hc::completion_future().then([] {}); },
        [] { hc::array_view<int, 1>(1).discard_data(); },
        [&] { owner.create_view(); },
        [&] { owner.get_default_view(); },
        [&] { queue.wait(); },
        [&] { queue.flush(); },
        [&] { queue.create_marker(); },
        [&] { queue.fill_async(memory.get(), 0, 1); },
        [&] { raise({}, view); },
        [&] { pending.get(); },
        [&] { pending.wait_for(std::chrono::hours(1)); },
        [&] { pending.duration(); },
        [&] { hc::when_all(pending, pending); },
        [&] { hc::when_any(pending, pending); },
        [&] { mapped = view[0]; },
        [&] { view.synchronize(); },
        [&] { hc::copy(view, array); },
        [&] { staged.write(hc::side::host); },
        [&] { collection.view()[0].id() = 1; },
        [&] { scope.close(); },
        [&] { static_cast<void>(hc::allocate_unique<int>(1, hc::memory::shared, owner)); },
        [&] { hc::query_pointer(memory.get()); },
        [&] { hc::advise(memory.get(), 1, hc::advice::read_mostly); },
        [&] { pool.trim(0); }};
    for (const std::function<void()>& use : uses)
      EXPECT_ERROR(hc::unsupported_feature, use(), "in a child of fork", "exec") << "use " << &use - uses;
  }

  hc::accelerator_view queue;
  hc::accelerator owner = queue.get_accelerator();
  std::vector<int> source = {0};
  std::vector<int> other = {0};
  int mapped = 0;
  hc::array_view<int, 1> view{1, source.data()};
  hc::array<int, 1> array{hc::extent<1>(1), queue};
  hc::buffer<int> staged{1, queue};
  hc::collection<hits> collection{1, queue};
  hc::unique_ptr<int> memory = hc::allocate_unique<int>(1, hc::memory::shared, owner);
  hc::pinned_range pinned{other.data(), sizeof(int), owner};
  hc::data_scope scope{hc::data_environment(queue)};
  hc::completion_future pending;
};

TEST(fork, with_work_pending_the_child_refuses_drops_and_exits_and_the_parent_goes_on) {
  for (const char* const name : {"cpu", "checked", "hip:0"}) {
    with_forks([name] {
      const gate shut{hc::accelerator(name)};
      auto held = std::make_unique<belongings>(name, shut);
      {
        // As another thread might have it.
        const std::lock_guard stuck(
            hc::detail::storage::of(hc::detail::view_access::link_of(held->view).record).lock);
        expect_of_child([&] {
          held->expect_refusals();
          if (!is_sanitized) std::thread([&] { held->expect_refusals(); }).join();
          held.reset();
        });
      }
      EXPECT_FALSE(held->pending.is_ready());
      shut.open();
      held->pending.get();
      EXPECT_EQ(held->view[0], 1);
    });
  }
}

int count_to_one() {
  const hc::array_view<int, 1> view(1);
  view[0] = 0;
  return raise({}, view).then([=] { return view[0]; }).get();
}

TEST(fork, before_the_first_use_leaves_both_processes_whole) {
  with_forks([] {
    expect_of_child([] { EXPECT_EQ(count_to_one(), 1); });
    EXPECT_EQ(count_to_one(), 1);
  });
}

TEST(fork, and_exec_work_from_a_continuation) {
  with_forks([] {
    hc::completion_future()
        .then([] {
          expect_of_child([] {
            sigset_t blocked;
            pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
            if (sigismember(&blocked, SIGTERM) == 0) execlp("true", "true", nullptr);
            std::abort();
          });
        })
        .get();
    EXPECT_EQ(count_to_one(), 1);
  });
}

TEST(fork, the_child_reads_and_writes_what_was_current_on_the_host) {
  with_forks([] {
    const hc::array_view<int, 1> view(1);
    raise(grid_on(queue_on("checked")), view);
    view[0] = 7;
    expect_of_child([&] { EXPECT_EQ(++view[0], 8); });
    EXPECT_EQ(view[0], 7);
  });
}

TEST(fork, the_child_can_drop_a_promise_but_not_set_it) {
  with_forks([] {
    hc::promise<int> promise;
    const hc::future<int> doubled = promise.get_future().then([](int value) { return 2 * value; });
    expect_of_child([&] {
      EXPECT_ERROR(hc::unsupported_feature, promise.set_value(1), "a promise", "fork");
      EXPECT_ERROR(hc::unsupported_feature, hc::promise<int>(), "a promise", "fork");
      {
        const hc::promise<int> dropped = std::move(promise);
      }
      EXPECT_FALSE(doubled.is_ready());
    });
    promise.set_value(4);
    EXPECT_EQ(doubled.get(), 8);
  });
}

}  // namespace
}  // namespace test
