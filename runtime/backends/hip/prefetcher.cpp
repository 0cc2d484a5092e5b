#include "backends/hip/prefetcher.hpp"

#include "backends/hip/host_threads.hpp"
#include "backends/hip/status.hpp"
#include "base/exit_state.hpp"

#include <memory>

namespace hc::detail::hip {

void prefetch_async(const prefetch_work& hint, int ordinal, hipStream_t stream) {
  check(hipMemPrefetchAsync(hint.memory, hint.bytes, hint.to_host ? hipCpuDeviceId : ordinal, stream),
        "hipMemPrefetchAsync");
}

std::future<void> prefetcher::start(const prefetch_work& hint) {
  const auto task = std::make_shared<std::packaged_task<void()>>([this, hint] { migrate(hint); });
  std::future<void> moved = task->get_future();
  run_on_host_thread([task] { unless_exiting([&] { (*task)(); }); });
  return moved;
}

void prefetcher::migrate(const prefetch_work& hint) {
  const std::lock_guard guard(mutex_);
  const device_scope current(ordinal_);
  if (stream_ == nullptr)
    check(hipStreamCreateWithPriority(&stream_, hipStreamNonBlocking, 0), "hipStreamCreateWithPriority");
  prefetch_async(hint, ordinal_, stream_);
}

}  // namespace hc::detail::hip
