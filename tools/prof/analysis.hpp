// What hc-prof learns from a timeline. The text, the JSON and the page all show this.
#pragma once

#include "timeline.hpp"
#include "words.hpp"

namespace hc::prof {

/// The work of one kind, accelerator and name. Sums over overlapping events are doubles, which cannot
/// overflow.
struct table_row {
  activity kind = activity::kernel;
  index accelerator = 0;
  index name = 0;
  std::uint64_t count = 0;
  double total = 0;
  nanoseconds shortest = INT64_MAX;
  nanoseconds longest = 0;
  double delay = 0;
  double bytes = 0;
  cpu_form ran_as = cpu_form::unknown;  ///< `fibers` if any of its launches started them.

  double mean() const { return total / static_cast<double>(count); }
  double mean_delay() const { return delay / static_cast<double>(count); }
};

/// Longest total first. Markers, joins and skipped work are left out.
std::vector<table_row> make_table(const timeline& run);

/// From the end of the step before: time on the host until the submission, then waiting, then the work
/// itself.
struct path_step {
  index event;
  nanoseconds host;
  nanoseconds wait;
  nanoseconds work;
};

struct path_share {
  activity kind = activity::kernel;
  index name = 0;
  std::uint64_t count = 0;
  nanoseconds time = 0;
};

/// The chain that decided when the last command ended, within that command's process. Its steps cover the
/// time from `begin`, the first submission of that process, without gap or overlap.
struct critical_path {
  nanoseconds begin = 0;
  std::vector<path_step> steps;
  std::vector<path_share> shares;  ///< The work, by name, longest first.
  nanoseconds host = 0;
  nanoseconds wait = 0;
  nanoseconds work = 0;

  nanoseconds length() const { return host + wait + work; }
};

critical_path find_critical_path(const timeline& run);

struct interval {
  nanoseconds begin;
  nanoseconds end;

  nanoseconds length() const { return end - begin; }
};

struct idle_gap : interval {
  index before;
  index after;
};

struct explained_gap : idle_gap {
  bool was_unsubmitted;  ///< For most of the gap, the work after it had not entered its queue.
  index range;           ///< The shortest range, host task or graph around its middle, or `none`.
};

/// One accelerator of one process, from its first work to its last.
struct accelerator_use {
  index process = 0;
  index accelerator = 0;
  nanoseconds begin = 0;
  nanoseconds busy = 0;
  nanoseconds idle = 0;
  nanoseconds kernels = 0;  ///< While at least one ran.
  nanoseconds copies = 0;   ///< Prefetches too.
  nanoseconds overlap = 0;
  std::vector<idle_gap> gaps;
  std::vector<explained_gap> longest_gaps;
  std::vector<interval> overlaps;
};

std::vector<accelerator_use> measure_accelerators(const timeline& run);

/// The implicit copies of one view, direction and access. Views of one label count as one.
struct copy_group {
  std::string view;
  direction way = direction::unknown;
  std::string cause;
  std::string call;  ///< What the program called, if the cause does not say.
  std::string place;
  std::uint64_t count = 0;
  double bytes = 0;
  double time = 0;

  std::string access() const { return at_place(call.empty() ? cause : call, place); }
};

/// Data that came back to the host and went to a device again, at least twice.
struct bounce {
  std::string view;
  std::uint64_t round_trips = 0;
  bool is_remade = false;  ///< Each trip was that of a new view, so it may have been other data.
  double bytes = 0;
  double time = 0;
  index to_host = none;  ///< The group with the most copies that way.
  index to_device = none;
};

struct transfers {
  std::vector<copy_group> groups;  ///< Longest first.
  std::vector<index> group_of;     ///< For each of the timeline's implicit copies.
  std::vector<bounce> bounces;     ///< Longest first.
};

transfers study_transfers(const timeline& run);

/// Less than this is not worth a finding, whatever its share.
inline constexpr nanoseconds least_loss = 1'000'000;

struct finding {
  std::string_view kind;
  std::string title;
  std::string detail;
  std::string advice;
  std::string view = {};  ///< The label of the view that it is about, if any.
  index event = none;     ///< The command that shows it best, if any.
};

struct analysis {
  nanoseconds span = 0;
  std::uint64_t commands = 0;  ///< Events other than ranges.
  std::vector<table_row> table;
  critical_path path;
  std::vector<accelerator_use> accelerators;
  transfers implicit;
  std::vector<finding> findings;
};

/// The findings on the cost of launches: small ones that a graph would save, and hc's bookkeeping.
void add_launch_findings(const timeline& run, const analysis& facts, std::vector<finding>& found);

/// From the other members of `facts`.
std::vector<finding> make_findings(const timeline& run, const analysis& facts);

/// Such as "between blur and sharpen, which the host had not yet submitted".
std::string describe(const timeline& run, const explained_gap& gap);

/// Such as "checked", or "checked of rank 1".
std::string label_of(const timeline& run, const accelerator_use& use);

analysis analyse(const timeline& run);

}  // namespace hc::prof
