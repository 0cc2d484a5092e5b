#include "future/unobserved.hpp"

#include "base/fork.hpp"
#include "base/settings.hpp"

#include <cstdio>
#include <cstdlib>
#include <list>
#include <mutex>
#include <string_view>
#include <unordered_map>

namespace hc::detail::unobserved {

struct entry {
  std::string message;
  std::size_t count = 0;
};

namespace {

struct entries {
  std::list<entry> oldest_first;
  std::unordered_map<std::string_view, std::list<entry>::iterator> by_message;
};

constinit std::mutex mutex;
constinit entries* listed = nullptr;
constinit std::size_t without_message = 0;

std::string message_of(const std::exception_ptr& error, const std::string& work) {
  std::string cause = "an exception that is no std::exception";
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& known) {
    cause = known.what();
  } catch (...) {  // NOLINT(bugprone-empty-catch)
  }
  return work.empty() || cause.starts_with(work) ? cause : work + ": " + cause;
}

/// Returns whether there was anything to print.
bool print() {
  // A thread that a signal interrupted may hold the lock itself.
  std::unique_lock guard(mutex, std::defer_lock);
  if (!is_locked_out()) guard.lock();
  if (!guard && !guard.try_lock()) return false;
  const std::list<entry> none;
  const std::list<entry>& all = listed != nullptr ? listed->oldest_first : none;
  if (without_message == 0 && all.empty()) return false;

  constexpr std::size_t most_lines = 20;
  std::size_t lines = 0;
  std::size_t others = without_message;
  std::fflush(stdout);
  for (const entry& each : all) {
    if (++lines > most_lines) {
      others += each.count;
    } else if (each.count == 1) {
      std::fprintf(stderr, "hc: a failure was never observed: %s\n", each.message.c_str());
    } else {
      std::fprintf(stderr, "hc: %zu failures were never observed: %s\n", each.count, each.message.c_str());
    }
  }
  if (others != 0) std::fprintf(stderr, "hc: %zu more failures were never observed\n", others);
  return true;
}

/// The GNU C library lets a handler call `exit`. It runs the remaining handlers, and takes the new status.
void report_at_exit(int status, void* /*nothing*/) {
  if (is_forked_child() || !print()) return;
  if (status == 0 && process_settings().fails_on_unobserved) std::exit(EXIT_FAILURE);
}

/// Handlers run in reverse order, so this one follows the static destructors, which may observe a failure.
__attribute__((constructor(101))) void register_report() { on_exit(report_at_exit, nullptr); }

}  // namespace

entry* add(const std::exception_ptr& error, const std::string& work) noexcept try {
  std::list<entry> fresh = {{message_of(error, work)}};
  const std::lock_guard guard(mutex);
  if (listed == nullptr) listed = new entries;
  const auto [found, is_new] = listed->by_message.try_emplace(fresh.front().message, fresh.begin());
  if (is_new) listed->oldest_first.splice(listed->oldest_first.end(), fresh);
  ++found->second->count;
  return &*found->second;
} catch (const std::bad_alloc&) {
  const std::lock_guard guard(mutex);
  ++without_message;
  return nullptr;
}

void remove(entry* observed) noexcept {
  const std::lock_guard guard(mutex);
  if (observed == nullptr) {
    --without_message;
  } else if (--observed->count == 0) {
    const auto found = listed->by_message.find(observed->message);
    const auto position = found->second;
    listed->by_message.erase(found);
    listed->oldest_first.erase(position);
  }
}

}  // namespace hc::detail::unobserved
