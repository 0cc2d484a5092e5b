#include "fixture.hpp"

namespace hc::test {
namespace {

using analysis = tool_test;

json path_names(const json& summary) {
  json names = json::array();
  for (const json& share : summary["critical_path"]["work"]) names.push_back(share["name"]);
  return names;
}

std::string named_view(int number, const std::string& name, int bytes = 1000) {
  return json{
      {"ph", "M"}, {"name", "hc_view"}, {"args", {{"view", number}, {"bytes", bytes}, {"name", name}}}}
      .dump();
}

TEST_F(analysis, the_table_sums_work_and_leaves_out_markers_and_skipped_work) {
  const json summary = report_on(trace()
                                     .add({"blur", 2, 2, 12, 0})
                                     .add({"blur", 2, 12, 42, 8})
                                     .add({"up", 3, 0, 5, 0, "copy", R"("bytes":4000)"})
                                     .add({"marker", 2, 42, 43, 0, "marker"})
                                     .add({"broken", 2, 43, 44, 0, "kernel", R"("outcome":"failed")"})
                                     .add({"blur", 2, 44, 44, 0, "kernel", R"("outcome":"skipped")"})
                                     .str());
  ASSERT_EQ(summary["work"].size(), 3);
  EXPECT_EQ(summary["work"][0], json::parse(R"({"kind":"kernel","accelerator":"gpu","name":"blur","count":2,
      "total_ns":40000,"mean_ns":20000,"min_ns":10000,"max_ns":30000,"delay_ns":3000,"bytes":0})"));
  EXPECT_EQ(summary["work"][1]["bytes"], 4000);
  EXPECT_EQ(summary["findings"][0]["title"], "1 command failed");
  EXPECT_TRUE(holds(shell("hc-prof t.json").out, "2  40.00  20.00  10.00  30.00"));
}

TEST_F(analysis, the_critical_path_follows_dependencies_queue_order_and_the_host) {
  const json summary = report_on(trace()
                                     .add({"quick", 3, 0, 10, 0})
                                     .add({"first", 2, 1, 41, 0})
                                     .add({"queued", 2, 42, 72, 0})
                                     .add({"bystander", 4, 0, 74, 0})
                                     .add({"joined", 3, 75, 95, 0, "kernel", R"("after":[1,3])"})
                                     .add({"late", 4, 200, 210, 195})
                                     .add({"all", 8, 0, 300, 0, "range"})
                                     .str());
  EXPECT_EQ(path_names(summary), json({"first", "queued", "joined", "late"}));
  const json& path = summary["critical_path"];
  EXPECT_EQ(path["work_ns"], 100'000);
  EXPECT_EQ(path["host_ns"], 100'000);
  EXPECT_EQ(path["wait_ns"], 10'000);
  EXPECT_EQ(path["length_ns"], 210'000);
}

TEST_F(analysis, arrows_give_the_dependencies_of_a_trace_without_ids) {
  const json summary = report_on(R"({"otherData":{"hc_trace_version":1,"origin_ns":5},"traceEvents":[
{"ph":"X","pid":1,"tid":2,"ts":0.000,"dur":30.001,"cat":"kernel","name":"source","args":{"accelerator":"cpu","delay_us":0}},
{"ph":"X","pid":1,"tid":4,"ts":0.000,"dur":31.000,"cat":"kernel","name":"other","args":{"accelerator":"cpu","delay_us":0}},
{"ph":"X","pid":1,"tid":3,"ts":32.000,"dur":10.000,"cat":"kernel","name":"sink","args":{"accelerator":"cpu","delay_us":32}},
{"ph":"s","pid":1,"tid":2,"ts":15.000,"cat":"dependency","name":"then","id":1},
{"ph":"f","pid":1,"tid":3,"ts":37.000,"cat":"dependency","name":"then","id":1,"bp":"e"}
]})");
  EXPECT_EQ(path_names(summary), json({"source", "sink"}));
  EXPECT_EQ(summary["notes"], json::array());
}

TEST_F(analysis, idle_time_and_overlap_count_each_moment_once) {
  const json summary = report_on(trace()
                                     .add({"a", 2, 0, 20, 0})
                                     .add({"b", 3, 10, 30, 0})
                                     .add({"up", 4, 15, 40, 0, "copy"})
                                     .add({"think", 8, 45, 100, 45, "range"})
                                     .add({"all", 8, 0, 110, 0, "range"})
                                     .add({"c", 2, 100, 110, 99})
                                     .add({"d", 2, 115, 120, 99})
                                     .str());
  EXPECT_EQ(summary["accelerators"], json::parse(R"([{"name":"gpu","process":0,"begin_ns":0,"busy_ns":55000,
      "idle_ns":65000,"kernel_ns":45000,"copy_ns":25000,"overlap_ns":15000,"gaps":2,"longest_gaps":[
      {"begin_ns":40000,"length_ns":60000,
       "description":"in think, between up and c, which the host had not yet submitted"},
      {"begin_ns":110000,"length_ns":5000,"description":"between c and d, which was waiting in its queue"}]}])"));
}

TEST_F(analysis, a_host_task_is_work_on_the_critical_path_and_leaves_its_accelerator_idle) {
  const json summary = report_on(trace()
                                     .add({"assemble", 2, 0, 20, 0})
                                     .add({"solve", 2, 20, 70, 0, "host_task"})
                                     .add({"apply", 2, 70, 80, 0})
                                     .add({"all", 8, 0, 80, 0, "range"})
                                     .str());
  EXPECT_EQ(summary["notes"], json::array());
  EXPECT_EQ(summary["work"][1]["kind"], "host_task");
  EXPECT_EQ(path_names(summary), json({"solve", "assemble", "apply"}));
  EXPECT_EQ(summary["critical_path"]["work_ns"], 80'000);
  const json& gpu = summary["accelerators"][0];
  EXPECT_EQ(gpu["busy_ns"], 30'000);
  EXPECT_EQ(gpu["idle_ns"], 50'000);
  EXPECT_EQ(gpu["longest_gaps"][0]["description"],
            "in host task solve, between assemble and apply, which was waiting in its queue");
  EXPECT_TRUE(holds(shell("hc-prof t.json").out, "solve (host_task"));
}

TEST_F(analysis, the_critical_path_and_the_idle_time_go_through_the_commands_of_a_graph) {
  const json summary = report_on(trace()
                                     .add({"assemble", 2, 0, 20, 0})
                                     .add({"apply", 2, 50, 80, 0})
                                     .add({"step", 2, 0, 80, 0, "graph"})
                                     .str());
  EXPECT_EQ(summary["notes"], json::array());
  EXPECT_EQ(summary["work"][0]["kind"], "graph");
  EXPECT_EQ(summary["critical_path"]["work_ns"], 50'000);
  const json& gpu = summary["accelerators"][0];
  EXPECT_EQ(gpu["busy_ns"], 50'000);
  EXPECT_TRUE(holds(gpu["longest_gaps"][0]["description"], "in graph step, between assemble and apply"));
}

TEST_F(analysis, a_slow_host_and_exposed_copies_are_pointed_out) {
  const json found = report_on(
      trace().add({"up", 3, 0, 4000, 0, "copy"}).add({"k", 2, 9000, 10'000, 9000}).str())["findings"];
  ASSERT_EQ(found.size(), 2);
  EXPECT_EQ(found[0]["title"], "The host takes 50% of the critical path");
  EXPECT_TRUE(holds(found[1]["detail"], "4.00 ms, 80% of its busy time"));
  EXPECT_EQ(report_on(trace().add({"up", 3, 0, 4000, 0, "copy"}).add({"k", 2, 0, 5000, 0}).str())["findings"]
                .size(),
            0);
}

TEST_F(analysis, data_that_returns_to_the_device_bounces_and_data_that_passes_through_does_not) {
  trace run;
  run.line(named_view(1, "old name")).line(named_view(2, "streamed", 4000)).line(named_view(3, "watched"));
  run.copy(3, "to_device", "launch of step");
  for (int round = 0; round < 4; ++round) {
    run.copy(1, "to_device", "launch of step").copy(1, "to_host", "host write");
    run.copy(2, "to_device", "launch of step").copy(2, "to_host", "host read");
    run.copy(3, "to_host", "host read");
  }
  const json summary = report_on(run.line(named_view(1, "cells")).str());
  EXPECT_EQ(summary["implicit_copies"].size(), 6);
  EXPECT_EQ(summary["bounces"],
            json::parse(R"([{"view":"cells","round_trips":3,"bytes":8000,"total_ns":8000}])"));
  EXPECT_TRUE(holds(shell("hc-prof t.json").out,
                    "The host write brings it back, and the launch of step sends it again."));
}

TEST_F(analysis, a_halo_exchange_does_not_bounce_and_messages_are_no_accelerator) {
  trace exchange;
  exchange.line(named_view(1, "cells"));
  for (int round = 0; round < 4; ++round)
    exchange.copy(1, "to_device", "launch of step").copy(1, "to_host", "send to rank 1");
  const json summary = report_on(trace(exchange).add({"send to rank 1", 9, 500, 900, 0, "message"}).str());
  EXPECT_EQ(summary["implicit_copies"].size(), 2);
  EXPECT_EQ(summary["bounces"], json::array());
  EXPECT_EQ(summary["accelerators"], report_on(exchange.str())["accelerators"]);

  for (int round = 0; round < 2; ++round)
    exchange.copy(1, "to_host", "host write").copy(1, "to_device", "launch of step");
  const json found = report_on(exchange.add({"send to rank 1", 9, 500, 900, 0, "message"}).str())["findings"];
  EXPECT_TRUE(holds(found.at(0)["detail"], "The host write brings it back"));
}

TEST_F(analysis, the_advice_fits_the_cause_of_a_bounce) {
  trace evicted;
  trace remade;
  trace shared;
  for (int round = 1; round <= 3; ++round) {
    evicted.copy(1, "to_device", "launch of step").copy(1, "to_host", "eviction");
    shared.copy(1, "to_device", "launch of step").copy(1, "to_host", "launch of other");
    remade.line(named_view(round, "cells"))
        .copy(round, "to_device", "launch of step")
        .copy(round, "to_host", "write-back");
  }
  EXPECT_TRUE(holds(report_on(evicted.str()).at("findings").at(0)["advice"], "does not fit on the device"));
  EXPECT_TRUE(holds(report_on(remade.str()).at("findings").at(0)["advice"], "make the view once"));
  EXPECT_TRUE(holds(report_on(shared.str()).at("findings").at(0)["advice"], "A kernel on the CPU"));
}

TEST_F(analysis, the_table_says_which_kernels_ran_on_fibers) {
  write("t.json", trace()
                      .add({"sum", 2, 0, 30, 0, "kernel", R"("ran_as":"fibers")"})
                      .add({"sum", 2, 30, 40, 0, "kernel", R"("ran_as":"loops")"})
                      .add({"scale", 2, 40, 60, 0, "kernel", R"("ran_as":"loops","plugin":true)"})
                      .add({"later", 2, 60, 70, 0, "kernel", R"("ran_as":"something new")"})
                      .str());
  const json summary = report("t.json");
  EXPECT_EQ(summary["work"][0]["ran_as"], "fibers");
  EXPECT_EQ(summary["work"][1]["ran_as"], "loops");
  EXPECT_FALSE(summary["work"][2].contains("ran_as"));
  EXPECT_TRUE(summary["findings"].empty());
  const std::string text = shell("hc-prof --no-page t.json").out;
  for (const char* part : {"ran as  name", "fibers  sum", "loops   scale", "-       later"})
    EXPECT_TRUE(holds(text, part));

  write("old.json", trace().add({"sum", 2, 0, 30, 0}).str());
  EXPECT_FALSE(holds(shell("hc-prof --no-page old.json").out, "ran as"));
}

TEST_F(analysis, advice_on_fibers_depends_on_whether_the_kernel_had_the_plugin) {
  const json findings =
      report_on(trace()
                    .add({"sum", 2, 0, 1000, 0, "kernel", R"("ran_as":"fibers")"})
                    .add({"scan", 2, 1000, 3000, 0, "kernel", R"("ran_as":"fibers")"})
                    .add({"walk", 2, 3000, 4000, 0, "kernel", R"("ran_as":"fibers","plugin":true)"})
                    .add({"scale", 2, 4000, 9000, 0, "kernel", R"("ran_as":"loops")"})
                    .str())
          .at("findings");
  ASSERT_EQ(findings.size(), 2);
  EXPECT_EQ(findings[0]["kind"], "fibers");
  EXPECT_EQ(findings[0]["title"], "2 kernels ran on fibers");
  EXPECT_TRUE(holds(findings[0]["detail"], "3.00 ms, of which scan took the most, 2.00 ms"));
  EXPECT_TRUE(holds(findings[0]["advice"], "HC_CPU_COMPILER=clang++-19"));
  EXPECT_EQ(findings[1]["title"], "walk ran on fibers in spite of the compiler plugin");
  EXPECT_TRUE(holds(findings[1]["advice"], "remark"));
}

/// Launches of one kernel from one thread, each submitted just before it starts. Times are microseconds.
struct launch_loop {
  int count = 1000;
  double duration = 1;
  double gap = 2;
  double bookkeeping = 0.1;
  int threads = 1;

  trace make() const {
    trace run;
    for (int at = 0; at < count; ++at) {
      const double begin = at * (duration + gap);
      run.add({"step", 2, begin, begin + duration, begin, "kernel", timing(at % threads, bookkeeping)});
    }
    return run;
  }

  static std::string timing(int thread, double time) {
    return R"("thread":)" + std::to_string(thread) + R"(,"hc_us":)" + std::to_string(time);
  }
};

json finding_in(const json& summary, const std::string& kind) {
  for (const json& one : summary["findings"]) {
    if (one["kind"] == kind) return one;
  }
  return nullptr;
}

TEST_F(analysis, a_graph_is_advised_only_for_many_small_launches_in_close_succession) {
  const json found = finding_in(report_on(launch_loop().make().str()), "graph");
  EXPECT_EQ(found.at("title"), "A graph would save 999 small launches");
  EXPECT_TRUE(holds(found["detail"], "2.00 ms, 67% of the run. The most was lost before step."));
  for (const launch_loop& fine :
       {launch_loop{.count = 300}, {.duration = 30, .gap = 9}, {.gap = 100}, {.duration = 19, .gap = 1.5}})
    EXPECT_EQ(finding_in(report_on(fine.make().str()), "graph"), nullptr) << fine.duration << ' ' << fine.gap;
}

TEST_F(analysis, a_graph_is_not_advised_for_the_commands_of_a_graph) {
  trace many;
  trace cut;
  for (int at = 0; at < 1000; ++at) {
    const double begin = at * 3.0;
    many.add({"step", 2, begin + 1, begin + 2, begin}).add({"round", 2, begin, begin + 2, begin, "graph"});
    cut.add({"step", 2, begin + 1, begin + 2, 0});
  }
  EXPECT_EQ(finding_in(report_on(many.str()), "graph"), nullptr);
  EXPECT_EQ(finding_in(report_on(cut.unfinished()), "graph"), nullptr);
}

TEST_F(analysis, bookkeeping_is_pointed_out_only_if_it_is_steady_and_leaves_the_accelerator_idle) {
  const json found =
      finding_in(report_on(launch_loop{.gap = 49, .bookkeeping = 30}.make().str()), "bookkeeping");
  EXPECT_EQ(found.at("title"), "hc's bookkeeping takes 60% of the run");
  EXPECT_TRUE(holds(found["detail"], "30.0 ms inside hc to submit 1000 commands"));
  EXPECT_TRUE(holds(found["detail"], "step, typically 30.0 µs a call"));

  trace descheduled = launch_loop().make();
  descheduled.add({"step", 2, 9000, 9001, 9000, "kernel", launch_loop::timing(0, 6000)});
  for (const trace& fine : {descheduled, launch_loop{.duration = 49, .gap = 1, .bookkeeping = 30}.make(),
                            launch_loop{.gap = 49, .bookkeeping = 30, .threads = 8}.make(),
                            launch_loop{.count = 3, .gap = 9000, .bookkeeping = 8000}.make()})
    EXPECT_EQ(finding_in(report_on(fine.str()), "bookkeeping"), nullptr);
}

TEST_F(analysis, ranks_are_aligned_by_the_steady_clock_on_a_host_and_the_wall_clock_between_hosts) {
  const auto save = [this](int rank, const std::string& clocks) {
    write(std::to_string(rank) + ".json",
          trace(clocks + R"(,"rank":)" + std::to_string(rank)).add({"k", 2, 0, 1, 0}).str());
  };
  save(0, R"("host":"a","origin_ns":1000000,"origin_unix_ns":1800000000000000000)");
  save(1, R"("host":"a","origin_ns":1000501,"origin_unix_ns":1800000000000090000)");
  save(2, R"("host":"b","origin_ns":77,"origin_unix_ns":1800000000000007003)");
  const json summary = report("0.json 2.json 1.json ./0.json");
  EXPECT_EQ(summary["critical_path"]["begin_ns"], 7003);
  EXPECT_EQ(summary["critical_path"]["host_ns"], 0);
  const json& uses = summary["accelerators"];
  ASSERT_EQ(uses.size(), 3);
  EXPECT_EQ(uses[0]["begin_ns"], 0);
  EXPECT_EQ(uses[1]["begin_ns"], 501);
  EXPECT_EQ(uses[2]["begin_ns"], 7003);
}

TEST_F(analysis, a_comparison_gives_the_changes_and_what_is_only_in_one_run) {
  write("a.json",
        trace().add({"blur", 2, 0, 10, 0}).add({"blur", 2, 10, 40, 0}).add({"gone", 2, 40, 41, 0}).str());
  write("b.json", trace().add({"blur", 2, 0, 10, 0}).add({"fresh", 2, 10, 12, 0}).unfinished());
  const json summary = report("--compare a.json b.json");
  EXPECT_EQ(summary["work"], json::parse(R"([
      {"kind":"kernel","name":"blur","before":{"count":2,"total_ns":40000,"mean_ns":20000},
       "after":{"count":1,"total_ns":10000,"mean_ns":10000},"change_ns":-30000},
      {"kind":"kernel","name":"fresh","before":null,"after":{"count":1,"total_ns":2000,"mean_ns":2000},"change_ns":2000},
      {"kind":"kernel","name":"gone","before":{"count":1,"total_ns":1000,"mean_ns":1000},"after":null,"change_ns":-1000}])"));
  const std::string text = shell("hc-prof --compare a.json b.json").out;
  for (const char* part : {"-75.0%", "-50.0%", "After: The trace of process 7 is partial"})
    EXPECT_TRUE(holds(text, part));
  EXPECT_LT(text.find("Only before"), text.find("gone"));
  EXPECT_LT(text.find("gone"), text.find("Only after"));
  EXPECT_TRUE(holds(text.substr(text.find("Only after")), "fresh"));
}

}  // namespace
}  // namespace hc::test
