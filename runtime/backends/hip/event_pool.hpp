// Reuses events, which cost more to create than to record.
#pragma once

#include "backends/hip/status.hpp"

#include <mutex>
#include <vector>

namespace hc::detail::hip {

/// Events of one device and one kind. Thread-safe; the device must be current.
class event_pool {
 public:
  explicit event_pool(unsigned flags) noexcept : flags_(flags) {}

  /// Records an idle event, or a new one, in the stream.
  hipEvent_t record(hipStream_t stream) {
    hipEvent_t event = take();
    const hipError_t status = handled(hipEventRecord(event, stream));
    if (status != hipSuccess) give_back(event);
    check(status, "hipEventRecord");
    return event;
  }

  hipEvent_t take() {
    {
      const std::lock_guard guard(mutex_);
      if (!idle_.empty()) {
        hipEvent_t event = idle_.back();
        idle_.pop_back();
        return event;
      }
    }
    hipEvent_t event = nullptr;
    check(hipEventCreateWithFlags(&event, flags_), "hipEventCreateWithFlags");
    return event;
  }

  /// Only for an event that has completed, and that nobody can name any more. Null is ignored.
  void give_back(hipEvent_t event) noexcept {
    if (event == nullptr) return;
    {
      const std::lock_guard guard(mutex_);
      if (idle_.size() < most_idle) return idle_.push_back(event);
    }
    ignore(hipEventDestroy(event));
  }

 private:
  static constexpr std::size_t most_idle = 4096;

  const unsigned flags_;
  std::mutex mutex_;
  std::vector<hipEvent_t> idle_;
};

}  // namespace hc::detail::hip
