#include "device/completion.hpp"

#include "base/spin.hpp"
#include "base/thread_context.hpp"
#include "base/user_code.hpp"
#include "threads/thread_pool.hpp"

namespace hc::detail {
namespace {

/// A sleep and its wake-up cost about this much.
constexpr ticks spin_before_sleep = 30 * microsecond;

bool spin_on(const completion& awaited, ticks budget) noexcept {
  spinner pace(budget);
  while (!awaited.is_ready() && pace.pause()) {
  }
  return awaited.is_ready();
}

}  // namespace

void completion::mark_ready() noexcept {
  if (state_.exchange(ready, std::memory_order_acq_rel) == pending_with_sleepers) wake_sleepers(state_);
}

bool completion::spin_until_ready() const noexcept { return spin_on(*this, spin_before_sleep); }

bool completion::sleep_until_ready(ticks deadline) noexcept {
  if (spin_on(*this, deadline == forever ? spin_before_sleep : 0)) return true;
  const user_code_scope::wait_scope resumed;
  const thread_pool::sleep_scope absent;
  while (!is_ready()) {
    if (deadline != forever && now() >= deadline) return false;
    std::uint32_t state = pending;
    state_.compare_exchange_strong(state, pending_with_sleepers, std::memory_order_relaxed);
    this_thread_context.is_asleep.store(true, std::memory_order_relaxed);
    sleep_on(state_, pending_with_sleepers, deadline);
    this_thread_context.is_asleep.store(false, std::memory_order_relaxed);
  }
  return true;
}

}  // namespace hc::detail
