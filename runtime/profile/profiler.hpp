// Collects records for HC_PROFILE and HC_TRACE.
#pragma once

#include "profile/record.hpp"

#include <atomic>
#include <string>

namespace hc::detail::profile {

inline constinit std::atomic<bool> started = false;

/// Fixed before the first command.
inline bool is_on() noexcept { return started.load(std::memory_order_relaxed); }

/// Does nothing if neither is asked for. Throws if the trace cannot be created.
void start(bool prints_summary, const std::string& trace_path);

/// Thread-safe. Ignored after `finish`.
void add(const record& finished) noexcept;

/// Prints the summary and completes the trace.
void finish() noexcept;

track new_queue_track() noexcept;
track this_thread_track() noexcept;

}  // namespace hc::detail::profile
