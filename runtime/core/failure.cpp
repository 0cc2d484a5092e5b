#include "core/failure.hpp"

#include "core/sanitizers.hpp"

namespace hc::detail {

/// ThreadSanitizer cannot see the C++ library count an exception's owners, and would take this for a race
/// with a handler that has ended.
failure::~failure() {
  if (!has_thread_sanitizer()) return;
  AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
  error = nullptr;
  AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
}

void failure_log::add(const failure_ptr& failed) {
  const std::lock_guard guard(mutex_);
  if (!failures_.empty() && failures_.back() == failed) return;
  if (failures_.size() >= prune_at_) {
    std::erase_if(failures_, [](const failure_ptr& old) { return old->delivered.load(); });
    prune_at_ = 2 * failures_.size() + 8;
  }
  failures_.push_back(failed);
  is_empty_.store(false);
}

void failure_log::throw_unobserved() {
  if (is_empty_.load()) return;
  const std::lock_guard guard(mutex_);
  std::erase_if(failures_, [](const failure_ptr& old) { return old->delivered.load(); });
  is_empty_.store(failures_.empty());
  for (const failure_ptr& failed : failures_) {
    if (failed->witnesses.load() == 0 && !failed->delivered.exchange(true))
      std::rethrow_exception(failed->error);
  }
}

}  // namespace hc::detail
