// Keeps a GPU's streams going when nobody waits for them.
#pragma once

#include "base/os.hpp"
#include "base/ref.hpp"

#include <condition_variable>
#include <mutex>
#include <vector>

namespace hc::detail::hip {

class hip_stream;

/// One thread per device. It polls, because callbacks stall their stream and are lost after a fault, and it
/// sleeps without a timer while no command is in flight.
class monitor {
 public:
  /// Starts the thread, or throws.
  explicit monitor(int ordinal);

  /// Polls the stream until it has been idle for a while.
  void watch(hip_stream& busy) noexcept;

  /// Has it poll now, because a stream may be able to go on.
  void wake() noexcept;

 private:
  void run() noexcept;

  std::mutex mutex_;
  std::condition_variable has_news_;
  bool is_woken_ = false;
  std::vector<ref<hip_stream>> arrivals_;
};

}  // namespace hc::detail::hip
