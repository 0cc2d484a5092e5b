// The fork and join of a routine on a CPU.
#pragma once

#include "base/atomic.hpp"
#include "base/spin.hpp"
#include "threads/piece_share.hpp"

#include <hc/detail/abi/routine.hpp>

#include <exception>
#include <optional>
#include <vector>

namespace hc::detail {

struct block;

/// The threads that run one algorithm. The first to arrive is the leader: it runs the algorithm's own code,
/// and offers the chunks of each loop to the others. It never waits for a helper to arrive, only for the
/// chunks that a helper has claimed.
class thread_team final : public team {
 public:
  void run(std::int64_t chunks, order how, job chunk_job, const void* state) override;
  void pause(unsigned attempt) override;
  void* allocate(std::size_t count, std::size_t element_bytes) override;

  /// Makes room for that many threads. A team has room for one until then.
  void set_size(int slots);

  /// True for exactly one caller.
  bool try_to_lead(int slot) noexcept {
    if (threads > 1 && has_leader_.exchange(true, std::memory_order_relaxed)) return false;
    leader_slot_ = slot;
    return true;
  }

  /// Runs chunks until the leader has called `finish`.
  void help(int slot) noexcept;

  /// Lets the helpers return, and frees the scratch memory.
  void finish() noexcept;

  /// If set, one thread runs the chunks in an order that depends on it.
  std::optional<std::uint64_t> shuffle_seed;

 private:
  static constexpr std::uint32_t finished = UINT32_MAX;

  void run_alone(std::int64_t chunks, order how, job chunk_job, const void* state);
  void claim_chunks(int slot) noexcept;
  void run_chunk(std::uint32_t chunk) noexcept;
  void await_change(atomic<std::uint32_t>& word, std::uint32_t seen) noexcept;
  void wake(atomic<std::uint32_t>& word) noexcept;

  std::vector<block*> blocks_;

  int leader_slot_ = 0;

  // Written before the chunks are offered, and read after a claim.
  job work_ = nullptr;
  const void* state_ = nullptr;
  std::uint32_t chunks_ = 0;

  /// Chunks in any order are shared out among the threads as a kernel's pieces are, so that a thread finds in
  /// its cache what it wrote in the command before. The others are counted off `unclaimed_`.
  std::vector<piece_share> shares_;
  atomic<std::uint32_t> unclaimed_ = 0;
  atomic<std::uint32_t> jobs_offered_ = 0;  ///< Or `finished`.
  atomic<std::uint32_t> unfinished_ = 0;
  atomic<int> sleepers_ = 0;
  atomic<bool> has_leader_ = false;
  atomic<bool> has_failed_ = false;
  std::exception_ptr error_;
};

}  // namespace hc::detail
