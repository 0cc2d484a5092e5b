#include "profile/trace.hpp"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <climits>
#include <cstdlib>
#include <optional>
#include <utility>

namespace hc::detail::profile {
namespace {

template <class Clock>
std::int64_t time_on() {
  return std::chrono::nanoseconds(Clock::now().time_since_epoch()).count();
}

std::string host_name() {
  char name[HOST_NAME_MAX + 1] = {};
  gethostname(name, HOST_NAME_MAX);
  return name;
}

/// From the variables of Open MPI, PMIx, MPICH and Slurm.
std::optional<unsigned> mpi_rank() {
  for (const char* const variable : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "SLURM_PROCID"}) {
    const char* const value = std::getenv(variable);
    unsigned rank = 0;
    if (value != nullptr && std::from_chars(value, value + std::strlen(value), rank).ec == std::errc())
      return rank;
  }
  return std::nullopt;
}

/// A join spans its inputs, but is drawn as the instant at which it became ready.
position drawn(position place) {
  if (place.row == join_track) place.begin = place.end;
  return place;
}

}  // namespace

trace_writer::trace_writer(std::string_view path)
    : file_(path, "\n]}\n"),
      origin_(time_on<std::chrono::steady_clock>()),
      process_(std::to_string(getpid())) {
  line_ << R"({"otherData":{"hc_trace_version":)" << format_version << R"(,"origin_ns":)" << origin_
        << R"(,"origin_unix_ns":)" << time_on<std::chrono::system_clock>() << R"(,"host":")"
        << escaped{host_name()} << "\"";
  if (const std::optional<unsigned> rank = mpi_rank()) line_ << R"(,"rank":)" << *rank;
  line_ << R"(},"displayTimeUnit":"ns","traceEvents":[)" << "\n"
        << R"({"ph":"M","pid":)" << process_ << R"(,"name":"process_name","args":{"name":")"
        << escaped{program_invocation_short_name} << "\"}";
  end_event();
}

void trace_writer::add(const record& finished, std::uint64_t id) {
  const track row = finished.place.row;
  if (std::exchange(named_tracks_[row % named_tracks_.size()], row) != row) name_track(finished);
  if (finished.origin != nullptr) {
    describe(*finished.origin->view);
    describe(finished.origin->site);
  }
  add_slice(finished, id);
  for (const position& source : finished.sources) {
    if (source.id != 0) add_arrow(drawn(source), drawn(finished.place));
  }
}

void trace_writer::add_slice(const record& finished, std::uint64_t id) {
  const position place = drawn(finished.place);
  begin_event('X') << R"(,"tid":)" << place.row << R"(,"ts":)" << microseconds{place.begin - origin_}
                   << R"(,"dur":)" << microseconds{place.end - place.begin} << R"(,"cat":")"
                   << noun_for(finished.kind) << R"(","name":")" << escaped{finished.title.stem()};
  if (finished.title.line != 0) line_ << ":" << finished.title.line;
  line_ << R"(","args":{"id":)" << id << R"(,"accelerator":")" << finished.accelerator << R"(","delay_us":)"
        << microseconds{place.begin - finished.submitted};
  if (finished.bytes != 0) line_ << R"(,"bytes":)" << finished.bytes;
  if (finished.outcome == outcome::failed) line_ << R"(,"outcome":"failed")";
  if (finished.outcome == outcome::skipped) line_ << R"(,"outcome":"skipped")";
  if (finished.on_cpu) {
    line_ << R"(,"ran_as":")" << (finished.on_cpu->started_fibers ? "fibers" : "loops") << "\"";
    if (finished.on_cpu->has_plugin) line_ << R"(,"plugin":true)";
  }

  bool has_sources = false;
  for (const position& source : finished.sources) {
    if (source.id != 0) line_ << (std::exchange(has_sources, true) ? "," : R"(,"after":[)") << source.id;
  }
  if (has_sources) line_ << "]";

  if (const implicit_copy* const origin = finished.origin) {
    constexpr std::string_view directions[] = {"to_device", "to_host", "between_devices"};
    line_ << R"(,"view":)" << origin->view->number << R"(,"direction":")"
          << directions[static_cast<int>(origin->way)] << R"(","cause":")" << escaped{origin->cause} << "\"";
    if (origin->site != nullptr) line_ << R"(,"site":)" << origin->site->number;
  }
  line_ << "}";
  end_event();
}

void trace_writer::name_track(const record& first) {
  const std::string accelerator(first.accelerator);
  const std::string title = first.kind == activity::join           ? "joins"
                            : first.kind == activity::continuation ? "continuations"
                            : first.kind == activity::message      ? "messages"
                            : first.kind == activity::range        ? "thread"
                            : first.origin != nullptr              ? accelerator + " transfers"
                                                                   : accelerator + " queue";
  begin_event('M') << R"(,"tid":)" << first.place.row << R"(,"name":"thread_name","args":{"name":")" << title;
  if (first.kind != activity::join) line_ << " " << ++tracks_by_title_[title];
  line_ << "\"}";
  end_event();
}

void trace_writer::describe(const subject& view) {
  if (std::exchange(view.is_in_trace, true)) return;
  describe(view.made_at);
  begin_event('M') << R"(,"name":"hc_view","args":{"view":)" << view.number << R"(,"bytes":)" << view.bytes;
  if (!view.name.empty()) line_ << R"(,"name":")" << escaped{view.name} << "\"";
  if (view.made_at != nullptr) line_ << R"(,"site":)" << view.made_at->number;
  line_ << "}";
  end_event();
}

void trace_writer::describe(const call_site* site) {
  if (site == nullptr || std::exchange(site->is_in_trace, true)) return;
  begin_event('M') << R"(,"name":"hc_site","args":{"site":)" << site->number << R"(,"frames":[)";
  std::string_view lead = "[\"";
  for (const std::uintptr_t frame : site->frames) {
    const std::optional<place_in_binary> place = frame != 0 ? locate(frame) : std::nullopt;
    if (!place) continue;
    char digits[2 * sizeof frame];
    const char* const end = std::to_chars(digits, std::end(digits), place->address, 16).ptr;
    line_ << std::exchange(lead, ",[\"") << escaped{place->path} << R"(","0x)"
          << std::string_view(digits, end) << "\"]";
  }
  line_ << "]}";
  end_event();
}

/// Viewers tie each end to the slice around its time, so both lie in the middle, clear of the neighbours.
void trace_writer::add_arrow(const position& from, const position& to) {
  const auto add_end = [this](char phase, const position& slice) -> json_line& {
    return begin_event(phase) << R"(,"tid":)" << slice.row << R"(,"ts":)"
                              << microseconds{slice.begin + (slice.end - slice.begin) / 2 - origin_}
                              << R"(,"cat":"then","name":"then","id":)" << arrows_;
  };
  ++arrows_;
  add_end('s', from);
  end_event();
  add_end('f', to) << R"(,"bp":"e")";
  end_event();
}

json_line& trace_writer::begin_event(char phase) {
  return line_ << ",\n{\"ph\":\"" << std::string_view(&phase, 1) << R"(","pid":)" << process_;
}

void trace_writer::end_event() {
  file_.append((line_ << "}").str());
  line_.clear();
}

std::string trace_writer::close() {
  begin_event('M') << R"(,"name":"hc_end","args":{})";
  end_event();
  return file_.close();
}

}  // namespace hc::detail::profile
