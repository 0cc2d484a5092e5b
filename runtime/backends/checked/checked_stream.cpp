#include "backends/checked/checked_stream.hpp"

#include "backends/checked/execute.hpp"
#include "backends/checked/guarded_memory.hpp"
#include "base/settings.hpp"
#include "base/shuffle.hpp"
#include "base/user_code.hpp"

#include <optional>

namespace hc::detail::checked {
namespace {

std::uint64_t seed_of(const operation& next) {
  return mix(process_settings().check_seed, next.in_stream.sequence);
}

/// Between a quarter of the setting and all of it.
ticks delay_of(const operation& next) {
  const ticks most = process_settings().check_delay;
  return most - static_cast<ticks>(seed_of(next) % static_cast<std::uint64_t>(most * 3 / 4 + 1));
}

/// Device memory is closed again before the host can learn that the command has ended, unless it
/// `stays_open`.
void run(operation& next, device& owner, std::optional<guarded_memory::opening>& opening,
         bool stays_open) noexcept {
  std::exception_ptr failed;
  if (std::holds_alternative<host_work>(next.task())) {
    opening.reset();
  } else if (!opening && !std::holds_alternative<marker_work>(next.task())) {
    opening.emplace();
  }
  const ticks began = now();
  try {
    const user_code_scope running(next.mode());
    execute(next, owner, seed_of(next));
  } catch (...) {
    failed = std::current_exception();
  }
  const ticks ended = now();
  if (!stays_open) opening.reset();
  next.finish({began, ended}, failed);
}

}  // namespace

checked_stream::checked_stream(device& owner) {
  start_thread("hc-checked", [state = state_, &owner] { state->serve(owner); });
}

checked_stream::~checked_stream() {
  const std::lock_guard guard(state_->mutex);
  state_->is_closed = true;
  state_->changed.notify_one();
}

void checked_stream::submit(operation& next) noexcept {
  const std::lock_guard guard(state_->mutex);
  state_->commands.push(next);
  next.in_stream.due = now() + delay_of(next);
  if (state_->commands.first() == &next) state_->changed.notify_one();
}

ref<operation> checked_stream::last() noexcept {
  const std::lock_guard guard(state_->mutex);
  return ref<operation>(state_->commands.last());
}

ref<completion> checked_stream::help(operation& awaited) {
  std::unique_lock guard(state_->mutex);
  if (awaited.done().is_ready()) return nullptr;
  if (awaited.in_stream.sequence > state_->awaited_sequence) {
    state_->awaited_sequence = awaited.in_stream.sequence;
    state_->changed.notify_one();
  }
  const ref<operation> first(state_->commands.first());
  if (completion* const blocker = state_->is_running ? nullptr : first->blocker())
    return ref<completion>(blocker);
  guard.unlock();
  first->done().sleep_until_ready();
  return nullptr;
}

void checked_stream::shared_state::serve(device& owner) noexcept {
  std::optional<guarded_memory::opening> opening;
  std::unique_lock guard(mutex);
  for (;;) {
    changed.wait(guard, [this] { return is_closed || commands.first() != nullptr; });
    if (is_closed) return;
    operation& next = *commands.first();
    while (completion* const blocker = next.blocker()) {
      guard.unlock();
      opening.reset();
      blocker->sleep_until_ready();
      guard.lock();
    }
    if (now() < next.in_stream.due) {
      const std::chrono::steady_clock::time_point due{std::chrono::nanoseconds(next.in_stream.due)};
      changed.wait_until(guard, due, [&] { return awaited_sequence >= next.in_stream.sequence; });
    }
    is_running = true;
    // Opening and closing take system calls, which a batch that the host waits for can share.
    const bool is_later_one_awaited = awaited_sequence > next.in_stream.sequence;
    guard.unlock();
    run(next, owner, opening, is_later_one_awaited);

    guard.lock();
    is_running = false;
    ref<operation> finished = commands.pop();
    guard.unlock();
    finished = nullptr;
    guard.lock();
  }
}

}  // namespace hc::detail::checked
