// What a future needs of the queue that its work belongs to.
#pragma once

#include "base/atomic.hpp"
#include "base/ref.hpp"
#include "base/spin.hpp"
#include "future/failure.hpp"
#include "future/pending_list.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace hc::detail {

/// The base of `queue`, and of nothing else. Its nodes keep it alive.
class work_owner : public counted {
 public:
  pending_list& pending() noexcept { return pending_; }
  failure_log& failures() noexcept { return failures_; }

  /// Call once new work can be found in its stream or its pending list. Takes no lock that other owners
  /// share.
  void note_submission() noexcept {
    if (activity_.load() != busy) mark_busy();
  }

 private:
  friend class busy_owners;
  friend class queue;

  enum : std::uint64_t { unlisted, busy, first_scan };

  work_owner() = default;
  ~work_owner() override;

  void mark_busy() noexcept;

  alignas(cache_line) pending_list pending_;  // Apart from the count, which every command changes twice.
  failure_log failures_;

  /// Or the number of the latest scan of `busy_owners`, if nothing has been submitted since that began.
  atomic<std::uint64_t> activity_ = unlisted;
  spin_lock listing_lock_;  ///< Held while it joins or leaves the list.
  work_owner* previous_listed_ = nullptr;
  work_owner* next_listed_ = nullptr;
};

/// One scan of the owners that may have unfinished work. An owner joins their list when it gets work, and
/// leaves it when a scan finds it idle, so idle queues cost a scan nothing.
class busy_owners {
 public:
  /// True only if the process has no unfinished work.
  static bool is_empty() noexcept { return count_.load() == 0; }

  busy_owners();

  std::span<const ref<work_owner>> found() const noexcept { return found_; }

  /// Whether any owner may have got work since this scan began.
  bool has_news() const noexcept;

  /// Takes the owner off the list, unless it has got work since this scan began.
  void note_idle(work_owner& idle) const noexcept;

 private:
  friend class work_owner;

  static void link_arrivals() noexcept;
  static void unlink(work_owner& listed) noexcept;

  static inline constinit atomic<std::size_t> count_ = 0;

  std::vector<ref<work_owner>> found_;
  std::uint64_t number_;
};

}  // namespace hc::detail
