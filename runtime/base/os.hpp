// What the runtime asks of the operating system.
#pragma once

#include <atomic>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>

namespace hc::detail {

/// Nanoseconds of `std::chrono::steady_clock`.
using ticks = std::int64_t;
inline constexpr ticks microsecond = 1'000;
inline constexpr ticks millisecond = 1'000'000;
inline constexpr ticks forever = INT64_MAX;

inline ticks now() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Sleeps while `word` holds `expected`, until woken or `deadline`. May return early.
void sleep_on(std::atomic<std::uint32_t>& word, std::uint32_t expected, ticks deadline = forever) noexcept;
void wake_sleepers(std::atomic<std::uint32_t>& word, int count = INT32_MAX) noexcept;

/// Starts a detached thread that takes no asynchronous signals, and may run on all the job's cores. Throws
/// `runtime_exception`.
void start_thread(const char* name, std::function<void()> body);

/// For use after the main thread has ended: whether any thread is left that `start_thread` did not start.
bool has_user_threads();

/// The cores that the job's affinity mask and the cgroup quota leave this process.
int available_cores();

/// The tightest CPU quota of a process's cgroups and their ancestors, in whole cores, rounded up.
/// `membership` is its /proc/self/cgroup, and `root` is where the hierarchy is mounted.
std::optional<int> cgroup_core_limit(const std::filesystem::path& membership,
                                     const std::filesystem::path& root);

std::size_t physical_memory_bytes();

/// What programs could still allocate without swapping: the free pages, and caches that the system would
/// drop.
std::size_t available_memory_bytes();

}  // namespace hc::detail
