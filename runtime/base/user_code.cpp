#include "base/user_code.hpp"

#include "base/atomic.hpp"
#include "base/fork.hpp"
#include "base/os.hpp"
#include "base/spin.hpp"

#include <array>
#include <cstdio>
#include <thread>

namespace hc::detail {
namespace {

struct alignas(cache_line) scope_count {
  atomic<int> value = 0;
};

/// The scopes of all threads. Each thread counts in one element, so that threads do not contend.
constinit std::array<scope_count, 256> open_scopes;
constinit std::atomic<std::size_t> threads_seen = 0;

constinit thread_local atomic<int>* own_count = nullptr;
constinit thread_local int own_scopes = 0;
constinit thread_local bool has_stopped_others = false;

/// `exit` destroys the calling thread's locals before any static object.
struct exit_from_user_code {
  exit_from_user_code() noexcept { own_count = &open_scopes[threads_seen++ % open_scopes.size()].value; }
  exit_from_user_code(const exit_from_user_code&) = delete;
  exit_from_user_code& operator=(const exit_from_user_code&) = delete;
  ~exit_from_user_code() {
    if (own_scopes != 0) user_code_scope::stop_other_threads();
  }
};

bool is_another_thread_busy() noexcept {
  int all = 0;
  for (const scope_count& each : open_scopes) all += each.value.load();
  return all > own_scopes;
}

}  // namespace

user_code_scope::user_code_scope(const floating_point_mode& mode) noexcept : previous_(mode.install()) {
  if (own_count == nullptr) thread_local const exit_from_user_code watch;
  ++own_scopes;
  own_count->fetch_add(1);
  pause_if_stopped();
}

user_code_scope::~user_code_scope() {
  own_count->fetch_sub(1, std::memory_order_release);
  --own_scopes;
  previous_.install();
}

void user_code_scope::pause() noexcept {
  while (!has_stopped_others && is_stopped_.load() != 0) {
    own_count->fetch_sub(own_scopes);
    sleep_on(is_stopped_, 1);
    own_count->fetch_add(own_scopes);
  }
}

void user_code_scope::stop_other_threads() noexcept {
  if (is_forked_child() || is_stopped_.exchange(1) != 0) return;
  has_stopped_others = true;
  for (const ticks deadline = now() + 1000 * millisecond; now() < deadline;) {
    if (!is_another_thread_busy()) return;
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  std::fputs(
      "hc: exit was called from a kernel, a continuation or a signal handler, and did not wait for a kernel "
      "or a continuation that is still running on another thread\n",
      stderr);
}

user_code_scope::wait_scope::wait_scope() noexcept : has_resumed_(has_stopped_others) {
  if (!has_resumed_) return;
  has_stopped_others = false;
  is_stopped_.store(0);
  wake_sleepers(is_stopped_);
}

user_code_scope::wait_scope::~wait_scope() {
  if (has_resumed_) stop_other_threads();
}

}  // namespace hc::detail
