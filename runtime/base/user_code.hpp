// What surrounds a kernel or a continuation on the thread that runs it.
#pragma once

#include "base/floating_point_mode.hpp"

#include <atomic>
#include <cstdint>

namespace hc::detail {

/// While one lives, the thread computes in the given mode, and an `exit` elsewhere knows that it is busy.
class user_code_scope {
 public:
  explicit user_code_scope(const floating_point_mode& mode) noexcept;
  user_code_scope(const user_code_scope&) = delete;
  user_code_scope& operator=(const user_code_scope&) = delete;
  ~user_code_scope();

  /// For long work to call between its steps. It returns at once, unless `stop_other_threads` was called.
  static void pause_if_stopped() noexcept {
    if (is_stopped_.load() != 0) [[unlikely]]
      pause();
  }

  /// For an `exit` that cannot wait for the pending work, whose data the static destructors may free. Other
  /// threads start no more user code, and get a second to end what they are running.
  static void stop_other_threads() noexcept;

  /// While one lives on the thread that stopped the others, they run again, because it waits for their work.
  class wait_scope {
   public:
    wait_scope() noexcept;
    wait_scope(const wait_scope&) = delete;
    wait_scope& operator=(const wait_scope&) = delete;
    ~wait_scope();

   private:
    bool has_resumed_;
  };

 private:
  static void pause() noexcept;

  static inline constinit std::atomic<std::uint32_t> is_stopped_ = 0;
  floating_point_mode previous_;
};

}  // namespace hc::detail
