// What a thread works on alone while it records its calls and finished work.
#pragma once

#include "base/spin.hpp"
#include "profile/stack_memo.hpp"
#include "profile/summary.hpp"

#include <string>

namespace hc::detail::profile {

/// They are never destroyed. Those of a thread that has ended serve the next new thread, with their contents.
struct alignas(cache_line) thread_buffers {
  static thread_buffers& own() { return own_ != nullptr ? *own_ : claim(); }

  /// All that exist are on one list, which only grows.
  static thread_buffers* first() noexcept;
  thread_buffers* next = nullptr;

  std::string trace_text;
  stack_memo stacks;  ///< Emptied when the thread ends, because it points into its stack.

  spin_lock summary_lock;  ///< Another thread takes it only at exit.
  partial_summary summary;

 private:
  static thread_buffers& claim();
  static void give_up() noexcept;

  static inline constinit thread_local thread_buffers* own_ = nullptr;
  atomic<bool> is_claimed_ = true;
};

}  // namespace hc::detail::profile
