#include "words.hpp"

#include <array>
#include <cstdio>
#include <system_error>

namespace hc::prof {
namespace {

std::string scaled(double value, const std::array<const char*, 4>& units) {
  std::size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
  const int decimals = unit == 0 || value >= 99.95 ? 0 : value >= 9.995 ? 1 : 2;
  return text(fixed(value, decimals), " ", units[unit]);
}

}  // namespace

std::string fixed(double value, int decimals) {
  std::array<char, 64> digits{};
  std::snprintf(digits.data(), digits.size(), "%.*f", decimals, value);
  return digits.data();
}

std::string time_in_words(double time) { return scaled(time, {"ns", "µs", "ms", "s"}); }

std::string bytes_in_words(double bytes) { return scaled(bytes, {"B", "kB", "MB", "GB"}); }

std::string percentage(std::int64_t part, std::int64_t whole) {
  return fixed(whole > 0 ? 100 * static_cast<double>(part) / static_cast<double>(whole) : 0, 0) + '%';
}

std::string counted(std::uint64_t count, std::string_view noun) {
  return text(count, " ", noun, count == 1 ? "" : "s");
}

std::string at_place(std::string_view what, std::string_view place) {
  return what.ends_with(place) ? std::string(what) : text(what, " at ", place);
}

std::string system_message(int error) { return std::generic_category().message(error); }

}  // namespace hc::prof
