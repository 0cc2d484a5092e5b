#include "backends/hip/monitor.hpp"

#include "backends/hip/hip_stream.hpp"
#include "backends/hip/status.hpp"
#include "base/exit_state.hpp"

#include <sys/prctl.h>

#include <algorithm>
#include <utility>

namespace hc::detail::hip {
namespace {

/// A loop of launches and waits should not have to wake the thread each time.
constexpr ticks linger = 2 * millisecond;

/// Completion is noticed within an eighth of the time that has passed since the last one.
ticks pause_after(ticks quiet) { return std::clamp(quiet / 8, 20 * microsecond, millisecond); }

}  // namespace

monitor::monitor(int ordinal) {
  start_thread("hc-gpu-monitor", [this, ordinal] {
    prctl(PR_SET_TIMERSLACK, 5 * microsecond);
    unless_exiting([ordinal] { ignore(hipSetDevice(ordinal)); });
    run();
  });
}

void monitor::watch(hip_stream& busy) noexcept {
  const std::lock_guard guard(mutex_);
  arrivals_.emplace_back(&busy);
  is_woken_ = true;
  has_news_.notify_one();
}

void monitor::wake() noexcept {
  const std::lock_guard guard(mutex_);
  is_woken_ = true;
  has_news_.notify_one();
}

void monitor::run() noexcept {
  std::vector<ref<hip_stream>> streams;
  for (ticks last_progress = now();;) {
    {
      std::unique_lock guard(mutex_);
      const auto is_woken = [this] { return is_woken_; };
      if (streams.empty()) {
        has_news_.wait(guard, is_woken);
      } else {
        has_news_.wait_for(guard, std::chrono::nanoseconds(pause_after(now() - last_progress)), is_woken);
      }
      if (std::exchange(is_woken_, false)) last_progress = now();
      std::ranges::move(arrivals_, std::back_inserter(streams));
      arrivals_.clear();
    }
    // One stream's command may have been waiting for another's to be issued or finished.
    for (bool again = true; again;) {
      bool has_advanced = false;
      bool is_blocked = false;
      for (const ref<hip_stream>& each : streams) {
        const hip_stream::progress made = each->poll();
        has_advanced = has_advanced || made.has_advanced;
        is_blocked = is_blocked || made.blocker;
      }
      if (has_advanced) last_progress = now();
      again = has_advanced && is_blocked;
    }
    const ticks idle_before = now() - linger;
    std::erase_if(streams,
                  [&](const ref<hip_stream>& each) { return each->leave_monitor_if_idle(idle_before); });
  }
}

}  // namespace hc::detail::hip
