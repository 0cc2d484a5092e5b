#include "json_writer.hpp"
#include "reports.hpp"

namespace hc::prof {
namespace {

constexpr int report_version = 1;

std::optional<std::string> unless_empty(const std::string& content) {
  return content.empty() ? std::nullopt : std::optional(content);
}

void write_processes(json_writer& out, const timeline& run) {
  out.key("processes").objects(run.processes, [&](const process& one) {
    out.member("name", one.name);
    out.member("pid", one.pid);
    out.member("host", unless_empty(one.host));
    out.member("rank", one.rank);
    out.member("partial", one.is_partial);
  });
}

void write_table(json_writer& out, const timeline& run, const std::vector<table_row>& table) {
  out.key("work").objects(table, [&](const table_row& row) {
    out.member("kind", name_of(row.kind));
    out.member("accelerator", run.texts[row.accelerator]);
    out.member("name", run.texts[row.name]);
    out.member("count", row.count);
    out.member("total_ns", row.total);
    out.member("mean_ns", row.mean());
    out.member("min_ns", row.shortest);
    out.member("max_ns", row.longest);
    out.member("delay_ns", row.mean_delay());
    out.member("bytes", row.bytes);
    if (row.ran_as != cpu_form::unknown) out.member("ran_as", name_of(row.ran_as));
  });
}

void write_path(json_writer& out, const timeline& run, const critical_path& path) {
  out.key("critical_path").object([&] {
    out.member("commands", path.steps.size());
    out.member("begin_ns", path.begin);
    out.member("length_ns", path.length());
    out.member("host_ns", path.host);
    out.member("wait_ns", path.wait);
    out.member("work_ns", path.work);
    out.key("work").objects(path.shares, [&](const path_share& share) {
      out.member("kind", name_of(share.kind));
      out.member("name", run.texts[share.name]);
      out.member("count", share.count);
      out.member("total_ns", share.time);
    });
  });
}

void write_accelerators(json_writer& out, const timeline& run, const std::vector<accelerator_use>& uses) {
  out.key("accelerators").objects(uses, [&](const accelerator_use& use) {
    out.member("name", run.texts[use.accelerator]);
    out.member("process", use.process);
    out.member("begin_ns", use.begin);
    out.member("busy_ns", use.busy);
    out.member("idle_ns", use.idle);
    out.member("kernel_ns", use.kernels);
    out.member("copy_ns", use.copies);
    out.member("overlap_ns", use.overlap);
    out.member("gaps", use.gaps.size());
    out.key("longest_gaps").objects(use.longest_gaps, [&](const explained_gap& gap) {
      out.member("begin_ns", gap.begin);
      out.member("length_ns", gap.length());
      out.member("description", describe(run, gap));
    });
  });
}

void write_transfers(json_writer& out, const transfers& implicit) {
  out.key("implicit_copies").objects(implicit.groups, [&](const copy_group& group) {
    out.member("view", group.view);
    out.member("direction", name_of(group.way));
    out.member("cause", group.cause);
    out.member("call", unless_empty(group.call));
    out.member("place", unless_empty(group.place));
    out.member("count", group.count);
    out.member("bytes", group.bytes);
    out.member("total_ns", group.time);
  });
  out.key("bounces").objects(implicit.bounces, [&](const bounce& one) {
    out.member("view", one.view);
    out.member("round_trips", one.round_trips);
    out.member("bytes", one.bytes);
    out.member("total_ns", one.time);
  });
}

void write_tally(json_writer& out, const tally& side) {
  if (side.count == 0) return out.null();
  out.object([&] {
    out.member("count", side.count);
    out.member("total_ns", side.total);
    out.member("mean_ns", side.mean());
  });
}

}  // namespace

std::string json_report(const timeline& run, const analysis& facts, std::optional<int> exit_status) {
  json_writer out;
  out.object([&] {
    out.member("hc_prof_version", report_version);
    out.member("exit_status", exit_status);
    out.key("notes").list(run.notes);
    write_processes(out, run);
    out.member("commands", facts.commands);
    out.member("span_ns", facts.span);
    write_table(out, run, facts.table);
    write_path(out, run, facts.path);
    write_accelerators(out, run, facts.accelerators);
    write_transfers(out, facts.implicit);
    out.key("findings").objects(facts.findings, [&](const finding& one) {
      out.member("kind", one.kind);
      out.member("title", one.title);
      out.member("detail", one.detail);
      out.member("advice", one.advice);
      out.member("view", unless_empty(one.view));
    });
  });
  return std::move(out).str() + '\n';
}

std::string json_report(const comparison& runs) {
  json_writer out;
  out.object([&] {
    out.member("hc_prof_version", report_version);
    out.key("notes").list(runs.notes);
    out.member("span_before_ns", runs.span_before);
    out.member("span_after_ns", runs.span_after);
    out.key("work").objects(runs.rows, [&](const compared_row& row) {
      out.member("kind", name_of(row.kind));
      out.member("name", row.name);
      write_tally(out.key("before"), row.before);
      write_tally(out.key("after"), row.after);
      out.member("change_ns", row.change());
    });
  });
  return std::move(out).str() + '\n';
}

}  // namespace hc::prof
