#include "fixture.hpp"

#include <pty.h>
#include <sys/wait.h>
#include <unistd.h>

#include <set>
#include <sstream>

namespace hc::test {
namespace {

using program = tool_test;

json copies_of(const json& summary, const std::string& cause) {
  for (const json& group : summary["implicit_copies"]) {
    if (group["cause"] == cause) return group;
  }
  throw std::runtime_error("no " + cause + " in " + summary.dump());
}

TEST_F(program, help_version_and_wrong_options) {
  EXPECT_TRUE(shell("hc-prof --help").out.starts_with("Usage: hc-prof"));
  EXPECT_TRUE(shell("hc-prof --version").out.starts_with("hc-prof "));
  for (const char* arguments :
       {"", "--what true", "-o", "--compare a.json", "--keep k a.json", "--no-page -o x true"}) {
    const result ran = shell(std::string("hc-prof ") + arguments);
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_TRUE(holds(ran.err, "see hc-prof --help"));
  }
}

TEST_F(program, its_output_and_status_pass_through_and_only_the_page_is_left) {
  const result ran = shell("hc-prof ./sample 3");
  EXPECT_EQ(ran.status, 3);
  EXPECT_EQ(ran.out, shell("./sample").out);
  for (const char* part : {"Critical path", "relax", "bounces between host and device", "3 round trips"}) {
    EXPECT_TRUE(holds(ran.err, part));
  }
  EXPECT_FALSE(holds(ran.err, "Note:"));
  EXPECT_TRUE(read("hc-prof.html").starts_with("<!doctype html>"));
  EXPECT_TRUE(std::filesystem::is_empty(folder / "temporary"));
}

TEST_F(program, copies_name_the_view_and_the_line_of_the_access) {
  const result ran = shell("hc-prof --json=summary ./sample");
  std::string word;
  std::string view_line;
  std::string access_line;
  std::istringstream(ran.out) >> word >> view_line >> access_line;
  const json summary = json::parse(read("summary"));
  const json copies = copies_of(summary, "host write");
  EXPECT_EQ(copies["view"], "view made at sample.cpp:" + view_line);
  EXPECT_EQ(copies["place"], "sample.cpp:" + access_line);
  EXPECT_EQ(copies["count"], 4);
  EXPECT_EQ(copies_of(summary, "launch of add")["place"],
            "sample.cpp:" + std::to_string(std::stoi(access_line) - 1));
  EXPECT_TRUE(holds(summary["implicit_copies"].dump(), R"("view":"steps")"));
}

TEST_F(program, a_place_falls_back_to_the_function_and_then_to_the_address) {
  ASSERT_EQ(shell("strip --strip-debug -o symbols sample && strip -o bare sample").status, 0);
  EXPECT_EQ(copies_of(report("./symbols"), "host write")["place"], "relax()");
  EXPECT_TRUE(holds(copies_of(report("./bare"), "host write")["place"], "bare+0x"));
  const result ran = shell("PATH=$PWD hc-prof ./symbols");
  EXPECT_TRUE(holds(ran.err, "addr2line (of binutils) is not on the PATH"));
  EXPECT_TRUE(holds(ran.err, "host write at symbols+0x"));
}

TEST_F(program, views_of_one_function_stay_apart_without_line_numbers) {
  ASSERT_EQ(shell("strip --strip-debug -o symbols sample").status, 0);
  EXPECT_EQ(copies_of(report("./symbols"), "host write")["view"], "view made at main()");
  const json summary = report("./symbols unnamed");
  const std::string cells = copies_of(summary, "host write")["view"];
  EXPECT_TRUE(holds(cells, "view made at main() (symbols+0x"));
  std::set<std::string> views;
  for (const json& group : summary["implicit_copies"]) views.insert(group["view"].get<std::string>());
  EXPECT_EQ(views.size(), 2);
}

TEST_F(program, a_report_follows_what_is_already_in_the_file_of_its_output) {
  write("log", "old\n");
  ASSERT_EQ(shell("(hc-prof --no-page --json=/dev/stdout ./sample >>log)").status, 0);
  const std::string printed = "old\n" + shell("./sample").out;
  ASSERT_TRUE(read("log").starts_with(printed));
  EXPECT_EQ(json::parse(read("log").substr(printed.size()))["exit_status"], 0);
}

TEST_F(program, a_killed_program_leaves_its_work_so_far) {
  const result ran = shell("hc-prof --json ./sample kill");
  EXPECT_EQ(ran.status, 128 + SIGKILL);
  EXPECT_TRUE(holds(ran.err, "lines "));
  const json summary = json::parse(ran.out);
  EXPECT_EQ(summary["processes"][0]["partial"], true);
  EXPECT_EQ(copies_of(summary, "host write")["count"], 4);
  EXPECT_TRUE(holds(summary["notes"][0], "signal 9"));
}

TEST_F(program, one_that_replaces_itself_keeps_both_traces) {
  const json summary = report("./sample again");
  EXPECT_EQ(summary["processes"].size(), 2);
  EXPECT_EQ(copies_of(summary, "host write")["count"], 8);
}

TEST_F(program, a_request_to_end_goes_to_the_program) {
  const result ran = shell("hc-prof ./sample terminate-parent");
  EXPECT_EQ(ran.status, 128 + SIGTERM);
  EXPECT_TRUE(holds(ran.err, "Critical path"));
}

TEST_F(program, control_c_ends_the_program_and_the_report_follows) {
  const std::string command = in_folder("exec hc-prof ./sample hang");
  int terminal = -1;
  const pid_t child = forkpty(&terminal, nullptr, nullptr, nullptr);
  ASSERT_GE(child, 0);
  if (child == 0) _exit(execl("/bin/sh", "sh", "-c", command.c_str(), nullptr));
  std::string screen;
  for (char next = 0; ::read(terminal, &next, 1) == 1;) {
    screen += next;
    if (screen == "lines") {
      ASSERT_EQ(::write(terminal, "\x03", 1), 1);
    }
  }
  int status = 0;
  waitpid(child, &status, 0);
  close(terminal);
  EXPECT_EQ(WEXITSTATUS(status), 128 + SIGINT);
  EXPECT_TRUE(holds(screen, "Critical path"));
}

TEST_F(program, one_that_cannot_run_or_never_uses_hc_is_reported) {
  write("plain", "text");
  EXPECT_EQ(shell("hc-prof ./absent").status, 127);
  EXPECT_EQ(shell("hc-prof ./plain").status, 126);
  const result ran = shell("hc-prof echo --json -o x");
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.out, "--json -o x\n");
  EXPECT_TRUE(holds(ran.err, "it never used hc"));
  EXPECT_EQ(report("true")["commands"], 0);
  EXPECT_FALSE(exists("hc-prof.html"));
  EXPECT_TRUE(std::filesystem::is_empty(folder / "temporary"));
}

TEST_F(program, ranks_merge_and_kept_traces_open_again) {
  json ran = report("--keep run sh -c 'cd / && PMI_RANK=0 sample && PMI_RANK=1 sample'");
  ASSERT_EQ(ran["processes"].size(), 2);
  EXPECT_EQ(ran["bounces"][0]["round_trips"], 6);
  EXPECT_LT(ran["accelerators"][0]["begin_ns"], ran["accelerators"][1]["begin_ns"]);
  ran["exit_status"] = nullptr;
  EXPECT_EQ(report("--open run"), ran);
  EXPECT_TRUE(holds(shell("hc-prof --keep run ./sample").err, "run already holds"));
}

TEST_F(program, a_failure_to_report_loses_nothing) {
  const result refused = shell("hc-prof -o absent/page.html ./sample");
  EXPECT_EQ(refused.status, 125);
  EXPECT_EQ(refused.out, "");

  const result full = shell("hc-prof -o /dev/full ./sample");
  EXPECT_EQ(full.status, 125);
  EXPECT_TRUE(holds(full.err, "the traces are in"));
  EXPECT_GT(report("temporary/*")["commands"], 0);

  const result mixed = shell(R"(hc-prof sh -c 'sample; echo junk >"$HC_TRACE"')");
  EXPECT_EQ(mixed.status, 125);
  EXPECT_TRUE(holds(mixed.err, "Left out"));
  EXPECT_TRUE(holds(mixed.err, "Critical path"));
}

}  // namespace
}  // namespace hc::test
