#include "backends/hip/prefetcher.hpp"

#include "backends/hip/status.hpp"
#include "base/exit_state.hpp"
#include "base/os.hpp"

namespace hc::detail::hip {

void prefetch_async(const prefetch_work& hint, int ordinal, hipStream_t stream) {
  check(hipMemPrefetchAsync(hint.memory, hint.bytes, hint.to_host ? hipCpuDeviceId : ordinal, stream),
        "hipMemPrefetchAsync");
}

std::future<void> prefetcher::start(const prefetch_work& hint) {
  const std::lock_guard guard(mutex_);
  if (!has_thread_) start_thread("hc-gpu-prefetch", [this] { run(); });
  has_thread_ = true;
  has_requests_.notify_one();
  return requests_.emplace_back([this, hint] { migrate(hint); }).get_future();
}

void prefetcher::run() noexcept {
  for (;;) {
    std::unique_lock guard(mutex_);
    has_requests_.wait(guard, [this] { return !requests_.empty(); });
    std::packaged_task<void()> next = std::move(requests_.front());
    requests_.pop_front();
    guard.unlock();
    unless_exiting([&] { next(); });
  }
}

void prefetcher::migrate(const prefetch_work& hint) {
  const device_scope current(ordinal_);
  if (stream_ == nullptr)
    check(hipStreamCreateWithPriority(&stream_, hipStreamNonBlocking, 0), "hipStreamCreateWithPriority");
  prefetch_async(hint, ordinal_, stream_);
}

}  // namespace hc::detail::hip
