// Numbers as people read them.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace hc::prof {

inline void append_part(std::string& out, std::string_view part) { out += part; }
inline void append_part(std::string& out, std::uint64_t part) { out += std::to_string(part); }

/// Joins strings and counts.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::string out;
  (append_part(out, parts), ...);
  return out;
}

/// An error for the user. The message may hold any bytes, so `what()` would cut it short.
struct failure : std::runtime_error {
  explicit failure(const std::string& whole) : std::runtime_error(whole), message(whole) {}
  std::string message;
};

template <class... Parts>
[[noreturn]] void fail(const Parts&... parts) {
  throw failure(text(parts...));
}

std::string fixed(double value, int decimals);

/// "1.25 ms", from nanoseconds.
std::string time_in_words(double time);
inline std::string time_in_words(std::int64_t time) { return time_in_words(static_cast<double>(time)); }

/// "4.19 MB".
std::string bytes_in_words(double bytes);

/// "42%". Zero if `whole` is.
std::string percentage(std::int64_t part, std::int64_t whole);

/// "1 command", "2 commands".
std::string counted(std::uint64_t count, std::string_view noun);

/// "host read at main.cpp:42". It leaves out a place that is empty, or that `what` ends with already.
std::string at_place(std::string_view what, std::string_view place);

/// What `errno` means.
std::string system_message(int error);

}  // namespace hc::prof
