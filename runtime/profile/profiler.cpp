#include "profile/profiler.hpp"

#include "base/spin.hpp"
#include "profile/recording.hpp"
#include "profile/summary.hpp"
#include "profile/thread_buffers.hpp"
#include "profile/trace.hpp"

#include <hc/exception.hpp>
#include <hc/profile_recorder.hpp>

#include <pthread.h>

#include <cstdio>
#include <mutex>
#include <optional>
#include <vector>

namespace hc::detail::profile {
namespace {

struct sinks {
  /// A forked child must not write into its parent's trace.
  sinks();

  void announce() noexcept {
    has_table.store(table.has_value());
    has_trace_sink.store(trace.has_value());
    has_recordings.store(!recordings.empty());
    has_sinks.store(table || trace || !recordings.empty());
  }

  /// @{ Threads read these with no lock, and they seldom change.
  atomic<bool> has_table = false;
  atomic<bool> has_recordings = false;
  const event_formatter* events = nullptr;  ///< Set before `has_trace_sink`, and never destroyed.
  /// @}

  alignas(cache_line) std::atomic<std::uint64_t> last_id = 0;
  std::atomic<std::uint64_t> last_arrow = 0;

  std::mutex mutex;  ///< Guards the rest. It comes before a thread's `summary_lock`.
  std::optional<summary> table;
  std::optional<trace_writer> trace;
  std::vector<recording*> recordings;
};

sinks& open_sinks() {
  static sinks& all = *new sinks;
  return all;
}

sinks::sinks() {
  pthread_atfork([] { open_sinks().mutex.lock(); }, [] { open_sinks().mutex.unlock(); },
                 [] {
                   sinks& all = open_sinks();
                   all.trace.reset();
                   all.announce();
                   all.mutex.unlock();
                 });
}

std::atomic<track> last_track = join_track;

/// Takes the common lock only for a name that is new to the calling thread.
void add_to_summary(sinks& all, const record& finished) {
  thread_buffers& own = thread_buffers::own();
  if (const std::lock_guard own_guard(own.summary_lock); own.summary.try_add(finished)) return;
  const std::lock_guard guard(all.mutex);
  const std::lock_guard own_guard(own.summary_lock);
  if (all.table) own.summary.add(finished, *all.table);
}

void flush_partial_summaries() noexcept {
  for (thread_buffers* each = thread_buffers::first(); each != nullptr; each = each->next) {
    const std::lock_guard guard(each->summary_lock);
    each->summary.flush();
  }
}

/// The text is in the calling thread's buffer.
std::string_view format_events(sinks& all, const record& finished, std::uint64_t id) {
  const std::uint64_t arrows = event_formatter::arrows_of(finished);
  const std::uint64_t first_arrow = arrows != 0 ? all.last_arrow.fetch_add(arrows) + 1 : 0;
  return all.events->format(finished, id, first_arrow, thread_buffers::own().trace_text);
}

}  // namespace

void start(bool prints_summary, const std::string& trace_path) {
  if (!prints_summary && trace_path.empty()) return;
  sinks& all = open_sinks();
  const std::lock_guard guard(all.mutex);
  if (!trace_path.empty()) {
    static const event_formatter events;
    all.events = &events;
    all.trace.emplace(trace_path, events);
  }
  if (prints_summary) all.table.emplace();
  all.announce();
}

/// A trace is in the order in which work ended, and a crash may cut only its last line. So threads format
/// their events side by side, but copy them to the file one at a time.
std::uint64_t add(const record& finished) noexcept {
  sinks& all = open_sinks();
  if (all.has_table.load() && summary::counts(finished)) add_to_summary(all, finished);
  const bool is_traced = has_trace_sink.load();
  const bool is_recorded = all.has_recordings.load();
  if (!is_traced && !is_recorded) return 0;

  // A recorder gets its records in the order of their ids.
  std::unique_lock guard(all.mutex, std::defer_lock);
  if (is_recorded) guard.lock();
  const std::uint64_t id = all.last_id.fetch_add(1) + 1;
  if (is_traced) {
    const std::string_view events = format_events(all, finished, id);
    if (!is_recorded) guard.lock();
    if (all.trace) all.trace->add(finished, events);
  }
  if (is_recorded) {
    for (recording* const each : all.recordings) each->add(finished, id);
  }
  return id;
}

void finish() noexcept {
  if (!is_on()) return;
  sinks& all = open_sinks();
  const std::lock_guard guard(all.mutex);
  std::string report;
  if (all.table) {
    flush_partial_summaries();
    report = all.table->str();
  }
  if (all.trace) report += all.trace->close();
  all.table.reset();
  all.trace.reset();
  all.announce();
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

namespace hc {

using detail::profile::open_sinks;

profile_recorder::profile_recorder(std::size_t capacity)
    : recording_(std::make_unique<detail::profile::recording>(capacity)) {
  if (capacity == 0) throw runtime_exception("profile_recorder: a capacity of 0 holds no record");
  const std::lock_guard guard(open_sinks().mutex);
  open_sinks().recordings.push_back(recording_.get());
  open_sinks().announce();
}

profile_recorder::~profile_recorder() {
  const std::lock_guard guard(open_sinks().mutex);
  std::erase(open_sinks().recordings, recording_.get());
  open_sinks().announce();
}

std::vector<profile_record> profile_recorder::take() {
  const std::lock_guard guard(open_sinks().mutex);
  return recording_->take();
}

std::uint64_t profile_recorder::dropped() const {
  const std::lock_guard guard(open_sinks().mutex);
  return recording_->dropped();
}

}  // namespace hc
