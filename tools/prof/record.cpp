#include "record.hpp"

#include "words.hpp"

#include <charconv>
#include <cmath>
#include <cstdlib>

namespace hc::prof {
namespace {

[[noreturn]] void refuse(const json_value& value, key which, std::string_view expected) {
  const std::string_view name = key_names[static_cast<std::size_t>(which)];
  if (value.type == json_type::absent) fail("\"", name, "\" is missing");
  const std::string_view quote = value.type == json_type::string ? "\"" : "";
  fail("\"", name, "\" holds ", quote, value.spelling.substr(0, 40), quote, ", but should hold ", expected);
}

bool parse(const json_value& value, std::uint64_t& number) {
  const char* end = value.spelling.data() + value.spelling.size();
  const auto [stop, error] = std::from_chars(value.spelling.data(), end, number);
  return value.type == json_type::number && error == std::errc() && stop == end;
}

// libc++ 19 has no from_chars for doubles. The JSON reader has checked the spelling, and the locale is "C".
bool parse(const json_value& value, double& number) {
  number = std::strtod(value.spelling.c_str(), nullptr);
  return value.type == json_type::number;
}

}  // namespace

void record::clear() {
  for (json_value& value : values_) value.type = json_type::absent;
  after_.clear();
  frames_.clear();
}

void record::set(key which, json_type type, std::string_view spelling) {
  json_value& value = values_[static_cast<std::size_t>(which)];
  value.type = type;
  value.spelling = spelling;
}

void record::add_item(key list, json_type type, std::string_view spelling) {
  if (list == key::after) after_.push_back({type, std::string(spelling)});
  if (list == key::frames) frames_.push_back({type, std::string(spelling)});
}

std::string_view record::string(key which) const {
  if (at(which).type != json_type::string) refuse(at(which), which, "a string");
  return at(which).spelling;
}

std::optional<std::uint64_t> record::optional_count(key which) const {
  return has(which) ? std::optional(count(which)) : std::nullopt;
}

std::uint64_t record::count_in(const json_value& value, key which) {
  if (std::uint64_t whole = 0; parse(value, whole)) return whole;
  // jq and JavaScript write large numbers with an exponent.
  double real = 0;
  if (!parse(value, real) || real < 0 || real >= 0x1p64 || real != std::floor(real)) {
    refuse(value, which, "a whole number from 0 to 2^64 - 1");
  }
  return static_cast<std::uint64_t>(real);
}

std::int64_t record::time(key which, bool may_be_negative) const {
  constexpr double limit = 1e14;
  double microseconds = 0;
  if (!parse(at(which), microseconds) || microseconds > limit ||
      microseconds < (may_be_negative ? -limit : 0)) {
    refuse(at(which), which,
           may_be_negative ? "microseconds from -1e14 to 1e14" : "microseconds from 0 to 1e14");
  }
  return std::llround(microseconds * 1000);
}

const std::vector<json_value>& record::items(key list) const {
  if (has(list) && at(list).type != json_type::list) refuse(at(list), list, "a list");
  return list == key::after ? after_ : frames_;
}

}  // namespace hc::prof
