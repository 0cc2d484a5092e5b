// Puts a device's event times on the host's steady clock.
#pragma once

#include "backends/hip/api.hpp"
#include "device/completion.hpp"

#include <mutex>
#include <optional>

namespace hc::detail::hip {

/// The driver gives only differences, as float milliseconds, which are too coarse over more than seconds.
/// So a duration comes from its own pair of events, and a position from a recent anchor: an event whose host
/// time is known. Thread-safe; the device must be current.
class device_clock {
 public:
  /// Both events have completed; `begin` may be null for an instant. The result lies between `earliest` and
  /// the present. A new anchor is recorded on `idle`. Only if that is null does the clock open a stream.
  time_span measure(hipEvent_t begin, hipEvent_t end, ticks earliest, hipStream_t idle);

 private:
  std::optional<ticks> host_time_of(hipEvent_t finished, hipStream_t idle);
  void renew_anchor(hipStream_t idle);
  std::optional<time_span> bracket_spare(hipStream_t idle);

  std::mutex mutex_;
  hipStream_t own_stream_ = nullptr;
  hipEvent_t anchor_ = nullptr;
  hipEvent_t spare_ = nullptr;
  std::optional<ticks> anchor_time_;
  ticks next_attempt_ = 0;
};

}  // namespace hc::detail::hip
