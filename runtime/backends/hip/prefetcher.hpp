// Prefetches for a driver whose own prefetch blocks the caller.
#pragma once

#include "backends/hip/api.hpp"
#include "device/work.hpp"

#include <future>
#include <mutex>

namespace hc::detail::hip {

/// Queues a prefetch between the host and a GPU, which must be current. Errors are `driver_error`.
void prefetch_async(const prefetch_work& hint, int ordinal, hipStream_t stream);

/// Makes the blocking call on a host thread and on a stream of its own, which it opens at the first prefetch.
/// That stream holds no other work, so a call lasts only as long as the migration. Thread-safe.
class prefetcher {
 public:
  explicit prefetcher(int ordinal) noexcept : ordinal_(ordinal) {}

  /// The future is ready when the pages have moved, and may hold a `driver_error`. Throws if the thread
  /// cannot start.
  std::future<void> start(const prefetch_work& hint);

 private:
  void migrate(const prefetch_work& hint);

  const int ordinal_;
  std::mutex mutex_;  ///< Held for a whole migration.
  hipStream_t stream_ = nullptr;
};

}  // namespace hc::detail::hip
