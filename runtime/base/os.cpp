#include "base/os.hpp"

#include "base/affinity.hpp"

#include <hc/exception.hpp>

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cfenv>
#include <csignal>
#include <fstream>
#include <string>
#include <system_error>
#include <thread>

namespace hc::detail {
namespace {

thread_local bool is_runtime_thread = false;

/// A mask survives `exec`, and the program that a continuation starts would ignore SIGTERM.
__attribute__((constructor)) void unblock_signals_in_children() {
  pthread_atfork(nullptr, nullptr, [] {
    if (!is_runtime_thread) return;
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
  });
}

/// Reads cgroup v2's "quota period", or v1's pair of files. No limit is "max" or -1.
std::optional<int> quota_of(const std::filesystem::path& group) {
  long long quota = 0;
  long long period = 0;
  if (!(std::ifstream(group / "cpu.max") >> quota >> period)) {
    std::ifstream(group / "cpu.cfs_quota_us") >> quota;
    std::ifstream(group / "cpu.cfs_period_us") >> period;
  }
  if (quota <= 0 || period <= 0) return std::nullopt;
  return static_cast<int>(std::min<long long>((quota - 1) / period + 1, INT32_MAX));
}

/// Each of hc's threads counts itself when it begins and when it ends.
constinit std::atomic<int> threads_begun = 0;
constinit std::atomic<int> threads_ended = 0;

}  // namespace

void sleep_on(std::atomic<std::uint32_t>& word, std::uint32_t expected, ticks deadline) noexcept {
  const timespec until = {.tv_sec = deadline / 1'000'000'000, .tv_nsec = deadline % 1'000'000'000};
  syscall(SYS_futex, &word, FUTEX_WAIT_BITSET_PRIVATE, expected, deadline == forever ? nullptr : &until,
          nullptr, FUTEX_BITSET_MATCH_ANY);
}

void wake_sleepers(std::atomic<std::uint32_t>& word, int count) noexcept {
  syscall(SYS_futex, &word, FUTEX_WAKE_PRIVATE, count, nullptr, nullptr, 0);
}

void start_thread(const char* name, std::function<void()> body) {
  const core_mask& cores = cores_of_job();
  sigset_t blocked;
  sigset_t previous;
  sigfillset(&blocked);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGPROF})
    sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &previous);
  std::error_code error;
  try {
    std::thread([name, &cores, body = std::move(body)] {
      pthread_setname_np(pthread_self(), name);
      is_runtime_thread = true;
      // The thread that started this one may be pinned, or have floating-point traps enabled.
      sched_setaffinity(0, sizeof cores.sets, cores.sets);
      std::fesetenv(FE_DFL_ENV);
      ++threads_begun;
      body();
      ++threads_ended;
    }).detach();
  } catch (const std::system_error& refused) {
    error = refused.code();
  } catch (const std::bad_alloc&) {
    error = std::make_error_code(std::errc::not_enough_memory);
  }
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  if (error) throw runtime_exception(std::string("start of thread ") + name + ": " + error.message());
}

bool has_user_threads() {
  const int begun = threads_begun.load();
  std::error_code error;
  const auto listed = std::distance(std::filesystem::directory_iterator("/proc/self/task", error), {});
  // The main thread stays in the list. A thread of hc's that begins or ends meanwhile counts as the user's.
  return error || listed - 1 > begun - threads_ended.load();
}

std::optional<int> cgroup_core_limit(const std::filesystem::path& membership,
                                     const std::filesystem::path& root) {
  std::optional<int> tightest;
  std::ifstream lines(membership);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t first_colon = line.find(':');
    const std::size_t second_colon = line.find(':', first_colon + 1);
    if (second_colon == std::string::npos) continue;
    const std::string controllers = line.substr(first_colon + 1, second_colon - first_colon - 1);
    if (!controllers.empty() && (',' + controllers + ',').find(",cpu,") == std::string::npos) continue;

    std::filesystem::path group = std::filesystem::path(line.substr(second_colon + 1)).relative_path();
    for (;; group = group.parent_path()) {
      if (const auto cores = quota_of(root / controllers / group)) {
        tightest = std::min(*cores, tightest.value_or(*cores));
      }
      if (group.empty()) break;
    }
  }
  return tightest;
}

int available_cores() {
  const int allowed = cores_of_job().count();
  return std::max(
      1, std::min(allowed, cgroup_core_limit("/proc/self/cgroup", "/sys/fs/cgroup").value_or(allowed)));
}

std::size_t physical_memory_bytes() {
  return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

std::size_t available_memory_bytes() {
  std::ifstream facts("/proc/meminfo");
  std::size_t kilobytes = 0;
  for (std::string name, unit; facts >> name >> kilobytes; std::getline(facts, unit)) {
    if (name == "MemAvailable:") return kilobytes * 1024;
  }
  return static_cast<std::size_t>(sysconf(_SC_AVPHYS_PAGES)) *
         static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

}  // namespace hc::detail
