// What the profiler is told about finished work.
#pragma once

#include <hc/profile_record.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace hc::detail::profile {

using activity = profile_kind;
using outcome = profile_outcome;

struct call_site;
struct host_call;
struct implicit_copy;

/// A text, or the place of a call.
struct name {
  std::string_view text;
  int line = 0;           ///< If not zero, `text` is the path of a source file.
  bool is_static = true;  ///< Whether `text` outlives the work, so that it need not be copied.

  /// All but the line.
  std::string_view stem() const noexcept { return line == 0 ? text : text.substr(text.rfind('/') + 1); }

  /// Reuses the string's memory.
  void write_to(std::string& out) const {
    out = stem();
    if (line != 0) out.append(1, ':').append(std::to_string(line));
  }

  std::string str() const {
    std::string whole;
    write_to(whole);
    return whole;
  }
};

/// A row of the timeline: a queue, a host thread, or the joins.
using track = std::uint32_t;
inline constexpr track join_track = 1;

/// Times are nanoseconds of the steady clock.
struct position {
  track row = 0;
  std::int64_t begin = 0;
  std::int64_t end = 0;
  std::uint64_t id = 0;  ///< Zero until it has been recorded.
};

/// How a launch on `cpu` ran.
struct cpu_launch {
  bool started_fibers;
  bool has_plugin;  ///< The kernel was compiled with hc's plugin.
};

struct record {
  activity kind;
  name title;
  std::string_view accelerator;
  position place;
  std::int64_t submitted;  ///< When it entered its stream, or the pool.
  std::size_t bytes = 0;
  profile::outcome outcome;
  std::span<const position> sources = {};  ///< The work that it depended on, other than by queue order.
  const implicit_copy* origin = nullptr;
  std::optional<cpu_launch> on_cpu = {};
  const host_call* call = nullptr;  ///< Null unless a call of its own made it, in a traced program.
  const call_site* site = nullptr;  ///< Where the program asked for it, or caused it.
};

inline std::string_view noun_for(activity kind) {
  static constexpr std::string_view nouns[] = {"kernel",  "copy",   "fill",         "prefetch",
                                               "discard", "marker", "continuation", "join",
                                               "message", "range",  "host_task",    "graph"};
  return nouns[static_cast<int>(kind)];
}

}  // namespace hc::detail::profile
