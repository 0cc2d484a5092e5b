#include "profile/trace_events.hpp"

#include "base/os.hpp"
#include "profile/host_call.hpp"
#include "profile/implicit_copy.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

namespace hc::detail::profile {
namespace {

/// A join spans its inputs, but is drawn as the instant at which it became ready.
position drawn(position place) {
  if (place.row == join_track) place.begin = place.end;
  return place;
}

void add_call(json_line& line, const record& finished) {
  const host_call* const call = finished.call;
  if (finished.site != nullptr) line << R"(,"site":)" << finished.site->number;
  const char* const function = finished.origin != nullptr ? finished.origin->function
                               : call != nullptr          ? call->function
                                                          : nullptr;
  if (function != nullptr) line << R"(,"call":")" << function << "\"";
  if (call == nullptr) return;
  line << R"(,"thread":)" << call->thread << R"(,"hc_us":)" << microseconds{call->bookkeeping};
  if (call->held_since != 0) line << R"(,"held_us":)" << microseconds{finished.submitted - call->held_since};
}

}  // namespace

event_formatter::event_formatter() : origin_(now()), process_(std::to_string(getpid())) {}

std::uint64_t event_formatter::arrows_of(const record& finished) noexcept {
  return static_cast<std::uint64_t>(
      std::ranges::count_if(finished.sources, [](const position& source) { return source.id != 0; }));
}

__attribute__((flatten)) std::string_view event_formatter::format(const record& finished, std::uint64_t id,
                                                                  std::uint64_t first_arrow,
                                                                  std::string& buffer) const {
  json_line line(buffer);
  add_slice(line, finished, id);
  for (const position& source : finished.sources) {
    if (source.id != 0) add_arrow(line, drawn(source), drawn(finished.place), first_arrow++);
  }
  return line.str();
}

void event_formatter::add_slice(json_line& line, const record& finished, std::uint64_t id) const {
  const position place = drawn(finished.place);
  begin_event(line, 'X') << R"(,"tid":)" << place.row << R"(,"ts":)" << microseconds{place.begin - origin_}
                         << R"(,"dur":)" << microseconds{place.end - place.begin} << R"(,"cat":")"
                         << noun_for(finished.kind) << R"(","name":")" << escaped{finished.title.stem()};
  if (finished.title.line != 0) line << ":" << finished.title.line;
  line << R"(","args":{"id":)" << id << R"(,"accelerator":")" << finished.accelerator << R"(","delay_us":)"
       << microseconds{place.begin - finished.submitted};
  if (finished.bytes != 0) line << R"(,"bytes":)" << finished.bytes;
  if (finished.outcome == outcome::failed) line << R"(,"outcome":"failed")";
  if (finished.outcome == outcome::skipped) line << R"(,"outcome":"skipped")";
  if (finished.on_cpu) {
    line << R"(,"ran_as":")" << (finished.on_cpu->started_fibers ? "fibers" : "loops") << "\"";
    if (finished.on_cpu->has_plugin) line << R"(,"plugin":true)";
  }

  bool has_sources = false;
  for (const position& source : finished.sources) {
    if (source.id != 0) line << (std::exchange(has_sources, true) ? "," : R"(,"after":[)") << source.id;
  }
  if (has_sources) line << "]";

  if (const implicit_copy* const origin = finished.origin) {
    constexpr std::string_view directions[] = {"to_device", "to_host", "between_devices"};
    line << R"(,"view":)" << origin->view->number << R"(,"direction":")"
         << directions[static_cast<int>(origin->way)] << R"(","cause":")" << escaped{origin->cause} << "\"";
  }
  add_call(line, finished);
  line << "}}";
}

/// Viewers tie each end to the slice around its time, so both lie in the middle, clear of the neighbours.
void event_formatter::add_arrow(json_line& line, const position& from, const position& to,
                                std::uint64_t id) const {
  const auto add_end = [&](char phase, const position& slice) -> json_line& {
    return begin_event(line, phase) << R"(,"tid":)" << slice.row << R"(,"ts":)"
                                    << microseconds{slice.begin + (slice.end - slice.begin) / 2 - origin_}
                                    << R"(,"cat":"then","name":"then","id":)" << id;
  };
  add_end('s', from) << "}";
  add_end('f', to) << R"(,"bp":"e"})";
}

}  // namespace hc::detail::profile
