#include "backends/hip/host_threads.hpp"

#include "base/os.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>

namespace hc::detail::hip {
namespace {

class host_threads {
 public:
  void run(std::function<void()> job) {
    const std::lock_guard guard(mutex_);
    if (jobs_.size() == idle_) {
      start_thread("hc-gpu-host", [this] { serve(); });
      ++idle_;
    }
    jobs_.push_back(std::move(job));
    has_jobs_.notify_one();
  }

 private:
  void serve() noexcept {
    std::unique_lock guard(mutex_);
    while (has_jobs_.wait_for(guard, std::chrono::seconds(1), [this] { return !jobs_.empty(); })) {
      std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      --idle_;
      guard.unlock();
      job();
      job = nullptr;
      guard.lock();
      ++idle_;
    }
    --idle_;
  }

  std::mutex mutex_;
  std::condition_variable has_jobs_;
  std::deque<std::function<void()>> jobs_;
  std::size_t idle_ = 0;  ///< Never fewer than the jobs.
};

}  // namespace

void run_on_host_thread(std::function<void()> job) {
  static host_threads& threads = *new host_threads;
  threads.run(std::move(job));
}

}  // namespace hc::detail::hip
