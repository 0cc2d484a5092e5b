// The Chrome trace that HC_TRACE writes. docs/profiling.md describes the format.
#pragma once

#include "profile/record.hpp"

#include <cstdint>
#include <string>
#include <unordered_set>

namespace hc::detail::profile {

/// Streams to the file, so memory does not grow with the run.
class trace_writer {
 public:
  static constexpr int format_version = 1;

  /// Throws if the file cannot be created.
  explicit trace_writer(std::string path);
  trace_writer(const trace_writer&) = delete;
  trace_writer& operator=(const trace_writer&) = delete;
  ~trace_writer();

  void add(const record& finished);

  /// Completes the file. Returns a line for the user if a write failed, else nothing.
  std::string close();

 private:
  void name_track(const record& first);
  void add_arrow(const position& from, const position& to);
  void begin_event(const char* phase, track row, std::int64_t time);
  void append_microseconds(std::int64_t nanoseconds);
  void flush();

  const std::string path_;
  int file_;
  int write_error_ = 0;
  const std::int64_t origin_;
  const std::string process_;
  std::string buffer_;
  std::unordered_set<track> named_tracks_;
  int queues_ = 0;
  int threads_ = 0;
  std::uint64_t arrows_ = 0;
};

}  // namespace hc::detail::profile
