// A HIP stream, and the commands in flight on it.
#pragma once

#include "backends/hip/api.hpp"
#include "backends/hip/transfers.hpp"
#include "base/atomic.hpp"
#include "device/device.hpp"
#include "device/operation.hpp"

#include <deque>
#include <future>
#include <mutex>

namespace hc::detail::hip {

class event_pool;
class hip_device;
struct driver_error;

/// Each command ends in an event. A timed one begins at another, or at the end of the command before it.
/// Waiters and the device's monitor poll them; nobody blocks in the driver, where AMD would hold the event's
/// lock. hip_stream.cpp gives commands to the driver, and completion.cpp finishes them.
class hip_stream final : public stream {
 public:
  enum class ownership { owned, borrowed };

  hip_stream(hip_device& owner, hipStream_t native, ownership kind) noexcept;

  void submit(operation& next) noexcept override;
  ref<operation> last() noexcept override;
  ref<completion> help(operation& awaited) override;
  void issue() noexcept override;
  void flush() override;
  void* native_handle() const noexcept override;

  struct progress {
    bool has_finished = false;
    ref<completion> blocker;  ///< What must be ready before the next command can be.
  };

  /// Finishes the commands that the device has completed, unless another thread is doing so.
  progress poll() noexcept;

  /// True if nothing is in flight, nor has been since `time`. The next command then calls the monitor again.
  bool leave_monitor_if_idle(ticks time) noexcept;

 private:
  struct flight {
    operation* work;
    hipEvent_t begin = nullptr;
    hipEvent_t end = nullptr;  ///< Null if it is known to have completed.
    std::exception_ptr failed = nullptr;
    bool begins_at_previous_end = false;
    bool waits_on_device = false;  ///< For another stream.
    bool waits_on_host = false;    ///< What precedes it must be ready before the driver gets it.
    bool is_left_out = false;      ///< Its input will not arrive, so it would only spread garbage.
    bool has_unproven_input = false;
    bool owes_prefetch = false;  ///< The stream has only its events, and the `prefetcher` has yet to get it.
    std::future<void> migration = {};
  };

  ~hip_stream() override;

  /// For a command that has not been carried out.
  static std::exception_ptr failure_of(const operation& refused, const driver_error& error);

  ref<completion> issue_due() noexcept;
  bool issue(flight& next) noexcept;
  void order(flight& next);
  void guard_host_data(flight& next);
  void enqueue(flight& next);
  void wait_for(completion& earlier, flight& next);
  void open(flight& next);
  bool is_previous_command_running();
  hipEvent_t record(event_pool& pool);
  void close(flight& next) noexcept;

  bool has_ended(std::size_t position);
  bool has_stopped() const noexcept;
  void count_completed();
  void print_kernel_text(std::size_t first);
  bool has_migrated(flight& first) noexcept;
  time_span measure(flight& first, hipEvent_t end, bool is_last) noexcept;
  void finish_first(flight& first) noexcept;

  hip_device& device_;
  hipStream_t native_;
  const ownership ownership_;
  mutable atomic<bool> may_hold_foreign_work_;
  transfers transfers_;

  std::mutex issue_mutex_;  ///< Taken before `mutex_`.
  std::mutex mutex_;
  std::deque<flight> flights_;
  std::size_t issued_ = 0;  ///< A prefix of the flights. The rest wait on the host for another back end.
  std::uint64_t submitted_ = 0;
  bool is_monitored_ = false;
  ticks idle_since_ = 0;

  // These belong to the one thread that is polling.
  atomic<bool> is_polled_ = false;
  std::size_t completed_ = 0;  ///< A prefix of the flights.
  ticks last_end_ = 0;
  hipEvent_t previous_end_ = nullptr;  ///< Of a timed command that has finished, kept for the next one.
};

}  // namespace hc::detail::hip
