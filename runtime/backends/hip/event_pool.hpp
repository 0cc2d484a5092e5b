// Reuses events, which cost more to create than to record.
#pragma once

#include "backends/hip/status.hpp"

#include <atomic>
#include <mutex>
#include <vector>

namespace hc::detail::hip {

/// Events of one device and one kind. Thread-safe; the device must be current.
class event_pool {
 public:
  explicit event_pool(unsigned flags) noexcept : flags_(flags) {}

  /// A stream's own pool, so that launches on different streams share no lock. It draws on the device's.
  explicit event_pool(event_pool* of_device) noexcept : flags_(of_device->flags_), of_device_(of_device) {}

  /// Records an idle event, or a new one, in the stream.
  hipEvent_t record(hipStream_t stream) {
    hipEvent_t event = take();
    const hipError_t status = handled(hipEventRecord(event, stream));
    if (status != hipSuccess) give_back(event);
    check(status, "hipEventRecord");
    return event;
  }

  hipEvent_t take() {
    hipEvent_t event = take_idle();
    if (event == nullptr && of_device_ != nullptr) event = of_device_->take_idle();
    if (event == nullptr) check(hipEventCreateWithFlags(&event, flags_), "hipEventCreateWithFlags");
    return event;
  }

  void return_all_to_device() noexcept {
    while (hipEvent_t event = take_idle()) of_device_->give_back(event);
  }

  /// Only for an event that has completed, and that nobody can name any more. Null is ignored.
  void give_back(hipEvent_t event) noexcept {
    if (event == nullptr) return;
    {
      const std::lock_guard guard(mutex_);
      has_idle_.store(true, std::memory_order_relaxed);
      if (idle_.size() < most_idle) return idle_.push_back(event);
    }
    ignore(hipEventDestroy(event));
  }

 private:
  static constexpr std::size_t most_idle = 4096;

  hipEvent_t take_idle() noexcept {
    if (!has_idle_.load(std::memory_order_relaxed)) return nullptr;
    const std::lock_guard guard(mutex_);
    if (idle_.empty()) return nullptr;
    hipEvent_t event = idle_.back();
    idle_.pop_back();
    has_idle_.store(!idle_.empty(), std::memory_order_relaxed);
    return event;
  }

  const unsigned flags_;
  event_pool* const of_device_ = nullptr;
  std::atomic<bool> has_idle_ = false;
  std::mutex mutex_;
  std::vector<hipEvent_t> idle_;
};

}  // namespace hc::detail::hip
