// Hands records to HC_PROFILE's table, HC_TRACE's file and the program's recorders.
#pragma once

#include "profile/record.hpp"

#include <atomic>
#include <cstdint>
#include <string>

namespace hc::detail::profile {

inline constinit std::atomic<bool> has_sinks = false;
inline constinit std::atomic<bool> has_trace_sink = false;

/// A recorder can change it at any time, so work that was not timed is not recorded.
inline bool is_on() noexcept { return has_sinks.load(std::memory_order_relaxed); }

/// Whether HC_TRACE's file is open. Only then does the runtime look at the program's calls.
inline bool is_tracing() noexcept { return has_trace_sink.load(std::memory_order_relaxed); }

/// Does nothing if neither is asked for. Throws if the trace cannot be created.
void start(bool prints_summary, const std::string& trace_path);

/// Thread-safe. Returns the record's id.
std::uint64_t add(const record& finished) noexcept;

/// Prints the summary and completes the trace.
void finish() noexcept;

track new_queue_track() noexcept;
track this_thread_track() noexcept;

}  // namespace hc::detail::profile
