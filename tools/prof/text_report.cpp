#include "reports.hpp"
#include "words.hpp"

#include "profile/escape.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace hc::prof {
namespace {

using detail::profile::printable;
using cells = std::vector<std::string>;

/// Every line goes through `printable` here.
class printer {
 public:
  template <class... Parts>
  void line(const Parts&... parts) {
    out_.append(printable(text(parts...))).append("\n");
  }

  void heading(std::string_view title) {
    line();
    line(title);
  }

  /// `sides` has an 'l' or an 'r' for each column.
  void table(std::string_view sides, const std::vector<cells>& rows) {
    std::vector<std::size_t> widths(sides.size());
    for (const cells& row : rows) {
      for (std::size_t at = 0; at < row.size(); ++at) widths[at] = std::max(widths[at], width_of(row[at]));
    }
    for (const cells& row : rows) {
      std::string joined;
      for (std::size_t at = 0; at < row.size(); ++at) {
        const std::string padding(widths[at] - width_of(row[at]), ' ');
        joined += sides[at] == 'r' ? text("  ", padding, row[at])
                                   : text("  ", row[at], at + 1 < row.size() ? padding : "");
      }
      line(joined);
    }
  }

  void remainder(std::size_t all, std::size_t shown) {
    if (all > shown) line("  and ", all - shown, " more, in the page and in --json");
  }

  void notes(const std::vector<std::string>& all) {
    for (const std::string& note : all) line("Note: ", note);
  }

  std::string str() && { return std::move(out_); }

 private:
  static std::size_t width_of(const std::string& cell) {
    const auto starts_character = [](char byte) {
      return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80;
    };
    return static_cast<std::size_t>(std::ranges::count_if(printable(cell), starts_character));
  }

  std::string out_;
};

template <class Item>
std::span<const Item> first_of(const std::vector<Item>& items, std::size_t most) {
  return std::span(items).first(std::min(most, items.size()));
}

std::string microseconds(double time) { return fixed(time / 1e3, 2); }

void print_table(printer& out, const timeline& run, const std::vector<table_row>& table) {
  constexpr std::size_t most = 30;
  out.heading("Work (times in microseconds; delay is the mean from submission to start)");
  std::vector<cells> rows = {
      {"kind", "accelerator", "count", "total", "mean", "min", "max", "delay", "GB/s", "name"}};
  for (const table_row& row : first_of(table, most)) {
    rows.push_back(
        {text(name_of(row.kind)), run.texts[row.accelerator], text(row.count), microseconds(row.total),
         microseconds(row.mean()), microseconds(static_cast<double>(row.shortest)),
         microseconds(static_cast<double>(row.longest)), microseconds(row.mean_delay()),
         row.bytes > 0 && row.total > 0 ? fixed(row.bytes / row.total, 2) : "-", run.texts[row.name]});
  }
  std::string sides = "llrrrrrrrl";
  const auto has_form = [](const table_row& row) { return row.ran_as != cpu_form::unknown; };
  if (std::ranges::any_of(first_of(table, most), has_form)) {
    sides += 'l';
    rows[0].insert(rows[0].end() - 1, "ran as");
    for (std::size_t at = 1; at < rows.size(); ++at) {
      const cpu_form form = table[at - 1].ran_as;
      rows[at].insert(rows[at].end() - 1, text(form == cpu_form::unknown ? "-" : name_of(form)));
    }
  }
  out.table(sides, rows);
  out.remainder(table.size(), most);
}

void print_path(printer& out, const timeline& run, const critical_path& path) {
  out.heading(text("Critical path: ", time_in_words(path.length()), " through ",
                   counted(path.steps.size(), "command")));
  std::multimap<nanoseconds, std::string, std::greater<>> parts = {
      {path.host, "on the host, before a submission"}, {path.wait, "submitted, and waiting to start"}};
  nanoseconds rest = path.work;
  for (const path_share& share : first_of(path.shares, 5)) {
    parts.emplace(share.time, text(run.texts[share.name], " (", name_of(share.kind),
                                   share.count > 1 ? text(", ", share.count, " times") : "", ")"));
    rest -= share.time;
  }
  parts.emplace(rest, "other work");
  std::vector<cells> rows;
  for (const auto& [time, what] : parts) {
    if (time > 0) rows.push_back({percentage(time, path.length()), time_in_words(time), what});
  }
  out.table("rrl", rows);
}

void print_accelerators(printer& out, const timeline& run, const std::vector<accelerator_use>& uses) {
  if (uses.empty()) return;
  out.heading("Accelerators (overlap is the time in which a copy and a kernel both ran)");
  std::vector<cells> rows = {{"accelerator", "busy", "idle", "kernels", "copies", "overlap", "of copies"}};
  std::vector<std::pair<const explained_gap*, const accelerator_use*>> gaps;
  for (const accelerator_use& use : uses) {
    rows.push_back({label_of(run, use), time_in_words(use.busy), time_in_words(use.idle),
                    time_in_words(use.kernels), time_in_words(use.copies), time_in_words(use.overlap),
                    percentage(use.overlap, use.copies)});
    for (const explained_gap& gap : use.longest_gaps) gaps.emplace_back(&gap, &use);
  }
  out.table("lrrrrrr", rows);

  if (gaps.empty()) return;
  out.heading("Longest idle gaps");
  std::ranges::stable_sort(gaps, std::greater(), [](const auto& one) { return one.first->length(); });
  rows.clear();
  for (const auto& [gap, use] : first_of(gaps, 3)) {
    rows.push_back({time_in_words(gap->length()), "at " + time_in_words(gap->begin),
                    text("on ", label_of(run, *use), ", ", describe(run, *gap))});
  }
  out.table("rll", rows);
}

void print_implicit_copies(printer& out, const std::vector<copy_group>& groups) {
  constexpr std::size_t most = 12;
  if (groups.empty()) return;
  out.heading("Implicit copies");
  std::vector<cells> rows = {{"count", "bytes", "time", "direction", "view", "access"}};
  for (const copy_group& group : first_of(groups, most)) {
    std::string way(name_of(group.way));
    std::ranges::replace(way, '_', ' ');
    rows.push_back({text(group.count), bytes_in_words(group.bytes), time_in_words(group.time), way,
                    group.view, group.access()});
  }
  out.table("rrrlll", rows);
  out.remainder(groups.size(), most);
}

std::string relative_change(double before, double after) {
  if (before <= 0) return "-";
  return text(after >= before ? "+" : "", fixed(100 * (after - before) / before, 1), "%");
}

void print_one_sided(printer& out, const comparison& runs, const char* title, tally compared_row::* side) {
  std::vector<cells> rows = {{"kind", "count", "total", "mean", "name"}};
  for (const compared_row& row : runs.rows) {
    const tally& own = row.*side;
    if (own.count != row.before.count + row.after.count) continue;
    rows.push_back({text(name_of(row.kind)), text(own.count), microseconds(own.total),
                    microseconds(own.mean()), row.name});
  }
  if (rows.size() == 1) return;
  out.heading(title);
  out.table("lrrrl", rows);
}

}  // namespace

std::string text_report(const timeline& run, const analysis& facts) {
  printer out;
  const std::size_t processes = run.processes.size();
  out.line("hc-prof: ", processes == 0 ? "" : run.processes.front().name + ": ",
           counted(facts.commands, "command"), " in ", time_in_words(facts.span),
           processes > 1 ? text(", from ", processes, " processes") : "");
  out.notes(run.notes);
  if (!facts.table.empty()) print_table(out, run, facts.table);
  if (!facts.path.steps.empty()) print_path(out, run, facts.path);
  print_accelerators(out, run, facts.accelerators);
  print_implicit_copies(out, facts.implicit.groups);
  if (!facts.findings.empty()) out.heading("Findings");
  for (const finding& one : facts.findings) {
    out.line("  * ", one.title, ".");
    out.line("    ", one.detail);
    out.line("    ", one.advice);
  }
  return std::move(out).str();
}

std::string text_report(const comparison& runs) {
  printer out;
  out.line("hc-prof: ", time_in_words(runs.span_before), " before, ", time_in_words(runs.span_after),
           " after (",
           relative_change(static_cast<double>(runs.span_before), static_cast<double>(runs.span_after)), ")");
  out.notes(runs.notes);
  std::vector<cells> rows = {
      {"kind", "count", "after", "total", "after", "change", "mean", "after", "change", "name"}};
  for (const auto& [kind, name, before, after] : runs.rows) {
    if (before.count == 0 || after.count == 0) continue;
    rows.push_back({text(name_of(kind)), text(before.count), text(after.count), microseconds(before.total),
                    microseconds(after.total), relative_change(before.total, after.total),
                    microseconds(before.mean()), microseconds(after.mean()),
                    relative_change(before.mean(), after.mean()), name});
  }
  if (rows.size() > 1) {
    out.heading("In both (times in microseconds; largest change first)");
    out.table("lrrrrrrrrl", rows);
  }
  print_one_sided(out, runs, "Only before (times in microseconds)", &compared_row::before);
  print_one_sided(out, runs, "Only after (times in microseconds)", &compared_row::after);
  return std::move(out).str();
}

}  // namespace hc::prof
