#include "backends/cpu/cpu_stream.hpp"

#include "base/user_code.hpp"
#include "threads/idle_poller.hpp"

#include <mutex>

namespace hc::detail::cpu {

cpu_stream::cpu_stream(queue_priority priority)
    : pool_(thread_pool::instance()),
      priority_(priority),
      seats_(pool_.size()),
      last_seat_(seats_ - 1),
      shares_(static_cast<std::size_t>(seats_)),
      tickets_(static_cast<std::size_t>(seats_)) {
  for (int seat = 0; seat < seats_; ++seat) {
    tickets_[seat].home = this;
    tickets_[seat].seat = seat;
  }
}

void cpu_stream::submit(operation& next) noexcept {
  std::unique_lock guard(lock_);
  operations_.push(next);
  task* const tickets = operations_.first() == &next ? start_first() : nullptr;
  guard.unlock();
  post(tickets);
}

ref<operation> cpu_stream::last() noexcept {
  const std::lock_guard guard(lock_);
  return ref<operation>(operations_.last());
}

/// Offers the first command, or listens for what blocks it. Called under the lock; returns tickets to post.
task* cpu_stream::start_first() noexcept {
  operation& first = *operations_.first();
  completion* const input = first.input();
  completion* blocker = first.blocker();
  while (blocker != nullptr && !blocker->listen(*this)) blocker = first.blocker();
  is_blocked_ = blocker != nullptr;
  task* tickets = nullptr;
  if (!is_blocked_) {
    if (input != nullptr && input->has_failed()) first.skip();
    running_ = &first;
    parts_ = cut(first.task(), seats_);
    began_.store(forever, std::memory_order_relaxed);
    const std::uint32_t pieces = parts_.pieces;
    offered_.store(pieces, std::memory_order_relaxed);
    unreported_.store(pieces, std::memory_order_relaxed);

    const std::uint32_t used = std::min(pieces, static_cast<std::uint32_t>(seats_));
    for (std::uint32_t seat = 0; seat < used; ++seat) {
      shares_[seat].offer(first.in_stream.sequence, {seat * pieces / used, (seat + 1) * pieces / used});
    }
    tickets = issue_tickets(std::min(static_cast<int>(used), std::max(last_seat_, 1)));
  }
  changes_.store(changes_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
  return tickets;
}

task* cpu_stream::issue_tickets(int seats) noexcept {
  task* issued = nullptr;
  if (tickets_out_ == std::max(last_seat_, 1)) return issued;
  for (int seat = seats - 1; seat >= 0; --seat) {
    if (std::exchange(tickets_[seat].is_out, true)) continue;
    ++tickets_out_;
    retain();
    tickets_[seat].next_task = std::exchange(issued, &tickets_[seat]);
  }
  return issued;
}

void cpu_stream::post(task* tickets) noexcept {
  if (tickets != nullptr) pool_.post(tickets, priority_);
}

void cpu_stream::notified() noexcept {
  // Only the blocked command keeps the stream alive, and it may end as soon as it is offered.
  const ref<stream> alive(this);
  std::unique_lock guard(lock_);
  task* const tickets = start_first();
  guard.unlock();
  post(tickets);
}

/// Runs the seat's own share and then what it can steal, and ends the command if it was the last at it.
/// False if there was nothing to claim.
bool cpu_stream::take_part(int seat, std::optional<std::uint64_t> up_to) noexcept {
  std::uint32_t done = 0;
  ticks began = forever;
  std::optional<user_code_scope> running;
  for (int offset = 0; offset < seats_; ++offset) {
    piece_share& source = shares_[seat + offset < seats_ ? seat + offset : seat + offset - seats_];
    while (const auto claimed = source.claim(offset == 0, up_to)) {
      if (done == 0) running.emplace(running_->mode());
      if (done == 0 && running_->is_timed()) began = now();
      user_code_scope::pause_if_stopped();
      run_claimed(*claimed);
      done += claimed->last - claimed->first;
    }
  }
  if (done == 0) return false;
  running.reset();

  ticks earliest = began_.load(std::memory_order_relaxed);
  while (began < earliest && !began_.compare_exchange_weak(earliest, began, std::memory_order_relaxed)) {
  }
  if (unreported_.fetch_sub(done, std::memory_order_acq_rel) == done) finish_running();
  return true;
}

void cpu_stream::run_claimed(piece_share::range pieces) noexcept {
  if (has_failed_.load(std::memory_order_relaxed)) return;
  try {
    run_pieces(running_->task(), parts_, pieces.first, pieces.last);
  } catch (...) {
    if (!has_failed_.exchange(true, std::memory_order_relaxed)) failure_ = std::current_exception();
  }
}

void cpu_stream::finish_running() noexcept {
  const time_span times =
      running_->is_timed() ? time_span{began_.load(std::memory_order_relaxed), now()} : time_span{};
  running_->finish(times, failure_);
  if (failure_) {
    failure_ = nullptr;
    has_failed_.store(false, std::memory_order_relaxed);
  }

  std::unique_lock guard(lock_);
  const ref<operation> finished = operations_.pop();
  task* const tickets = operations_.first() != nullptr ? start_first() : nullptr;
  guard.unlock();
  post(tickets);
}

bool cpu_stream::has_unclaimed() const noexcept {
  return !std::ranges::all_of(shares_, &piece_share::is_empty);
}

/// Whether a command is on offer that no thread has begun.
bool cpu_stream::is_unserved() const noexcept {
  std::uint32_t unclaimed = 0;
  for (const piece_share& each : shares_) unclaimed += each.size();
  return unclaimed != 0 && unclaimed == offered_.load(std::memory_order_relaxed);
}

task* cpu_stream::serve(ticket& held) noexcept {
  const auto alive = ref<stream>::adopt(this);
  const bool stands_in = held.seat == last_seat_ && seats_ > 1;
  std::unique_lock guard(lock_);
  const bool needs_supervision = seats_ > 1 && !std::exchange(is_supervised_, true);
  guard.unlock();
  if (needs_supervision) {
    retain();
    pool_.supervise(*this);
  }

  task* next = nullptr;
  do {
    if (!stands_in || !last_seat_taken_.exchange(true, std::memory_order_acquire)) {
      next = linger(held.seat);
      if (stands_in) last_seat_taken_.store(false, std::memory_order_release);
    }
    guard.lock();
    // Work is offered under the lock, so none can slip in between this look and giving up the seat.
    const bool is_needed = !stands_in && has_unclaimed();
    if (!is_needed) {
      held.is_out = false;
      if (!stands_in) --tickets_out_;
    }
    guard.unlock();
    if (!is_needed) return next;
  } while (next == nullptr);

  retain();
  held.next_task = nullptr;
  post(&held);
  return next;
}

/// Serves a seat until the stream stays idle, or until other work needs the thread; then it returns that.
task* cpu_stream::linger(int seat) noexcept {
  const bool stands_in = seat == last_seat_ && seats_ > 1;
  for (spinner pace(thread_pool::idle_spin);; pace.restart()) {
    if (take_part(seat, std::nullopt)) {
      if (task* const urgent = pool_.take_urgent(priority_)) return urgent;
    }
    for (unsigned turn = 0; shares_[seat].is_empty(); ++turn) {
      // The next command may stand behind a message, and this spares it a hand-over.
      if (seat == 0 && turn % 64 == 0) idle_poller::poll_if_installed();
      if (task* const other = pool_.take()) return other;
      // Whoever submits to an idle stream may well wait next, and then wants this seat and its core.
      if (!pace.pause() || (stands_in && !last())) return nullptr;
    }
  }
}

ref<completion> cpu_stream::help(operation& awaited) {
  helped_since_tick_.store(true, std::memory_order_relaxed);
  if (last_seat_taken_.exchange(true, std::memory_order_acquire)) {
    awaited.done().sleep_until_ready();
    return nullptr;
  }
  ref<completion> input = help_from_last_seat(awaited);
  last_seat_taken_.store(false, std::memory_order_release);
  return input;
}

ref<completion> cpu_stream::help_from_last_seat(operation& awaited) {
  while (!awaited.done().is_ready()) {
    const std::uint64_t seen = changes_.load(std::memory_order_acquire);
    const bool took_part = take_part(last_seat_, awaited.in_stream.sequence);
    if (!took_part) {
      const std::lock_guard guard(lock_);
      if (awaited.done().is_ready()) break;
      if (is_blocked_) {
        if (completion* const blocker = operations_.first()->blocker()) return ref<completion>(blocker);
      }
    }

    const auto is_same = [&] {
      return !awaited.done().is_ready() && changes_.load(std::memory_order_relaxed) == seen;
    };
    spinner pace(thread_pool::idle_spin);
    while (is_same() && pace.pause()) {
    }
    if (!is_same()) continue;
    std::unique_lock guard(lock_);
    const ref<operation> first(is_same() ? operations_.first() : nullptr);
    guard.unlock();
    if (first) first->done().sleep_until_ready();
  }
  return nullptr;
}

/// Gives the last seat to a pool thread if no waiter has shown up for a whole tick.
bool cpu_stream::on_tick() noexcept {
  const bool was_helped = helped_since_tick_.exchange(false, std::memory_order_relaxed) ||
                          last_seat_taken_.load(std::memory_order_relaxed);
  const bool wants_thread = !was_helped && has_unclaimed() && pool_.has_free_core();
  std::unique_lock guard(lock_);
  is_supervised_ = tickets_out_ > 0;
  const bool stays = is_supervised_;
  const bool posts = wants_thread && !std::exchange(tickets_[last_seat_].is_out, true);
  guard.unlock();
  if (posts) {
    retain();
    pool_.post_and_wake(tickets_[last_seat_], priority_);
  }
  if (!stays) release();
  return stays;
}

}  // namespace hc::detail::cpu
