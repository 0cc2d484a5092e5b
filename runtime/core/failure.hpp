// An error on its way to the user.
#pragma once

#include "core/atomic.hpp"

#include <exception>
#include <memory>
#include <mutex>
#include <vector>

namespace hc::detail {

/// Shared by the work that failed and all that depends on it, so that it is reported once.
struct failure {
  explicit failure(std::exception_ptr cause) noexcept : error(std::move(cause)) {}
  ~failure();

  std::exception_ptr error;  ///< Never changes.
  atomic<bool> delivered = false;
  atomic<int> witnesses = 0;  ///< Nodes that carry it and still have a handle.
};

using failure_ptr = std::shared_ptr<failure>;

template <class Exception>
failure_ptr make_failure(const Exception& error) {
  return std::make_shared<failure>(std::make_exception_ptr(error));
}

/// Call inside a `catch`.
inline failure_ptr current_failure() { return std::make_shared<failure>(std::current_exception()); }

/// Throws it to the user, so that no queue will.
[[noreturn]] inline void deliver(failure& failed) {
  failed.delivered.store(true);
  std::rethrow_exception(failed.error);
}

inline void deliver_if(const failure_ptr& failed) {
  if (failed) deliver(*failed);
}

/// The failures of one queue that have not reached the user yet.
class failure_log {
 public:
  void add(const failure_ptr& failed);

  /// Throws the oldest failure that is undelivered and has no witness left, if there is one.
  void throw_unobserved();

 private:
  atomic<bool> is_empty_ = true;
  std::mutex mutex_;
  std::vector<failure_ptr> failures_;
  std::size_t prune_at_ = 0;
};

}  // namespace hc::detail
