#include "future/failure.hpp"

#include "base/sanitizers.hpp"

#include <cstdlib>

namespace hc::detail {
namespace {

constinit std::atomic<void*> reserve = nullptr;

}  // namespace

void reserve_memory_for_failures() noexcept {
  constexpr std::size_t bytes = std::size_t{64} << 10;
  if (reserve.load() == nullptr) std::free(reserve.exchange(std::malloc(bytes)));
}

void release_memory_for_failures() noexcept { std::free(reserve.exchange(nullptr)); }

failure_ptr failure_from(const std::exception_ptr& error) noexcept {
  try {
    return std::make_shared<failure>(error);
  } catch (const std::bad_alloc&) {
    release_memory_for_failures();
    return std::make_shared<failure>(error);
  }
}

void failure::note_unobserved(const std::string& work) noexcept {
  const std::lock_guard guard(mutex_);
  if (delivered.load() || is_noted_.load()) return;
  entry_ = unobserved::add(error, work);
  is_noted_.store(true);
}

bool failure::mark_delivered() noexcept {
  const std::lock_guard guard(mutex_);
  if (delivered.exchange(true)) return false;
  if (is_noted_.exchange(true)) unobserved::remove(entry_);
  reserve_memory_for_failures();
  return true;
}

/// ThreadSanitizer cannot see the C++ library count an exception's owners, and would take this for a race
/// with a handler that has ended.
failure::~failure() {
  if (!has_thread_sanitizer()) return;
  AnnotateIgnoreWritesBegin(__FILE__, __LINE__);
  error = nullptr;
  AnnotateIgnoreWritesEnd(__FILE__, __LINE__);
}

void failure_log::add(const failure_ptr& failed) noexcept {
  failed->note_unobserved({});
  const std::lock_guard guard(mutex_);
  if (!failures_.empty() && failures_.back() == failed) return;
  if (failures_.size() >= prune_at_) {
    std::erase_if(failures_, [](const failure_ptr& old) { return old->delivered.load(); });
    prune_at_ = 2 * failures_.size() + 8;
  }
  try {
    failures_.push_back(failed);
  } catch (const std::bad_alloc&) {
    return;  // Its futures still deliver it, or else the report at exit.
  }
  is_empty_.store(false);
}

failure_ptr failure_log::failure_for(const std::exception_ptr& error) noexcept {
  const std::lock_guard guard(mutex_);
  failure_ptr found = newest_.lock();
  if (!found || found->error != error || found->delivered.load()) newest_ = found = failure_from(error);
  return found;
}

void failure_log::throw_unobserved() {
  if (is_empty_.load()) return;
  const std::lock_guard guard(mutex_);
  std::erase_if(failures_, [](const failure_ptr& old) { return old->delivered.load(); });
  is_empty_.store(failures_.empty());
  for (const failure_ptr& failed : failures_) {
    if (failed->observers.load() == 0 && failed->mark_delivered()) std::rethrow_exception(failed->error);
  }
}

}  // namespace hc::detail
