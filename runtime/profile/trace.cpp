#include "profile/trace.hpp"

#include "base/os.hpp"

#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <climits>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <utility>

namespace hc::detail::profile {
namespace {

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

}  // namespace

trace_writer::trace_writer(std::string_view path, const event_formatter& events)
    : file_(path, "\n]}\n"), events_(events) {
  const std::chrono::nanoseconds unix_time = std::chrono::system_clock::now().time_since_epoch();
  const std::int64_t unix_origin = unix_time.count() - (now() - events.origin());
  json_line line(text_);
  line << R"({"otherData":{"hc_trace_version":)" << format_version << R"(,"origin_ns":)" << events.origin()
       << R"(,"origin_unix_ns":)" << unix_origin << R"(,"host":")" << escaped{host_name()} << "\"";
  if (const std::optional<unsigned> rank = mpi_rank()) line << R"(,"rank":)" << *rank;
  line << R"(},"displayTimeUnit":"ns","traceEvents":[)" << "\n"
       << R"({"ph":"M","pid":)" << events.process() << R"(,"name":"process_name","args":{"name":")"
       << escaped{program_invocation_short_name} << "\"}";
  end_event(line);
}

void trace_writer::add(const record& finished, std::string_view events) {
  const track row = finished.place.row;
  if (std::exchange(named_tracks_[row % named_tracks_.size()], row) != row) name_track(finished);
  if (finished.origin != nullptr) describe(*finished.origin->view);
  describe(finished.site);
  // A copy may write its bytes in any order, and a crash must leave no gap before the last line.
  for (std::size_t end = 0; (end = events.find('\n', 2)) != std::string_view::npos;
       events.remove_prefix(end - 1))
    file_.append(events.substr(0, end - 1));
  file_.append(events);
}

void trace_writer::name_track(const record& first) {
  const std::string accelerator(first.accelerator);
  const std::string title = first.kind == activity::join           ? "joins"
                            : first.kind == activity::continuation ? "continuations"
                            : first.kind == activity::message      ? "messages"
                            : first.kind == activity::range        ? "thread"
                            : first.origin != nullptr              ? accelerator + " transfers"
                                                                   : accelerator + " queue";
  json_line line(text_);
  events_.begin_event(line, 'M') << R"(,"tid":)" << first.place.row
                                 << R"(,"name":"thread_name","args":{"name":")" << title;
  if (first.kind != activity::join) line << " " << ++tracks_by_title_[title];
  line << "\"}";
  end_event(line);
}

void trace_writer::describe(const subject& view) {
  if (std::exchange(view.is_in_trace, true)) return;
  describe(view.made_at);
  json_line line(text_);
  events_.begin_event(line, 'M') << R"(,"name":"hc_view","args":{"view":)" << view.number << R"(,"bytes":)"
                                 << view.bytes;
  if (!view.name.empty()) line << R"(,"name":")" << escaped{view.name} << "\"";
  if (view.made_at != nullptr) line << R"(,"site":)" << view.made_at->number;
  line << "}";
  end_event(line);
}

void trace_writer::describe(const call_site* site) {
  if (site == nullptr || std::exchange(site->is_in_trace, true)) return;
  json_line line(text_);
  events_.begin_event(line, 'M') << R"(,"name":"hc_site","args":{"site":)" << site->number
                                 << R"(,"frames":[)";
  std::string_view lead = "[\"";
  for (const std::uintptr_t frame : site->frames) {
    const std::optional<place_in_binary> place = frame != 0 ? locate(frame) : std::nullopt;
    if (!place) continue;
    const std::string& path = canonical_path(place->path);
    if (path.empty()) continue;
    char digits[2 * sizeof frame];
    const char* const end = std::to_chars(digits, std::end(digits), place->address, 16).ptr;
    line << std::exchange(lead, ",[\"") << escaped{path} << R"(","0x)" << std::string_view(digits, end)
         << "\"]";
  }
  line << "]}";
  end_event(line);
}

/// Empty if there is no such file.
const std::string& trace_writer::canonical_path(const std::string& binary) {
  const auto [known, is_new] = canonical_paths_.try_emplace(binary);
  std::error_code has_no_file;
  if (is_new) known->second = std::filesystem::canonical(binary, has_no_file).string();
  return known->second;
}

void trace_writer::end_event(json_line& line) { file_.append((line << "}").str()); }

std::string trace_writer::close() {
  json_line line(text_);
  events_.begin_event(line, 'M') << R"(,"name":"hc_end","args":{})";
  end_event(line);
  return file_.close();
}

}  // namespace hc::detail::profile
