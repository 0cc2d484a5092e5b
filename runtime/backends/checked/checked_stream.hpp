// A stream whose commands start late.
#pragma once

#include "device/device.hpp"
#include "device/operation_list.hpp"

#include <condition_variable>
#include <mutex>

namespace hc::detail::checked {

/// Has a thread of its own. A wait ends the delay of the awaited commands and of no others, so that work
/// which a program forgot to wait for is as late as it can be.
class checked_stream final : public stream {
 public:
  /// Throws if no thread can be started.
  explicit checked_stream(device& owner);

  void submit(operation& next) noexcept override;
  ref<operation> last() noexcept override;
  ref<completion> help(operation& awaited) override;

 private:
  /// Outlives the stream, whose last owner may be a command that the thread has just finished.
  struct shared_state {
    std::mutex mutex;
    std::condition_variable changed;
    operation_list commands;
    std::uint64_t awaited_sequence = 0;
    bool is_running = false;  ///< The first command is past its dependencies and its delay.
    bool is_closed = false;

    void serve(device& owner) noexcept;
  };

  ~checked_stream() override;

  const std::shared_ptr<shared_state> state_ = std::make_shared<shared_state>();
};

}  // namespace hc::detail::checked
