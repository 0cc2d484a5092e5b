#include "analysis.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace hc::prof {

std::vector<table_row> make_table(const timeline& run) {
  std::map<std::tuple<activity, index, index>, table_row> rows;
  for (const event& work : run.events) {
    if (!work.is_work()) continue;
    table_row& row = rows.try_emplace({work.kind, work.accelerator, work.name},
                                      table_row{work.kind, work.accelerator, work.name})
                         .first->second;
    row.count += 1;
    row.total += static_cast<double>(work.duration());
    row.shortest = std::min(row.shortest, work.duration());
    row.longest = std::max(row.longest, work.duration());
    row.delay += static_cast<double>(work.delay);
    row.bytes += static_cast<double>(work.bytes);
    row.ran_as = std::max(row.ran_as, work.ran_as);
  }
  std::vector<table_row> table;
  table.reserve(rows.size());
  for (const auto& [identity, row] : rows) table.push_back(row);
  std::ranges::stable_sort(table, std::greater(), &table_row::total);
  return table;
}

analysis analyse(const timeline& run) {
  analysis facts;
  for (const event& work : run.events) {
    facts.span = std::max(facts.span, work.end);
    if (work.kind != activity::range) ++facts.commands;
  }
  facts.table = make_table(run);
  facts.path = find_critical_path(run);
  facts.accelerators = measure_accelerators(run);
  facts.implicit = study_transfers(run);
  facts.findings = make_findings(run, facts);
  return facts;
}

}  // namespace hc::prof
