#include "profile/profiler.hpp"

#include "profile/summary.hpp"
#include "profile/trace.hpp"

#include <cstdio>
#include <mutex>
#include <optional>

namespace hc::detail::profile {
namespace {

struct sinks {
  std::mutex mutex;
  std::optional<summary> table;
  std::optional<trace_writer> trace;
};

sinks& open_sinks() {
  static sinks& all = *new sinks;
  return all;
}

std::atomic<track> last_track = join_track;

}  // namespace

void start(bool prints_summary, const std::string& trace_path) {
  sinks& all = open_sinks();
  if (!trace_path.empty()) all.trace.emplace(trace_path);
  if (prints_summary) all.table.emplace();
  started.store(all.trace || all.table);
}

void add(const record& finished) noexcept {
  sinks& all = open_sinks();
  const std::lock_guard guard(all.mutex);
  if (all.table) all.table->add(finished);
  if (all.trace) all.trace->add(finished);
}

void finish() noexcept {
  sinks& all = open_sinks();
  const std::lock_guard guard(all.mutex);
  std::string report;
  if (all.table) report = all.table->str();
  if (all.trace) report += all.trace->close();
  all.table.reset();
  all.trace.reset();
  if (report.empty()) return;
  std::fflush(stdout);
  std::fputs(report.c_str(), stderr);
}

track new_queue_track() noexcept { return ++last_track; }

track this_thread_track() noexcept {
  thread_local const track own = ++last_track;
  return own;
}

}  // namespace hc::detail::profile
