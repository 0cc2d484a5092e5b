// Groups that follow one another on a thread share its `tile_static` variables, so the sanitizer has to see
// them in order. To find races between groups they are dealt to a few threads, the tracks, which take turns
// unseen. This file is built without ThreadSanitizer for that reason.
#include "backends/checked/race_detection.hpp"

#include "backends/checked/execute.hpp"
#include "backends/checked/group_checks.hpp"
#include "base/os.hpp"
#include "base/sanitizers.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

namespace hc::detail::checked {
namespace {

/// Groups that are one or two steps apart along an axis get different tracks.
constexpr int most_tracks = 3;
int track_of(const triple& group) { return static_cast<int>((group[0] + group[1] + group[2]) % most_tracks); }

/// The sanitizer's fibers are slow to make, and before GCC 13 and clang 14 it tracks only 8,128 threads.
class race_contexts {
 public:
  explicit race_contexts(std::size_t count) {
    const std::lock_guard guard(mutex_);
    if (made_ - idle_count_ + count > most_made) return;
    held_.reserve(count);
    while (held_.size() < count && idle_count_ > 0) held_.push_back(idle_[--idle_count_]);
    for (; held_.size() < count; ++made_) {
      held_.push_back(__tsan_create_fiber(0));
      __tsan_set_fiber_name(held_.back(), "hc item");
    }
  }
  race_contexts(const race_contexts&) = delete;
  race_contexts& operator=(const race_contexts&) = delete;
  ~race_contexts() {
    const std::lock_guard guard(mutex_);
    for (void* const each : held_) idle_[idle_count_++] = each;
  }

  /// Empty if there were too few.
  const std::vector<void*>& get() const noexcept { return held_; }

 private:
  static constexpr std::size_t most_made = 6144;

  // Not in a function's static variable, whose guard the sanitizer would not see here.
  static inline constinit std::mutex mutex_;
  static inline constinit std::array<void*, most_made> idle_ = {};
  static inline constinit std::size_t idle_count_ = 0;
  static inline constinit std::size_t made_ = 0;

  std::vector<void*> held_;
};

/// Passes the turn from track to track, in the order that the groups have without the sanitizer.
class relay {
 public:
  relay(const launch_work& launch, const group_order& order) noexcept : launch_(launch), order_(order) {}

  void start() noexcept { pass_to(track_of(order_.group_in_part(0))); }
  void stop() noexcept { pass_to(nobody); }

  void run_track(int track, workspace_pool::handle& handle, void* const* contexts) noexcept {
    const checked_scope inside;
    group_checker checker(launch_, handle, contexts);
    while (wait_for_turn(track)) {
      try {
        checker.run(order_.group(turn_), order_.seed(turn_));
      } catch (...) {
        error_ = std::current_exception();
      }
      pass_to(error_ || ++turn_ == order_.count() ? nobody : track_of(order_.group_in_part(turn_)));
    }
  }

  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  static constexpr int not_yet = most_tracks;
  static constexpr int nobody = most_tracks + 1;

  void pass_to(int track) noexcept {
    holder_.store(static_cast<std::uint32_t>(track), std::memory_order_release);
    wake_sleepers(holder_);
  }

  bool wait_for_turn(int track) noexcept {
    for (;;) {
      const std::uint32_t holder = holder_.load(std::memory_order_acquire);
      if (holder == nobody || std::cmp_equal(holder, track)) return holder != nobody;
      sleep_on(holder_, holder);
    }
  }

  const launch_work& launch_;
  const group_order& order_;
  std::atomic<std::uint32_t> holder_ = not_yet;
  std::int64_t turn_ = 0;
  std::exception_ptr error_;
};

}  // namespace

bool run_detecting_races(const launch_work& launch, const group_order& order, workspace_pool& workspaces) {
  if (!has_thread_sanitizer()) return false;
  const auto tracks = static_cast<std::size_t>(std::min<std::int64_t>(order.count(), most_tracks));
  const auto items =
      static_cast<std::size_t>(launch.shape.group[0]) * launch.shape.group[1] * launch.shape.group[2];
  const race_contexts contexts(tracks * items);
  if (contexts.get().empty()) return false;

  // The pools' locks would order the tracks, so all workspaces are taken here.
  std::deque<workspace_pool::handle> handles;
  for (std::size_t track = 0; track < tracks; ++track) handles.emplace_back(workspaces).get();

  relay turns(launch, order);
  const auto run_track = [&](std::size_t track) {
    turns.run_track(static_cast<int>(track), handles[track], &contexts.get()[track * items]);
  };
  std::vector<std::thread> threads;
  const auto join = [&] {
    for (std::thread& each : threads) each.join();
  };
  try {
    for (std::size_t track = 1; track < tracks; ++track) threads.emplace_back(run_track, track);
  } catch (...) {
    turns.stop();
    join();
    throw;
  }
  turns.start();
  run_track(0);
  join();
  turns.rethrow();
  return true;
}

}  // namespace hc::detail::checked
