// The page's data: the JSON report, and the events in flat lists of numbers. page/model.js reads it.
#include "json_writer.hpp"
#include "page_source.hpp"
#include "reports.hpp"
#include "waits.hpp"

namespace hc::prof {
namespace {

void write_values(json_writer& out, auto... values) { (out.value(values), ...); }

/// Zero for `none`.
index from_one(index at) { return at == none ? 0 : at + 1; }

void write_events(json_writer& out, const timeline& run) {
  const std::vector<last_wait> waits = find_last_waits(run);
  nanoseconds previous = 0;
  index at = 0;
  out.key("events").list(run.events, [&](const event& work) {
    const last_wait& wait = waits[at];
    write_values(out, work.begin - std::exchange(previous, work.begin), work.duration(), work.delay,
                 work.bytes, work.held, work.bookkeeping, work.name, work.accelerator, work.lane,
                 static_cast<int>(work.kind), static_cast<int>(work.result), static_cast<int>(work.ran_as),
                 from_one(work.site), from_one(work.call), static_cast<int>(wait.reason),
                 wait.awaited != none ? std::int64_t{at} - wait.awaited : 0);
    ++at;
  });
}

void write_intervals(json_writer& out, const auto& intervals) {
  nanoseconds previous = 0;
  out.list(intervals, [&](const interval& one) {
    write_values(out, one.begin - std::exchange(previous, one.end), one.length());
  });
}

std::string page_data(const timeline& run, const analysis& facts, std::optional<int> exit_status) {
  json_writer out;
  out.object([&] {
    out.key("report").verbatim(json_report(run, facts, exit_status));
    out.key("texts").list(run.texts);
    out.key("kinds").list(activity_names);
    out.key("outcomes").list(outcome_names);
    out.key("forms").list(cpu_form_names);
    out.key("reasons").list(wait_reason_names);
    out.key("places").list(run.sites, [&](const site& one) { out.value(one.place); });
    out.key("examples").list(facts.findings, [&](const finding& one) { out.value(from_one(one.event)); });
    out.key("lanes").objects(run.lanes, [&](const lane& one) {
      out.member("name", one.name);
      out.member("process", one.process);
    });
    write_events(out, run);
    out.key("dependencies").list(run.dependencies, [&](dependency link) {
      write_values(out, link.waiter, link.source);
    });
    out.key("path").list(facts.path.steps, [&](const path_step& step) {
      write_values(out, step.event, step.host, step.wait, step.work);
    });
    std::size_t at = 0;
    out.key("implicit").list(run.implicit_copies, [&](const implicit_copy& copy) {
      write_values(out, copy.event, facts.implicit.group_of[at++]);
    });
    out.key("uses").objects(facts.accelerators, [&](const accelerator_use& use) {
      write_intervals(out.key("gaps"), use.gaps);
      write_intervals(out.key("overlaps"), use.overlaps);
    });
  });
  return std::move(out).str();
}

}  // namespace

std::string page_report(const timeline& run, const analysis& facts, std::optional<int> exit_status) {
  const std::string data = page_data(run, facts, exit_status);
  std::string page(page_before_data());
  page.reserve(page.size() + data.size() + page_after_data().size());
  // Only a '<' can end a script element or start a comment in it, and JSON has one only inside strings.
  for (const char byte : data) {
    if (byte == '<') {
      page += "\\u003c";
    } else {
      page += byte;
    }
  }
  page += page_after_data();
  return page;
}

}  // namespace hc::prof
