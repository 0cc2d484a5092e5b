// Findings on what launches cost, apart from their work.
#include "analysis.hpp"
#include "waits.hpp"
#include "words.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace hc::prof {
namespace {

/// Fewer commands of one name are no pattern.
constexpr std::size_t least_repeats = 10;

constexpr std::uint64_t least_small_launches = 100;
constexpr nanoseconds longest_small_kernel = 20'000;

/// In a longer gap the host did work of its own, which a graph would not save.
constexpr nanoseconds longest_launch_gap = 10'000;

/// A call that took this many times its usual time had its thread descheduled, or was a first use.
constexpr nanoseconds outlier_factor = 10;

/// Commands, and the time that they lose.
struct loss {
  std::uint64_t count = 0;
  nanoseconds time = 0;
  index example = none;

  /// Takes over the example of a part that is larger than all before it.
  void add(const loss& part) {
    if (example == none || part.time > largest_part) {
      example = part.example;
      largest_part = part.time;
    }
    count += part.count;
    time = std::min(time + part.time, most_time);
  }

  nanoseconds largest_part = 0;
  static constexpr nanoseconds most_time = INT64_MAX / 4;  ///< Only a damaged trace comes near it.
};

loss small_launches_on(const timeline& run, const accelerator_use& use,
                       const std::vector<bool>& is_in_graph) {
  std::map<index, loss> by_name;
  for (const idle_gap& gap : use.gaps) {
    const event& next = run.events[gap.after];
    const bool is_small_launch =
        next.kind == activity::kernel && next.duration() <= longest_small_kernel && !is_in_graph[gap.after];
    if (is_small_launch && gap.length() <= longest_launch_gap + next.bookkeeping)
      by_name[next.name].add({1, gap.length(), gap.after});
  }
  loss all;
  for (const auto& [name, part] : by_name) {
    if (part.count >= least_repeats) all.add(part);
  }
  return all;
}

void add_small_launches(const timeline& run, const analysis& facts, std::vector<finding>& found) {
  const std::vector<bool> is_in_graph = find_graph_steps(run);
  const accelerator_use* where = nullptr;
  loss worst;
  for (const accelerator_use& use : facts.accelerators) {
    const loss own = small_launches_on(run, use, is_in_graph);
    if (own.count < least_small_launches || own.time <= worst.time) continue;
    where = &use;
    worst = own;
  }
  if (where == nullptr || worst.time < least_loss || worst.time < facts.span / 10) return;
  found.push_back(
      {"graph", text("A graph would save ", worst.count, " small launches"),
       text("Each kernel ran for at most ", time_in_words(longest_small_kernel), ", and ",
            label_of(run, *where), " stood idle between them for ", time_in_words(worst.time), ", ",
            percentage(worst.time, facts.span), " of the run. The most was lost before ",
            run.name_and_place(run.events[worst.example]), "."),
       "Record the commands of one iteration with hc::record, and launch the graph with {.times = n}. If the "
       "host "
       "only tests a result between iterations, let a kernel set a flag, and pass that as .until.",
       "", worst.example});
}

/// For the commands that one thread submitted from one site.
loss bookkeeping_of(const timeline& run, std::vector<index>& calls) {
  const auto time_of = [&](index at) { return run.events[at].bookkeeping; };
  const auto median = calls.begin() + std::ssize(calls) / 2;
  std::ranges::nth_element(calls, median, {}, time_of);
  loss all;
  for (const index at : calls)
    all.add({1, std::min(time_of(at), outlier_factor * time_of(*median)), *median});
  return all;
}

/// The time in which some accelerator of the process worked, at least.
nanoseconds busy_time(const analysis& facts, index process) {
  nanoseconds most = 0;
  for (const accelerator_use& use : facts.accelerators) {
    if (use.process == process) most = std::max(most, use.busy);
  }
  return most;
}

void add_bookkeeping(const timeline& run, const analysis& facts, std::vector<finding>& found) {
  // Calls are alike if their site is, because a program may give each command a name of its own.
  std::map<std::tuple<index, index, index, index>, std::vector<index>> alike;
  for (index at = 0; at < run.events.size(); ++at) {
    const event& work = run.events[at];
    if (work.thread != none)
      alike[{run.process_of(work), work.thread, work.site, work.site == none ? work.name : none}].push_back(
          at);
  }
  std::map<std::pair<index, index>, loss> by_thread;
  for (auto& [identity, calls] : alike) {
    if (calls.size() >= least_repeats)
      by_thread[{std::get<0>(identity), std::get<1>(identity)}].add(bookkeeping_of(run, calls));
  }
  // Bookkeeping costs nothing while the accelerator has work.
  const auto exposed = [&](const auto& thread) {
    return std::min(thread.second.time, facts.span - busy_time(facts, thread.first.first));
  };
  const auto worst = std::ranges::max_element(by_thread, {}, exposed);
  if (worst == by_thread.end() || exposed(*worst) < least_loss || exposed(*worst) < facts.span / 4) return;
  const loss& own = worst->second;
  const event& typical = run.events[own.example];
  found.push_back(
      {"bookkeeping",
       text("hc's bookkeeping takes ", percentage(std::min(own.time, facts.span), facts.span), " of the run"),
       text("One thread spent ", time_in_words(own.time), " inside hc to submit ",
            counted(own.count, "command"), ", not counting waits. The most went to ",
            run.name_and_place(typical), ", typically ", time_in_words(typical.bookkeeping), " a call."),
       typical.kind == activity::graph
           ? "Let each launch of the graph run several rounds, with {.times = n}, or record more commands in "
             "one graph."
           : "That time grows with the number of commands, and with the number of views in each. Merge small "
             "commands, "
             "capture one view in place of many sections, or record the commands as a graph.",
       "", own.example});
}

}  // namespace

void add_launch_findings(const timeline& run, const analysis& facts, std::vector<finding>& found) {
  add_small_launches(run, facts, found);
  add_bookkeeping(run, facts, found);
}

}  // namespace hc::prof
