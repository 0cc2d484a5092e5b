#include "base/exit_state.hpp"

#include "base/atomic.hpp"
#include "base/fork.hpp"

#include <thread>

namespace hc::detail {
namespace {

constinit atomic<bool> exiting = false;
constinit atomic<int> driver_calls = 0;

}  // namespace

bool has_exited() noexcept { return is_locked_out() || exiting.load(); }

void mark_exited(bool awaits_drivers) noexcept {
  exiting.store(true);
  while (awaits_drivers && driver_calls.load() != 0) std::this_thread::yield();
}

driver_call::driver_call() noexcept { driver_calls.fetch_add(1); }

driver_call::~driver_call() { driver_calls.fetch_sub(1); }

void unless_exiting(const std::function<void()>& give_back) noexcept {
  const driver_call in_progress;
  if (!has_exited()) give_back();
}

}  // namespace hc::detail
