#include "load.hpp"

#include "clocks.hpp"
#include "links.hpp"
#include "trace_file.hpp"
#include "words.hpp"

#include <algorithm>
#include <charconv>

namespace hc::prof {
namespace {

template <class Enum, std::size_t Count>
std::optional<Enum> find_named(const std::array<std::string_view, Count>& names, std::string_view name) {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Enum>(found - names.begin());
}

std::optional<std::uint64_t> parse_address(std::string_view spelling) {
  if (!spelling.starts_with("0x")) return std::nullopt;
  std::uint64_t address = 0;
  const char* end = spelling.data() + spelling.size();
  const auto [stop, error] = std::from_chars(spelling.data() + 2, end, address, 16);
  return error == std::errc() && stop == end ? std::optional(address) : std::nullopt;
}

/// Appends one file to the timeline, turning the file's numbers into indices.
class process_reader : public record_sink {
 public:
  process_reader(timeline& run, text_pool& texts)
      : run_(run), texts_(texts), own_index_(static_cast<index>(run.processes.size())) {}

  void read(const std::string& path) {
    const auto first = static_cast<index>(run_.events.size());
    const bool is_closed = read_trace_file(path, *this);
    // The writer of the format's first subset has no hc_end, and closes the brackets only at exit.
    const bool is_subset = !own_.wall_origin && !links_.has_ids();
    own_.is_partial = !has_end_ && !(is_subset && is_closed);
    own_.file = path;
    run_.processes.push_back(own_);

    if (own_.is_partial) {
      run_.notes.push_back(
          text("The trace of ", run_.process_label(own_index_),
               " is partial: the process was killed or is still running, or the file was cut. "
               "Work that had not ended is missing."));
    }
    if (const std::size_t lost = links_.resolve(run_, first); lost > 0) {
      run_.notes.push_back(
          text(path, ": ignored ", counted(lost, "link"), " to work that is missing or ambiguous."));
    }
    if (unknown_ > 0)
      run_.notes.push_back(text(path, ": ignored ", counted(unknown_, "slice"), " of unknown kind."));
  }

  void take_header(const record& data) override {
    own_.steady_origin = data.optional_count(key::origin_ns).value_or(0);
    own_.wall_origin = data.optional_count(key::origin_unix_ns);
    own_.host = data.string_or(key::host, "");
    own_.rank = data.optional_count(key::rank);
  }

  void take_event(const record& data) override {
    const std::string_view phase = data.string(key::ph);
    if (phase == "X") {
      take_work(data);
    } else if (phase == "M") {
      take_metadata(data);
    } else if ((phase == "s" || phase == "f") && !links_.has_ids() &&
               data.string_or(key::name, "") == "then") {
      links_.add_arrow_end(data.count(key::id), phase == "f", lane_for(data), data.time(key::ts, true));
    }
  }

 private:
  using numbering = std::unordered_map<std::uint64_t, index>;

  template <class Item>
  static index find_or_add(numbering& known, std::uint64_t number, std::vector<Item>& items) {
    const auto [found, is_new] = known.try_emplace(number, static_cast<index>(items.size()));
    if (is_new) items.emplace_back();
    return found->second;
  }

  index lane_for(const record& data) {
    const std::uint64_t number = data.count(key::tid);
    const index at = find_or_add(lanes_, number, run_.lanes);
    if (run_.lanes[at].name.empty()) run_.lanes[at] = {text("track ", number), own_index_};
    return at;
  }

  index view_for(const record& data) {
    const std::uint64_t number = data.count(key::view);
    const index at = find_or_add(views_, number, run_.views);
    run_.views[at].number = number;
    run_.views[at].process = own_index_;
    return at;
  }

  index site_for(const record& data) {
    return data.has(key::site) ? find_or_add(sites_, data.count(key::site), run_.sites) : none;
  }

  void take_work(const record& data) {
    const auto kind = find_named<activity>(activity_names, data.string_or(key::cat, ""));
    if (!kind) {
      ++unknown_;
      return;
    }
    event work;
    work.kind = *kind;
    work.begin = data.time(key::ts, true);
    work.end = work.begin + data.time(key::dur, false);
    if (data.has(key::delay_us)) work.delay = std::max<nanoseconds>(data.time(key::delay_us, true), 0);
    work.bytes = data.optional_count(key::bytes).value_or(0);
    work.name = texts_.add(data.string(key::name));
    work.accelerator = texts_.add(data.string_or(key::accelerator, "host"));
    work.lane = lane_for(data);
    work.result =
        find_named<outcome>(outcome_names, data.string_or(key::outcome, "")).value_or(outcome::done);
    work.ran_as =
        find_named<cpu_form>(cpu_form_names, data.string_or(key::ran_as, "")).value_or(cpu_form::unknown);
    work.has_plugin = data.is_true(key::plugin);
    take_call(data, work);

    const auto at = static_cast<index>(run_.events.size());
    run_.events.push_back(work);
    if (data.has(key::work_id)) links_.add_id(data.count(key::work_id), at);
    for (const json_value& id : data.items(key::after))
      links_.add_after(at, record::count_in(id, key::after));
    if (data.has(key::view)) {
      const auto way = find_named<direction>(direction_names, data.string_or(key::direction, ""));
      run_.implicit_copies.push_back({at, view_for(data),
                                      texts_.add(data.string_or(key::cause, "unknown access")),
                                      way.value_or(direction::unknown)});
    }
  }

  void take_call(const record& data, event& work) {
    work.site = site_for(data);
    if (data.has(key::call)) work.call = texts_.add(data.string(key::call));
    if (data.has(key::held_us)) work.held = data.time(key::held_us, false);
    if (!data.has(key::hc_us)) return;
    work.bookkeeping = data.time(key::hc_us, false);
    work.thread =
        threads_.try_emplace(data.count(key::thread), static_cast<index>(threads_.size())).first->second;
  }

  void take_metadata(const record& data) {
    const std::string_view name = data.string(key::name);
    if (name == "process_name") {
      own_.name = data.string(key::given_name);
      own_.pid = data.optional_count(key::pid).value_or(0);
    } else if (name == "thread_name") {
      run_.lanes[lane_for(data)].name = data.string(key::given_name);
    } else if (name == "hc_view") {
      view& described = run_.views[view_for(data)];
      described.bytes = data.optional_count(key::bytes).value_or(described.bytes);
      described.name = data.string_or(key::given_name, "");
      if (data.has(key::site)) described.site = site_for(data);
    } else if (name == "hc_site") {
      run_.sites[find_or_add(sites_, data.count(key::site), run_.sites)].frames = frames_of(data);
    } else if (name == "hc_end") {
      has_end_ = true;
    }
  }

  std::vector<frame> frames_of(const record& data) {
    const std::vector<json_value>& items = data.items(key::frames);
    std::vector<frame> frames;
    for (std::size_t at = 0; at < items.size(); at += 2) {
      const auto address = at + 1 < items.size() ? parse_address(items[at + 1].spelling) : std::nullopt;
      if (items[at].type != json_type::string || !address)
        fail(R"("frames" should hold pairs of a path and "0x…")");
      frames.push_back({texts_.add(items[at].spelling), *address});
    }
    return frames;
  }

  timeline& run_;
  text_pool& texts_;
  const index own_index_;
  process own_;
  numbering lanes_;
  numbering views_;
  numbering sites_;
  numbering threads_;
  link_resolver links_;
  std::size_t unknown_ = 0;
  bool has_end_ = false;
};

}  // namespace

index text_pool::add(std::string_view bytes) {
  const auto found = known_.find(bytes);
  if (found != known_.end()) return found->second;
  const auto at = static_cast<index>(known_.size());
  known_.emplace(bytes, at);
  return at;
}

std::vector<std::string> text_pool::all() const {
  std::vector<std::string> texts(known_.size());
  for (const auto& [bytes, at] : known_) texts[at] = bytes;
  return texts;
}

void loader::add(const std::string& path) {
  const std::array sizes = {run_.lanes.size(), run_.events.size(), run_.implicit_copies.size(),
                            run_.views.size(), run_.sites.size()};
  try {
    process_reader(run_, texts_).read(path);
  } catch (const failure&) {
    run_.lanes.resize(sizes[0]);
    run_.events.resize(sizes[1]);
    run_.implicit_copies.resize(sizes[2]);
    run_.views.resize(sizes[3]);
    run_.sites.resize(sizes[4]);
    throw;
  }
}

timeline loader::finish() && {
  run_.texts = texts_.all();
  std::ranges::sort(run_.dependencies);
  run_.dependencies.erase(std::ranges::unique(run_.dependencies).begin(), run_.dependencies.end());
  align_clocks(run_);
  return std::move(run_);
}

}  // namespace hc::prof
