// What a trace says about the call that made a piece of work: where it was, and how long hc took over it.
#pragma once

#include "base/block_cache.hpp"
#include "base/os.hpp"
#include "profile/call_site.hpp"
#include "profile/profiler.hpp"

#include <memory>

namespace hc::detail::profile {

/// The steady clock, less the calling thread's pauses. The time between two readings is hc's own.
class bookkeeping_clock {
 public:
  /// Zero unless a trace is being written.
  static ticks read() noexcept { return is_tracing() ? at(now()) : 0; }
  static ticks at(ticks steady) noexcept { return steady - paused_; }

  /// Stops the clock while the thread waits for work or is in a driver. Pauses may nest.
  class pause {
   public:
    pause() noexcept : stopped_at_(read()) {}
    pause(const pause&) = delete;
    pause& operator=(const pause&) = delete;
    ~pause() {
      if (stopped_at_ != 0) paused_ = now() - stopped_at_;
    }

   private:
    const ticks stopped_at_;
  };

 private:
  static inline constinit thread_local ticks paused_ = 0;
};

struct host_call {
  /// For the call that this thread is in. Null unless a trace is being written. `began` is a reading of the
  /// bookkeeping clock, or zero if the call has only just begun.
  static std::unique_ptr<host_call> if_traced(const char* function = nullptr, ticks began = 0) {
    return is_tracing() ? begin(function, began) : nullptr;
  }

  /// The work is about to enter its stream, or is being held back. From then on, other threads read this.
  void hand_over(bool is_held_back) noexcept;

  static void* operator new(std::size_t bytes) { return allocate_block(bytes); }
  static void operator delete(void* memory, std::size_t bytes) noexcept { free_block(memory, bytes); }

  const call_site* site;
  const char* function;  ///< What the program called, if the work's name does not say. Needs no escaping.
  track thread;
  ticks began;
  ticks bookkeeping = 0;
  ticks held_since = 0;    ///< Zero unless the work was held back.
  position returned = {};  ///< The work whose future a continuation returned.

 private:
  static std::unique_ptr<host_call> begin(const char* function, ticks began);
};

}  // namespace hc::detail::profile
