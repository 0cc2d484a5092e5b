// Lets an interpreter's other threads run while this one waits.
#pragma once

#include <hc/detail/abi/interpreter.hpp>

#include <atomic>

namespace hc::detail {

/// While one lives, the thread does not hold the interpreter's global lock, if the process has one. It must
/// die with no lock of hc held, because the interpreter's next thread may be asking for that.
class interpreter_release {
 public:
  interpreter_release() noexcept
      : lock_(installed.load(std::memory_order_acquire)),
        state_(lock_ != nullptr ? lock_->release() : nullptr) {}
  interpreter_release(const interpreter_release&) = delete;
  interpreter_release& operator=(const interpreter_release&) = delete;
  ~interpreter_release() {
    if (state_ != nullptr) lock_->reacquire(state_);
  }

  static inline constinit std::atomic<const interpreter_lock*> installed = nullptr;

 private:
  const interpreter_lock* lock_;
  void* state_;
};

}  // namespace hc::detail
