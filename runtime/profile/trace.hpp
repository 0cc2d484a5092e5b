// The Chrome trace that HC_TRACE writes. docs/trace-format.md describes it.
#pragma once

#include "profile/implicit_copy.hpp"
#include "profile/json_line.hpp"
#include "profile/record.hpp"
#include "profile/trace_events.hpp"
#include "profile/trace_file.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <string>

namespace hc::detail::profile {

/// Streams to the file, so memory does not grow with the run.
class trace_writer {
 public:
  static constexpr int format_version = 1;

  /// Throws if the file cannot be created.
  trace_writer(std::string_view path, const event_formatter& events);

  /// Appends the formatted events of the work, after the descriptions that they need.
  void add(const record& finished, std::string_view events);

  /// Completes the file. Returns a line for the user if a write failed, else nothing.
  std::string close();

 private:
  void name_track(const record& first);
  void describe(const subject& view);
  void describe(const call_site* site);
  const std::string& canonical_path(const std::string& binary);
  void end_event(json_line& line);

  trace_file file_;
  const event_formatter& events_;
  std::string text_;
  std::array<track, 4096> named_tracks_ = {};  ///< A cache: a track that drops out of it is named again.
  std::map<std::string, std::uint64_t> tracks_by_title_;
  std::map<std::string, std::string> canonical_paths_;
};

}  // namespace hc::detail::profile
