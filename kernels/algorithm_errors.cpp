#include "base/text.hpp"

#include <hc/detail/algorithm_errors.hpp>
#include <hc/exception.hpp>

namespace hc::detail {

void throw_reversed(const char* algorithm, std::int64_t length) {
  throw runtime_exception(text(algorithm, ": a range is reversed: its length is ", length));
}

void throw_unrelated(const char* algorithm) {
  throw runtime_exception(text(algorithm, ": the two ends of a range are of different views"));
}

void throw_overlap(const char* algorithm, const char* ranges) {
  throw runtime_exception(text(algorithm, ": ", ranges, " overlap, and do not start at the same element"));
}

void throw_too_short(const char* algorithm, bool is_output, std::int64_t needed, std::int64_t position,
                     std::int64_t size) {
  throw runtime_exception(text(algorithm, ": an ", is_output ? "output" : "input",
                               " view is too short: it has ", size, " elements, and ", needed,
                               " are needed from position ", position));
}

void throw_bad_value(const char* algorithm, const char* noun, std::int64_t value, const char* problem,
                     std::int64_t limit) {
  throw runtime_exception(text(algorithm, ": ", noun, " ", value, " ", problem, " ", limit));
}

void throw_bad_interval(double lower, double upper) {
  throw runtime_exception(
      text("histogram: the interval from ", lower, " up to ", upper, " is empty or too wide"));
}

void throw_beyond_library(const char* primitive, std::int64_t length, std::int64_t limit) {
  throw unsupported_feature(
      text("a ", primitive, " of ", length, " elements exceeds the GPU library's limit of ", limit));
}

}  // namespace hc::detail
