// One event of a trace, or its otherData, as it stands in the file.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hc::prof {

/// The keys that hc-prof reads: of an event, of its `args`, and of `otherData`.
enum class key : std::uint8_t {
  ph,
  pid,
  tid,
  ts,
  dur,
  cat,
  name,
  id,
  work_id,
  accelerator,
  delay_us,
  after,
  bytes,
  outcome,
  ran_as,
  plugin,
  view,
  direction,
  cause,
  site,
  call,
  thread,
  hc_us,
  held_us,
  given_name,
  frames,
  version,
  origin_ns,
  origin_unix_ns,
  host,
  rank
};
inline constexpr std::array<std::string_view, 31> key_names = {"ph",
                                                               "pid",
                                                               "tid",
                                                               "ts",
                                                               "dur",
                                                               "cat",
                                                               "name",
                                                               "id",
                                                               "id",
                                                               "accelerator",
                                                               "delay_us",
                                                               "after",
                                                               "bytes",
                                                               "outcome",
                                                               "ran_as",
                                                               "plugin",
                                                               "view",
                                                               "direction",
                                                               "cause",
                                                               "site",
                                                               "call",
                                                               "thread",
                                                               "hc_us",
                                                               "held_us",
                                                               "name",
                                                               "frames",
                                                               "hc_trace_version",
                                                               "origin_ns",
                                                               "origin_unix_ns",
                                                               "host",
                                                               "rank"};

enum class json_type : std::uint8_t { absent, number, string, list, other };

struct json_value {
  json_type type = json_type::absent;
  std::string spelling;
};

/// The accessors throw `failure`, naming the key and the value, if it is missing or of the wrong type or
/// size.
class record {
 public:
  void clear();
  void set(key which, json_type type, std::string_view spelling);
  void add_item(key list, json_type type, std::string_view spelling);

  bool has(key which) const { return at(which).type != json_type::absent; }
  std::string_view string(key which) const;
  std::string_view string_or(key which, std::string_view absent) const {
    return has(which) ? string(which) : absent;
  }
  bool is_true(key which) const { return at(which).type == json_type::other && at(which).spelling == "true"; }
  std::uint64_t count(key which) const { return count_in(at(which), which); }
  std::optional<std::uint64_t> optional_count(key which) const;

  /// Reads microseconds, and returns nanoseconds that are safe to add up.
  std::int64_t time(key which, bool may_be_negative) const;

  /// The items of `after` or `frames`, with inner lists opened up. Empty if it is missing.
  const std::vector<json_value>& items(key list) const;
  static std::uint64_t count_in(const json_value& value, key which);

 private:
  const json_value& at(key which) const { return values_[static_cast<std::size_t>(which)]; }

  std::array<json_value, key_names.size()> values_;
  std::vector<json_value> after_;
  std::vector<json_value> frames_;
};

}  // namespace hc::prof
