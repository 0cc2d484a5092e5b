#include "analysis.hpp"
#include "words.hpp"

#include <algorithm>
#include <map>

namespace hc::prof {
namespace {

constexpr std::size_t most_bounces = 8;

std::string advice_for(const bounce& one, const copy_group& to_host) {
  if (one.is_remade) {
    return "Each trip is that of a new view, which is written back when it dies. If it is the same data, "
           "make the "
           "view once, outside the loop.";
  }
  if (to_host.cause == "eviction") {
    return "The data in use does not fit on the device. Work on smaller sections, or finish with one view "
           "before "
           "going on to the next.";
  }
  if (to_host.cause.starts_with("launch of ")) {
    return "A kernel on the CPU takes turns with the device. Run both steps on one accelerator, unless these "
           "are only the borders of divided work, which have to move.";
  }
  return "Do the host's step in a kernel, or less often. If the host only reads, use an array_view<const T>; "
         "if it "
         "overwrites everything, call discard_data() first; if it needs a part, take a section.";
}

void add_bounces(const transfers& implicit, std::vector<finding>& found) {
  for (std::size_t at = 0; at < std::min(most_bounces, implicit.bounces.size()); ++at) {
    const bounce& one = implicit.bounces[at];
    const copy_group& to_host = implicit.groups[one.to_host];
    found.push_back(
        {"bounce", "Data bounces between host and device: " + one.view,
         text(counted(one.round_trips, "round trip"), "; its copies moved ", bytes_in_words(one.bytes),
              " in ", time_in_words(one.time), ". The ", to_host.access(), " brings it back, and the ",
              implicit.groups[one.to_device].access(), " sends it again."),
         advice_for(one, to_host), one.view});
  }
}

void add_failures(const timeline& run, std::vector<finding>& found) {
  const auto first = std::ranges::find(run.events, outcome::failed, &event::result);
  if (first == run.events.end()) return;
  const auto count = [&](outcome result) {
    return static_cast<std::uint64_t>(std::ranges::count(run.events, result, &event::result));
  };
  found.push_back({"failure", counted(count(outcome::failed), "command") + " failed",
                   text("The first was ", run.name_and_place(*first), ", after ", time_in_words(first->begin),
                        ". Skipped: ", counted(count(outcome::skipped), "command"), "."),
                   "The future's get() throws the reason.", "",
                   static_cast<index>(first - run.events.begin())});
}

/// One finding for the kernels that were compiled with the plugin, or one for those that were not.
void add_fibers(const timeline& run, bool has_plugin, std::vector<finding>& found) {
  std::map<index, double> time_by_name;
  double time = 0;
  index slowest = none;
  for (index at = 0; at < run.events.size(); ++at) {
    const event& work = run.events[at];
    if (work.ran_as != cpu_form::fibers || work.has_plugin != has_plugin) continue;
    if (slowest == none || work.duration() > run.events[slowest].duration()) slowest = at;
    time_by_name[work.name] += static_cast<double>(work.duration());
    time += static_cast<double>(work.duration());
  }
  if (time < least_loss) return;
  const auto& [name, longest] =
      *std::ranges::max_element(time_by_name, {}, [](const auto& one) { return one.second; });
  const bool is_alone = time_by_name.size() == 1;
  found.push_back(
      {"fibers",
       text(is_alone ? run.texts[name] : counted(time_by_name.size(), "kernel"), " ran on fibers",
            has_plugin ? " in spite of the compiler plugin" : ""),
       text("The launches took ", time_in_words(time),
            is_alone ? "" : text(", of which ", run.texts[name], " took the most, ", time_in_words(longest)),
            ". Each item switches stacks at every barrier and wavefront operation, which loops avoid."),
       has_plugin
           ? "Compile the kernel's file again, and read the compiler's remark, which says why the kernel "
             "stayed on fibers."
           : "Set HC_CPU_COMPILER=clang++-19 in CMake and list the kernel's file in hc_kernel_sources. In an "
             "optimised build, hc's compiler plugin then turns its barriers into loops.",
       "", slowest});
}

void add_host_time(const critical_path& path, std::vector<finding>& found) {
  if (path.host < least_loss || path.host < path.length() / 3) return;
  found.push_back({"host",
                   text("The host takes ", percentage(path.host, path.length()), " of the critical path"),
                   text("For ", time_in_words(path.host), ", the next command had not been submitted."),
                   "Submit work before waiting for earlier work, and chain with then() instead of wait()."});
}

void add_exposed_copies(const timeline& run, const std::vector<accelerator_use>& uses,
                        std::vector<finding>& found) {
  const auto exposed = [](const accelerator_use& use) {
    return use.kernels > 0 ? use.copies - use.overlap : 0;
  };
  const auto worst = std::ranges::max_element(uses, {}, exposed);
  if (worst == uses.end() || exposed(*worst) < least_loss || exposed(*worst) < worst->busy / 5) return;
  found.push_back(
      {"overlap", text("Copies hold up the kernels on ", label_of(run, *worst)),
       text("For ", time_in_words(exposed(*worst)), ", ", percentage(exposed(*worst), worst->busy),
            " of its busy time, it copied and ran no kernel."),
       "Copy less, or split the data between two queues, so that one part moves while another is computed."});
}

}  // namespace

std::vector<finding> make_findings(const timeline& run, const analysis& facts) {
  std::vector<finding> found;
  add_failures(run, found);
  add_bounces(facts.implicit, found);
  add_fibers(run, false, found);
  add_fibers(run, true, found);
  add_launch_findings(run, facts, found);
  add_host_time(facts.path, found);
  add_exposed_copies(run, facts.accelerators, found);
  return found;
}

}  // namespace hc::prof
