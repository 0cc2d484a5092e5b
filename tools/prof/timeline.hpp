// The traces of one run, on one clock.
#pragma once

#include <array>
#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hc::prof {

using nanoseconds = std::int64_t;

/// A place in one of the timeline's vectors.
using index = std::uint32_t;
inline constexpr index none = UINT32_MAX;

enum class activity : std::uint8_t {
  kernel,
  copy,
  fill,
  prefetch,
  discard,
  marker,
  continuation,
  join,
  message,
  range,
  host_task,
  graph
};
enum class outcome : std::uint8_t { done, failed, skipped };
enum class direction : std::uint8_t { unknown, to_device, to_host, between_devices };
/// How a launch on `cpu` ran its items.
enum class cpu_form : std::uint8_t { unknown, loops, fibers };

inline constexpr std::array<std::string_view, 12> activity_names = {
    "kernel",       "copy", "fill",    "prefetch", "discard",   "marker",
    "continuation", "join", "message", "range",    "host_task", "graph"};
inline constexpr std::array<std::string_view, 3> outcome_names = {"done", "failed", "skipped"};
inline constexpr std::array<std::string_view, 4> direction_names = {"unknown", "to_device", "to_host",
                                                                    "between_devices"};
inline constexpr std::array<std::string_view, 3> cpu_form_names = {"unknown", "loops", "fibers"};

inline std::string_view name_of(activity kind) { return activity_names[static_cast<std::size_t>(kind)]; }
inline std::string_view name_of(direction way) { return direction_names[static_cast<std::size_t>(way)]; }
inline std::string_view name_of(cpu_form form) { return cpu_form_names[static_cast<std::size_t>(form)]; }

/// A command, a continuation or a range.
struct event {
  nanoseconds begin = 0;
  nanoseconds end = 0;
  nanoseconds delay = 0;
  nanoseconds held = 0;         ///< From the call until it entered its queue, if it was held back.
  nanoseconds bookkeeping = 0;  ///< What hc took over the call that submitted it.
  std::uint64_t bytes = 0;
  index name = 0;         ///< In `texts`.
  index accelerator = 0;  ///< In `texts`.
  index lane = 0;
  index site = none;    ///< Where the program asked for it, or caused it.
  index call = none;    ///< In `texts`: what the program called, if the name does not say.
  index thread = none;  ///< The submitting thread, counted within its process. `none` if that was not timed.
  activity kind = activity::kernel;
  outcome result = outcome::done;
  cpu_form ran_as = cpu_form::unknown;
  bool has_plugin = false;  ///< Its kernel was compiled with hc's plugin.

  nanoseconds duration() const { return end - begin; }
  nanoseconds submitted() const { return begin - delay; }
  nanoseconds called() const { return submitted() - held; }

  /// Joins, messages and ranges share a lane without waiting for each other.
  bool keeps_lane_order() const {
    return kind != activity::join && kind != activity::message && kind != activity::range;
  }

  /// Whether its time was spent on something.
  bool is_work() const {
    return kind != activity::marker && kind != activity::join && result != outcome::skipped;
  }
};

struct dependency {
  index waiter;
  index source;

  auto operator<=>(const dependency&) const = default;
};

/// Why hc made a copy by itself.
struct implicit_copy {
  index event;
  index view;
  index cause;  ///< In `texts`.
  direction way;
};

struct view {
  std::uint64_t number = 0;
  std::uint64_t bytes = 0;
  std::string name;
  index site = none;
  index process = 0;
  bool shares_its_place = false;  ///< Another call in the same function made another view.
};

struct frame {
  index binary;  ///< In `texts`.
  std::uint64_t address;

  auto operator<=>(const frame&) const = default;
};

struct site {
  std::vector<frame> frames;
  std::string place;    ///< Empty until `resolve_sites`, and if no frame is the program's own.
  std::string address;  ///< Of that frame, if `place` names no more than its function.
};

/// A queue, a host thread, or the joins.
struct lane {
  std::string name;
  index process = 0;
};

struct process {
  std::string file;
  std::string name;
  std::string host;
  std::uint64_t pid = 0;
  std::optional<std::uint64_t> rank;
  std::uint64_t steady_origin = 0;
  std::optional<std::uint64_t> wall_origin;
  bool is_partial = false;
};

struct timeline {
  std::vector<std::string> texts;
  std::vector<process> processes;
  std::vector<lane> lanes;
  std::vector<event> events;             ///< The first submission is at time 0.
  std::vector<dependency> dependencies;  ///< Sorted. A damaged trace can make cycles.
  std::vector<implicit_copy> implicit_copies;
  std::vector<view> views;
  std::vector<site> sites;
  std::vector<std::string> notes;  ///< What the user should know about the traces themselves.

  index process_of(const event& work) const { return lanes[work.lane].process; }
  std::string place_of(index at) const { return at == none ? std::string() : sites[at].place; }

  /// Its name, and the place of its call unless that is the name: "blur at main.cpp:42".
  std::string name_and_place(const event& work) const;

  /// Such as "rank 2".
  std::string process_label(index at) const;

  /// Its name, else where it was made, else its number.
  std::string view_label(index at) const;
};

}  // namespace hc::prof
