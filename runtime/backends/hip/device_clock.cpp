#include "backends/hip/device_clock.hpp"

#include "backends/hip/status.hpp"

#include <algorithm>
#include <cmath>

namespace hc::detail::hip {
namespace {

/// Within this distance a float of milliseconds resolves a quarter of a microsecond.
constexpr ticks anchor_reach = 2000 * millisecond;

/// The idle stream may share a hardware queue with a long kernel, so an anchor is not waited for for long.
constexpr ticks anchor_patience = 2 * millisecond;
constexpr ticks pause_after_miss = 100 * millisecond;

ticks elapsed(hipEvent_t from, hipEvent_t to) {
  float milliseconds = 0;
  check(hipEventElapsedTime(&milliseconds, from, to), "hipEventElapsedTime");
  return std::llround(static_cast<double>(milliseconds) * millisecond);
}

}  // namespace

time_span device_clock::measure(hipEvent_t begin, hipEvent_t end, ticks earliest, hipStream_t idle) {
  const ticks latest = now();
  const ticks duration = std::clamp<ticks>(begin != nullptr ? elapsed(begin, end) : 0, 0, latest - earliest);
  const ticks ended = std::clamp(host_time_of(end, idle).value_or(latest), earliest + duration, latest);
  return {ended - duration, ended};
}

std::optional<ticks> device_clock::host_time_of(hipEvent_t finished, hipStream_t idle) {
  const std::lock_guard guard(mutex_);
  if (anchor_time_) {
    const ticks distance = elapsed(anchor_, finished);
    if (distance < anchor_reach) return *anchor_time_ + distance;
  }
  renew_anchor(idle);
  if (!anchor_time_) return std::nullopt;
  return *anchor_time_ + elapsed(anchor_, finished);
}

/// Keeps the tightest of a few brackets. If there is none, the old anchor stays.
void device_clock::renew_anchor(hipStream_t idle) {
  if (now() < next_attempt_) return;
  if (idle == nullptr && own_stream_ == nullptr) {
    check(hipStreamCreateWithPriority(&own_stream_, hipStreamNonBlocking, 0), "hipStreamCreateWithPriority");
  }
  for (hipEvent_t* const event : {&anchor_, &spare_}) {
    if (*event == nullptr) check(hipEventCreateWithFlags(event, hipEventDefault), "hipEventCreateWithFlags");
  }

  ticks tightest = forever;
  for (int attempt = 0; attempt < 3; ++attempt) {
    const std::optional<time_span> bracket = bracket_spare(idle != nullptr ? idle : own_stream_);
    if (!bracket) {
      next_attempt_ = now() + pause_after_miss;
      return;
    }
    if (bracket->end - bracket->begin >= tightest) continue;
    tightest = bracket->end - bracket->begin;
    anchor_time_ = bracket->begin + tightest / 2;
    std::swap(anchor_, spare_);
  }
}

std::optional<time_span> device_clock::bracket_spare(hipStream_t idle) {
  // After a miss it may still be pending, and recording a pending event is undefined.
  if (!has_completed(spare_)) return std::nullopt;
  const ticks before = now();
  check(hipEventRecord(spare_, idle), "hipEventRecord");
  while (!has_completed(spare_)) {
    if (now() - before > anchor_patience) return std::nullopt;
  }
  return time_span{before, now()};
}

}  // namespace hc::detail::hip
