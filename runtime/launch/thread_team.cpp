#include "launch/thread_team.hpp"

#include "allocation/deferred_free.hpp"
#include "allocation/room.hpp"
#include "base/shuffle.hpp"
#include "queue/registry.hpp"

#include <algorithm>
#include <utility>

namespace hc::detail {
namespace {

/// Longer than the gap between two steps, and far shorter than a step that one thread runs alone.
constexpr ticks spin_before_sleep = 100 * microsecond;

/// The most that a `piece_share` can count.
constexpr std::uint32_t most_shared_chunks = 0xFFFF;

/// Ends a chunk that waits for one that has failed.
struct abandoned {};

}  // namespace

void thread_team::set_size(int slots) {
  if (slots > 1) shares_ = std::vector<piece_share>(static_cast<std::size_t>(slots));
  threads = slots;
}

void thread_team::run(std::int64_t chunks, order how, job chunk_job, const void* state) {
  if (threads == 1 || chunks <= 1) return run_alone(chunks, how, chunk_job, state);
  work_ = chunk_job;
  state_ = state;
  chunks_ = static_cast<std::uint32_t>(chunks);
  unfinished_.store(chunks_, std::memory_order_relaxed);
  if (how == order::any && chunks_ <= most_shared_chunks) {
    const auto start_of = [&](int slot) { return static_cast<std::uint32_t>(slot * chunks / threads); };
    for (int slot = 0; slot < threads; ++slot) shares_[slot].offer(0, {start_of(slot), start_of(slot + 1)});
  } else {
    unclaimed_.store(chunks_);
  }
  jobs_offered_.fetch_add(1);
  wake(jobs_offered_);
  claim_chunks(leader_slot_);
  while (const std::uint32_t left = unfinished_.load()) await_change(unfinished_, left);
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void thread_team::run_alone(std::int64_t chunks, order how, job chunk_job, const void* state) {
  if (shuffle_seed && how == order::any && chunks > 1) {
    const shuffle shuffled(chunks, (*shuffle_seed)++);
    for (std::int64_t turn = 0; turn < chunks; ++turn) chunk_job(state, shuffled[turn]);
  } else {
    for (std::int64_t chunk = 0; chunk < chunks; ++chunk) chunk_job(state, chunk);
  }
}

/// A late helper may have read a count during an earlier loop. If its claim succeeds all the same, the chunk
/// is one of the current loop, so that is harmless.
void thread_team::claim_chunks(int slot) noexcept {
  std::uint32_t done = 0;
  for (int offset = 0; offset < threads; ++offset) {
    piece_share& source = shares_[(slot + offset) % threads];
    while (const auto claimed = source.claim(offset == 0, std::nullopt)) {
      for (std::uint32_t chunk = claimed->first; chunk < claimed->last; ++chunk, ++done) run_chunk(chunk);
    }
  }
  for (std::uint32_t left = unclaimed_.load(std::memory_order_relaxed); left != 0;) {
    if (!unclaimed_.compare_exchange_weak(left, left - 1, std::memory_order_acquire,
                                          std::memory_order_relaxed))
      continue;
    run_chunk(chunks_ - left);
    ++done;
    left = unclaimed_.load(std::memory_order_relaxed);
  }
  if (done != 0 && unfinished_.fetch_sub(done) == done) wake(unfinished_);
}

void thread_team::run_chunk(std::uint32_t chunk) noexcept {
  try {
    if (!has_failed_.load(std::memory_order_relaxed)) work_(state_, chunk);
  } catch (...) {
    if (!has_failed_.exchange(true, std::memory_order_relaxed)) error_ = std::current_exception();
  }
}

void thread_team::help(int slot) noexcept {
  for (std::uint32_t seen = jobs_offered_.load(); seen != finished; seen = jobs_offered_.load()) {
    claim_chunks(slot);
    await_change(jobs_offered_, seen);
  }
}

void thread_team::await_change(atomic<std::uint32_t>& word, std::uint32_t seen) noexcept {
  for (spinner pace(spin_before_sleep); pace.pause();) {
    if (word.load(std::memory_order_relaxed) != seen) return;
  }
  sleepers_.fetch_add(1);
  sleep_on(word, seen);
  sleepers_.fetch_sub(1);
}

void thread_team::wake(atomic<std::uint32_t>& word) noexcept {
  if (sleepers_.load() != 0) wake_sleepers(word);
}

void thread_team::pause(unsigned attempt) {
  if (has_failed_.load(std::memory_order_relaxed)) throw abandoned{};
  attempt % 256 == 255 ? static_cast<void>(sched_yield()) : relax_core();
}

/// Always from the pool of `cpu`. On a device with limited memory, making room could wait for this very
/// command.
void* thread_team::allocate(std::size_t count, std::size_t element_bytes) {
  static device& owner = find_device("cpu");
  const std::size_t bytes = std::max<std::size_t>(bytes_of("scratch memory", count, element_bytes), 1);
  const block_request request = {owner, bytes, memory::shared, holder::runtime};
  blocks_.reserve(blocks_.size() + 1);
  block* const found = heap::instance().take(request);
  if (found == nullptr) throw_no_room("scratch memory", request);
  blocks_.push_back(found);
  return found->start;
}

void thread_team::finish() noexcept {
  if (threads > 1) {
    jobs_offered_.store(finished);
    wake(jobs_offered_);
  }
  for (block* const each : std::exchange(blocks_, {})) free_idle(*each);
}

}  // namespace hc::detail
