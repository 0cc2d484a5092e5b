// A stream on the thread pool.
#pragma once

#include "backends/cpu/pieces.hpp"
#include "base/atomic.hpp"
#include "device/device.hpp"
#include "device/operation_list.hpp"
#include "threads/piece_share.hpp"
#include "threads/thread_pool.hpp"

#include <optional>
#include <vector>

namespace hc::detail::cpu {

/// Runs one command at a time, on as many threads as the pool's size. Each thread has a seat with a share of
/// the pieces. Pool threads hold all seats but the last, and stay in them for a while after the work runs
/// out. The last is for a thread that waits, or for a pool thread once it is clear that nobody will.
class cpu_stream final : public stream, private supervised, private listener {
 public:
  explicit cpu_stream(queue_priority priority);

  void submit(operation& next) noexcept override;
  ref<operation> last() noexcept override;
  ref<completion> help(operation& awaited) override;

 private:
  /// The right to a seat, which travels through the pool.
  struct ticket final : task {
    cpu_stream* home = nullptr;
    int seat = 0;
    bool is_out = false;  ///< Posted or being served. Guarded by the stream's lock.

    task* run() noexcept override { return home->serve(*this); }
    bool is_urgent() const noexcept override { return home->is_unserved(); }
  };

  [[nodiscard]] task* start_first() noexcept;
  [[nodiscard]] task* issue_tickets(int seats) noexcept;
  void post(task* tickets) noexcept;
  void notified() noexcept override;

  bool take_part(int seat, std::optional<std::uint64_t> up_to) noexcept;
  void run_claimed(piece_share::range pieces) noexcept;
  void finish_running() noexcept;

  task* serve(ticket& held) noexcept;
  task* linger(int seat) noexcept;
  bool has_unclaimed() const noexcept;
  bool is_unserved() const noexcept;
  ref<completion> help_from_last_seat(operation& awaited);
  bool on_tick() noexcept override;

  thread_pool& pool_;
  const queue_priority priority_;
  const int seats_;
  const int last_seat_;
  std::vector<piece_share> shares_;
  std::vector<ticket> tickets_;

  alignas(cache_line) spin_lock lock_;
  operation_list operations_;
  int tickets_out_ = 0;  ///< Not counting the last seat's.
  bool is_supervised_ = false;
  bool is_blocked_ = false;  ///< The first command has a blocker.

  // Written before the shares are offered, and read after a claim.
  alignas(cache_line) operation* running_ = nullptr;
  partition parts_;
  atomic<std::uint32_t> offered_ = 0;
  atomic<std::uint32_t> unreported_ = 0;
  atomic<ticks> began_ = 0;
  atomic<bool> has_failed_ = false;
  std::exception_ptr failure_;

  alignas(cache_line) atomic<std::uint64_t> changes_ = 0;  ///< Counts starts and blocks, for a waiter.
  atomic<bool> last_seat_taken_ = false;
  atomic<bool> helped_since_tick_ = false;
};

}  // namespace hc::detail::cpu
