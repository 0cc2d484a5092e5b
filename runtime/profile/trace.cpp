#include "profile/trace.hpp"

#include "profile/escape.hpp"

#include <hc/exception.hpp>

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <system_error>
#include <utility>

namespace hc::detail::profile {
namespace {

constexpr std::size_t buffer_bytes = 1 << 16;

/// A join spans its inputs, but is drawn as the instant at which it became ready.
position drawn(position place) {
  if (place.row == join_track) place.begin = place.end;
  return place;
}

}  // namespace

trace_writer::trace_writer(std::string path)
    : path_(std::move(path)),
      file_(::open(path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)),
      write_error_(file_ < 0 ? errno : 0),
      origin_(std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count()),
      process_(std::to_string(getpid())) {
  if (file_ < 0) {
    throw runtime_exception("HC_TRACE: cannot create '" + path_ +
                            "': " + std::generic_category().message(write_error_));
  }
  buffer_ = R"({"otherData":{"hc_trace_version":)" + std::to_string(format_version) + R"(,"origin_ns":)" +
            std::to_string(origin_) + R"(},"displayTimeUnit":"ns","traceEvents":[)" + '\n' +
            R"({"ph":"M","pid":)" + process_ + R"(,"name":"process_name","args":{"name":)";
  append_json_string(buffer_, program_invocation_short_name);
  buffer_ += "}}";
}

trace_writer::~trace_writer() {
  if (file_ >= 0) ::close(file_);
}

void trace_writer::add(const record& finished) {
  if (named_tracks_.insert(finished.place.row).second) name_track(finished);
  const position place = drawn(finished.place);
  begin_event("X", place.row, place.begin);
  buffer_ += R"(,"dur":)";
  append_microseconds(place.end - place.begin);
  buffer_.append(R"(,"cat":")").append(noun_for(finished.kind)).append(R"(","name":)");
  append_json_string(buffer_, finished.title.str());
  buffer_.append(R"(,"args":{"accelerator":")").append(finished.accelerator).append(R"(","delay_us":)");
  append_microseconds(place.begin - finished.submitted);
  if (finished.bytes != 0) buffer_.append(R"(,"bytes":)").append(std::to_string(finished.bytes));
  if (finished.outcome == outcome::failed) buffer_ += R"(,"outcome":"failed")";
  if (finished.outcome == outcome::skipped) buffer_ += R"(,"outcome":"skipped")";
  buffer_ += "}}";

  for (const position& source : finished.sources) add_arrow(drawn(source), place);
  if (buffer_.size() >= buffer_bytes) flush();
}

void trace_writer::name_track(const record& first) {
  const std::string title = first.kind == activity::join ? "joins"
                            : first.kind == activity::continuation
                                ? "continuations " + std::to_string(++threads_)
                                : std::string(first.accelerator) + " queue " + std::to_string(++queues_);
  begin_event("M", first.place.row, origin_);
  buffer_.append(R"(,"name":"thread_name","args":{"name":")").append(title).append(R"("}})");
}

/// Viewers tie each end to the slice around its time, so both lie in the middle, clear of the neighbours.
void trace_writer::add_arrow(const position& from, const position& to) {
  const std::string rest = R"(,"cat":"dependency","name":"then","id":)" + std::to_string(++arrows_);
  begin_event("s", from.row, from.begin + (from.end - from.begin) / 2);
  buffer_.append(rest).append("}");
  begin_event("f", to.row, to.begin + (to.end - to.begin) / 2);
  buffer_.append(rest).append(R"(,"bp":"e"})");
}

void trace_writer::begin_event(const char* phase, track row, std::int64_t time) {
  buffer_.append(",\n{\"ph\":\"").append(phase).append(R"(","pid":)").append(process_);
  buffer_.append(R"(,"tid":)").append(std::to_string(row)).append(R"(,"ts":)");
  append_microseconds(time - origin_);
}

void trace_writer::append_microseconds(std::int64_t nanoseconds) {
  const std::int64_t time = std::max<std::int64_t>(nanoseconds, 0);
  const std::string fraction = std::to_string(1000 + time % 1000);
  buffer_.append(std::to_string(time / 1000)).append(1, '.').append(fraction, 1);
}

void trace_writer::flush() {
  for (std::size_t done = 0; done < buffer_.size() && write_error_ == 0;) {
    const ssize_t written = ::write(file_, buffer_.data() + done, buffer_.size() - done);
    if (written >= 0) {
      done += static_cast<std::size_t>(written);
    } else if (errno != EINTR) {
      write_error_ = errno;
    }
  }
  buffer_.clear();
}

std::string trace_writer::close() {
  buffer_ += "\n]}\n";
  flush();
  if (::close(std::exchange(file_, -1)) != 0 && write_error_ == 0) write_error_ = errno;
  if (write_error_ == 0) return {};
  return "HC_TRACE: '" + printable(path_) +
         "' is incomplete: " + std::generic_category().message(write_error_) + '\n';
}

}  // namespace hc::detail::profile
