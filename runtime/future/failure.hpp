// An error on its way to the user.
#pragma once

#include "base/atomic.hpp"
#include "device/data_loss.hpp"
#include "future/unobserved.hpp"

#include <exception>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace hc::detail {

/// Shared by the work that failed and all that depends on it, so that it is reported once.
struct failure {
  explicit failure(std::exception_ptr cause) noexcept
      : error(std::move(cause)), loses_data(data_loss::has_happened.load() && has_lost_data(error)) {}
  ~failure();

  /// From now on it is printed at exit, unless it is delivered. Only the first call counts.
  void note_unobserved(const std::string& work) noexcept;
  bool has_been_noted() const noexcept { return is_noted_.load(); }

  /// The user is about to get it. False if that has happened before.
  bool mark_delivered() noexcept;

  std::exception_ptr error;  ///< Never changes.
  const bool loses_data;
  atomic<bool> delivered = false;
  atomic<int> observers = 0;  ///< Nodes that carry it and still have a handle.

 private:
  std::mutex mutex_;
  atomic<bool> is_noted_ = false;
  unobserved::entry* entry_ = nullptr;
};

using failure_ptr = std::shared_ptr<failure>;

template <class Exception>
failure_ptr make_failure(const Exception& error) {
  return std::make_shared<failure>(std::make_exception_ptr(error));
}

/// If memory has run out, it takes that of a small reserve.
failure_ptr failure_from(const std::exception_ptr& error) noexcept;

/// Call inside a `catch`.
inline failure_ptr current_failure() noexcept { return failure_from(std::current_exception()); }

/// @{ Set that reserve aside, unless it is there, and give it back to the allocator.
void reserve_memory_for_failures() noexcept;
void release_memory_for_failures() noexcept;
/// @}

/// Throws it to the user, so that no queue will.
[[noreturn]] inline void deliver(failure& failed) {
  failed.mark_delivered();
  std::rethrow_exception(failed.error);
}

inline void deliver_if(const failure_ptr& failed) {
  if (failed) deliver(*failed);
}

/// The failures of one queue that have not reached the user yet.
class failure_log {
 public:
  void add(const failure_ptr& failed) noexcept;

  /// The newest failure if it has that very error and is undelivered, and else a new one. So a queue reports
  /// a GPU's fault once for all the commands that it ends, and again for those that are submitted afterwards.
  failure_ptr failure_for(const std::exception_ptr& error) noexcept;

  /// Throws the oldest failure that is undelivered and has no observer left, if there is one.
  void throw_unobserved();

 private:
  atomic<bool> is_empty_ = true;
  std::mutex mutex_;
  std::vector<failure_ptr> failures_;
  std::size_t prune_at_ = 0;
  std::weak_ptr<failure> newest_;  ///< Of those that `failure_for` has made.
};

}  // namespace hc::detail
