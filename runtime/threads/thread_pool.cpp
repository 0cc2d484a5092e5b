#include "threads/thread_pool.hpp"

#include "base/settings.hpp"

#include <algorithm>
#include <mutex>
#include <thread>
#include <utility>

namespace hc::detail {
namespace {

thread_local bool counts_as_awake = false;

constexpr std::chrono::milliseconds tick_period{1};

}  // namespace

thread_pool& thread_pool::instance() {
  static thread_pool& pool = *new thread_pool(process_settings().threads);
  return pool;
}

thread_pool::thread_pool(int size) : size_(size) {
  start_thread("hc-supervisor", [this] { run_supervisor(); });
}

void thread_pool::post(task* first, queue_priority priority) noexcept {
  lock_.lock();
  append(first, priority);
  wake_and_unlock(backlog_.load(std::memory_order_relaxed) - searching_, eager_limit());
}

void thread_pool::post_and_wake(task& extra, queue_priority priority) noexcept {
  lock_.lock();
  extra.next_task = nullptr;
  append(&extra, priority);
  wake_and_unlock(backlog_.load(std::memory_order_relaxed) - searching_, size_);
}

bool thread_pool::has_free_core() const noexcept {
  const std::lock_guard guard(lock_);
  return awake_ - searching_ + backlog_.load(std::memory_order_relaxed) < size_;
}

bool thread_pool::is_starved() const noexcept {
  const std::lock_guard guard(lock_);
  return has_backlog() && taken_ == taken_at_refusal_ && now() - refused_since_ > 500 * millisecond;
}

void thread_pool::supervise(supervised& source) {
  {
    const std::lock_guard guard(lock_);
    new_sources_.push_back(&source);
  }
  wake_supervisor();
}

void thread_pool::perform_later(delayed_job& job) noexcept {
  {
    const std::lock_guard guard(lock_);
    if (delayed_jobs_ == nullptr) delayed_jobs_due_.store(now() + 1000 * millisecond);
    job.next_delayed_job = std::exchange(delayed_jobs_, &job);
  }
  wake_supervisor();
}

void thread_pool::append(task* first, queue_priority priority) noexcept {
  task_list& list = waiting_[priority];
  (list.first == nullptr ? list.first : list.last->next_task) = first;
  int count = 1;
  for (list.last = first; list.last->next_task != nullptr; list.last = list.last->next_task) ++count;
  backlog_.store(backlog_.load(std::memory_order_relaxed) + count, std::memory_order_relaxed);
}

task* thread_pool::pop(bool urgent_only, queue_priority least) noexcept {
  for (int priority = priority_high; priority <= least; ++priority) {
    task* const first = waiting_[priority].first;
    if (first == nullptr || (urgent_only && !first->is_urgent())) continue;
    waiting_[priority].first = std::exchange(first->next_task, nullptr);
    backlog_.store(backlog_.load(std::memory_order_relaxed) - 1, std::memory_order_relaxed);
    ++taken_;
    return first;
  }
  return nullptr;
}

task* thread_pool::take_locked(bool urgent_only, queue_priority least) noexcept {
  const std::lock_guard guard(lock_);
  return searching_ > 0 ? nullptr : pop(urgent_only, least);
}

void thread_pool::wake_and_unlock(int wanted, int limit) noexcept {
  const int count = std::max(0, std::min(wanted, limit - awake_));
  const int woken = std::min(count, asleep_);
  asleep_ -= woken;
  awake_ += count;
  searching_ += count;
  lock_.unlock();

  if (woken > 0) {
    wake_tokens_.fetch_add(static_cast<std::uint32_t>(woken), std::memory_order_relaxed);
    wake_sleepers(wake_tokens_, woken);
  }
  for (int started = woken; started < count; ++started) {
    try {
      start_thread("hc-worker", [this] { work(); });
      has_had_worker_.store(true);
    } catch (const std::exception&) {
      // The supervisor tries again at its next tick.
      const std::lock_guard guard(lock_);
      if (std::exchange(taken_at_refusal_, taken_) != taken_ || refused_since_ == forever)
        refused_since_ = now();
      awake_ -= count - started;
      searching_ -= count - started;
      wake_supervisor();
      return;
    }
  }
}

void thread_pool::work() noexcept {
  counts_as_awake = true;
  wake_supervisor();
  for (task* next = next_task(); next != nullptr; next = next_task()) {
    const std::uint32_t started = tick_.load(std::memory_order_relaxed);
    while (next != nullptr) next = next->run();

    const std::lock_guard guard(lock_);
    ++searching_;
    const bool was_stuck = tick_.load(std::memory_order_relaxed) - started > 1;
    if (was_stuck && extra_threads_ > 0) --extra_threads_;
  }
}

/// Polls and then sleeps until there is a task. Returns null if enough threads sleep already, and this one
/// should end.
task* thread_pool::next_task() noexcept {
  spinner pace(idle_spin);
  for (bool keeps_polling = true;;) {
    lock_.lock();
    if (task* const next = pop(false, priority_low)) {
      --searching_;
      lock_.unlock();
      return next;
    }
    if (keeps_polling && awake_ <= eager_limit()) {
      lock_.unlock();
      while (keeps_polling && !has_backlog()) keeps_polling = pace.pause();
    } else if (sleep_and_unlock()) {
      keeps_polling = true;
      pace.restart();
    } else {
      return nullptr;
    }
  }
}

bool thread_pool::sleep_and_unlock() noexcept {
  --searching_;
  if (--awake_ == 0) extra_threads_ = 0;
  const bool is_surplus = asleep_ >= size_ + 2;
  if (!is_surplus) ++asleep_;
  lock_.unlock();
  if (is_surplus) return false;

  for (std::uint32_t tokens = 0;; tokens = wake_tokens_.load(std::memory_order_relaxed)) {
    if (tokens == 0) {
      sleep_on(wake_tokens_, 0);
    } else if (wake_tokens_.compare_exchange_weak(tokens, tokens - 1, std::memory_order_relaxed)) {
      wake_supervisor();
      return true;
    }
  }
}

thread_pool::sleep_scope::sleep_scope() noexcept : was_counted_(std::exchange(counts_as_awake, false)) {
  if (!was_counted_) return;
  thread_pool& pool = instance();
  pool.lock_.lock();
  --pool.awake_;
  pool.wake_and_unlock(pool.backlog_.load(std::memory_order_relaxed) - pool.searching_, pool.eager_limit());
}

thread_pool::sleep_scope::~sleep_scope() {
  if (!was_counted_) return;
  counts_as_awake = true;
  thread_pool& pool = instance();
  {
    const std::lock_guard guard(pool.lock_);
    ++pool.awake_;
  }
  pool.wake_supervisor();
}

void thread_pool::wake_supervisor() noexcept {
  if (supervisor_awake_.exchange(1) == 0) wake_sleepers(supervisor_awake_);
}

void thread_pool::run_supervisor() noexcept {
  std::vector<supervised*> sources;
  for (;;) {
    do {
      perform_delayed_jobs();
      sleep_on(supervisor_awake_, 0, delayed_jobs_due_.load());
    } while (supervisor_awake_.load() == 0);
    std::this_thread::sleep_for(tick_period);
    tick_.fetch_add(1, std::memory_order_relaxed);
    {
      const std::lock_guard guard(lock_);
      std::ranges::move(new_sources_, std::back_inserter(sources));
      new_sources_.clear();
      if (awake_ == 0 && sources.empty() && !has_backlog()) supervisor_awake_.store(0);
    }
    relieve_backlog();
    if (!has_had_worker_.load()) run_without_workers();
    std::erase_if(sources, [](supervised* source) { return !source->on_tick(); });
  }
}

void thread_pool::perform_delayed_jobs() noexcept {
  if (now() < delayed_jobs_due_.load()) return;
  lock_.lock();
  delayed_job* due = std::exchange(delayed_jobs_, nullptr);
  delayed_jobs_due_.store(forever);
  lock_.unlock();
  while (due != nullptr) std::exchange(due, due->next_delayed_job)->perform();
}

/// Runs the tasks on the supervisor, for as long as the system has refused every worker.
void thread_pool::run_without_workers() noexcept {
  while (task* next = has_had_worker_.load() ? nullptr : take()) {
    while (next != nullptr) next = next->run();
  }
}

/// Uses a free core for any backlog. Goes beyond the size only while no task has been taken, and ever more
/// slowly, so that a flood of long tasks does not become a flood of threads.
void thread_pool::relieve_backlog() noexcept {
  lock_.lock();
  const bool unserved = has_backlog() && searching_ == 0;
  stalled_ticks_ = unserved && taken_ == taken_at_last_tick_ ? stalled_ticks_ + 1 : 0;
  taken_at_last_tick_ = taken_;
  const int ticks_to_wait = std::clamp(awake_ - size_, 1, 50);
  const bool stalled = stalled_ticks_ >= ticks_to_wait && promote_urgent();
  if (stalled) {
    stalled_ticks_ = 0;
    extra_threads_ = std::min(extra_threads_ + 1, awake_);
  }
  wake_and_unlock(unserved ? 1 : 0, stalled ? awake_ + 1 : size_);
}

/// Moves an urgent task to the very front, if there is one.
bool thread_pool::promote_urgent() noexcept {
  for (task_list& list : waiting_) {
    for (task *previous = nullptr, *found = list.first; found != nullptr;
         previous = found, found = found->next_task) {
      if (!found->is_urgent()) continue;
      (previous == nullptr ? list.first : previous->next_task) = found->next_task;
      if (list.last == found) list.last = previous;
      task_list& front = waiting_[priority_high];
      if (front.first == nullptr) front.last = found;
      found->next_task = std::exchange(front.first, found);
      return true;
    }
  }
  return false;
}

}  // namespace hc::detail
