#include "fixture.hpp"

#include <random>

namespace hc::test {
namespace {

using reading = tool_test;

trace two_kernels() {
  return trace().add({"a", 2, 0, 1, 0}).add({"b", 3, 1, 3, 0, "kernel", R"("after":[1])"});
}

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
  for (std::size_t at = 0; (at = text.find(old, at)) != std::string::npos; at += fresh.size()) {
    text.replace(at, old.size(), fresh);
  }
  return text;
}

TEST_F(reading, a_trace_that_was_saved_again_gives_the_same_report) {
  const std::string plain = two_kernels().str();
  const json expected = report_on(plain);
  EXPECT_EQ(expected["notes"], json::array());
  const json parsed = json::parse(plain);
  const std::string header_last = R"({"traceEvents":)" + parsed["traceEvents"].dump() + R"(,"otherData":)" +
                                  parsed["otherData"].dump() + "}";
  for (const std::string& variant :
       {parsed.dump(), parsed.dump(2), header_last, "\xEF\xBB\xBF" + replaced(parsed.dump(4), "\n", "\r\n"),
        replaced(plain, R"("origin_unix_ns":0)", R"("origin_unix_ns":1.8e+18)"),
        replaced(plain, "2.000", "20e-1"),
        replaced(plain, R"("args":{"id")",
                 R"("new":{"ts":[{"args":1}]},"args":{"newer":[[{"id":"x"}]],"id")"),
        two_kernels().line(R"({"ph":"C","name":"counter","id":"x","args":{"bytes":-1.5}})").str()}) {
    EXPECT_EQ(report_on(variant), expected) << variant;
  }
}

// The figures are those that the first release's hc-prof gives.
TEST_F(reading, the_kept_trace_of_version_1_opens_whole) {
  const json summary = report("-o page.html '" + environment("HC_KEPT_TRACE") + "'");
  EXPECT_EQ(summary["commands"], 10);
  EXPECT_EQ(summary["span_ns"], 25'810'659);
  EXPECT_EQ(summary["processes"][0]["partial"], false);
  EXPECT_EQ(summary["critical_path"]["length_ns"], 21'786'578);
  EXPECT_EQ(summary["critical_path"]["work_ns"], 675'947);
  EXPECT_EQ(summary["bounces"],
            json::parse(R"([{"view":"cells","round_trips":2,"bytes":20000,"total_ns":16853}])"));
  EXPECT_TRUE(holds(read("page.html"), "copy device to host"));
}

TEST_F(reading, a_trace_cut_anywhere_in_its_last_line_is_partial) {
  const std::string whole = two_kernels().unfinished();
  for (std::size_t size = whole.rfind(",\n"); size <= whole.size(); ++size) {
    for (const char* rest : {"", "        \n]}\n"}) {
      const json summary = report_on(whole.substr(0, size) + rest);
      ASSERT_EQ(summary["commands"], size == whole.size() ? 2 : 1) << whole.substr(0, size) << rest;
      ASSERT_EQ(summary["processes"][0]["partial"], true);
    }
  }
  EXPECT_TRUE(holds(shell("hc-prof t.json").out, "is partial"));
}

TEST_F(reading, a_bad_file_gets_its_name_line_and_cause) {
  const std::string good = two_kernels().str();
  const std::pair<std::string, std::string> cases[] = {
      {"", ":1: the file is empty"},
      {"hello", ":1: not an hc trace, or a damaged one: invalid JSON"},
      {"[1, 2]", ":1: not an hc trace: it has no otherData.hc_trace_version"},
      {R"({"traceEvents":[{"ph":"X","cat":"kernel","tid":"main"}]})", ":1: not an hc trace"},
      {"\x1F\x8B\x08", ":1: the file is compressed"},
      {"\xFF\xFE{", ":1: the file is UTF-16"},
      {std::string(1'000'000, '['), ":1: not an hc trace, or a damaged one: the file ends too early"},
      {R"({"otherData":{"hc_trace_version":1}})", R"(:1: damaged trace: it has no list "traceEvents")"},
      {replaced(good, "version\":1", "version\":2"),
       ":1: the trace has version 2, and this hc-prof reads version 1"},
      {replaced(good, R"("name":"a")", R"("name"?"a")"), ":3: damaged trace: invalid JSON"},
      {replaced(good, "2.000", "-2"),
       R"(:4: damaged trace: "dur" holds -2, but should hold microseconds from 0)"},
      {replaced(good, "2.000", "1e300"), R"(:4: damaged trace: "dur" holds 1e300)"},
      {replaced(good, "2.000", R"("2")"), R"(:4: damaged trace: "dur" holds "2")"},
      {replaced(good, R"("tid":3,)", ""), R"(:4: damaged trace: "tid" is missing)"},
      {replaced(good, "[1]", "[99999999999999999999]"),
       R"(:4: damaged trace: "after" holds 99999999999999999999)"},
      {replaced(good, "[1]", R"([1],"thread":4,"hc_us":-1)"), R"(:4: damaged trace: "hc_us" holds -1)"},
      {replaced(good, "[1]", "{}"), R"(:4: damaged trace: "after" holds an object, but should hold a list)"},
      {two_kernels().line("5").str(), ":5: damaged trace: an event should be an object"},
      {two_kernels().line(R"({"ph":"M","name":"hc_site","args":{"site":1,"frames":[["a","@b"]]}})").str(),
       R"(:5: damaged trace: "frames" should hold pairs)"},
      {good + good, ":7: damaged trace: invalid JSON"}};
  for (const auto& [content, message] : cases) {
    write("bad.json", content);
    const result ran = shell("hc-prof bad.json");
    EXPECT_EQ(ran.status, 1) << message;
    EXPECT_TRUE(holds(ran.err, "hc-prof: bad.json" + message));
    EXPECT_FALSE(exists("hc-prof.html"));
  }
  EXPECT_TRUE(holds(shell("hc-prof absent.json").err, "cannot open absent.json: No such file"));
  EXPECT_TRUE(holds(shell("hc-prof temporary/").err, "temporary/ holds no traces"));
}

TEST_F(reading, cycles_and_dangling_numbers_do_no_harm) {
  const json summary =
      report_on(trace()
                    .add({"a", 2, 5, 5, 5, "kernel", R"("after":[2,1])"})
                    .add({"b", 3, 5, 5, 5, "kernel", R"("after":[1,77])"})
                    .add({"c", 3, 5, 6, 5, "copy", R"("view":8,"site":9,"bytes":18446744073709551615)"})
                    .str());
  EXPECT_EQ(summary["critical_path"]["length_ns"], 1000);
  EXPECT_EQ(summary["implicit_copies"][0]["view"], "view 8");
  EXPECT_TRUE(holds(summary["notes"].dump(), "ignored 1 link"));
}

TEST_F(reading, no_value_in_any_place_crashes_it) {
  trace run = two_kernels();
  run.line(R"({"ph":"M","name":"hc_site","args":{"site":1,"frames":[["absent","0x10"]]}})");
  run.line(R"({"ph":"M","name":"hc_view","args":{"view":1,"bytes":10,"site":1}})");
  for (int round = 0; round < 3; ++round)
    run.copy(1, "to_device", "launch of a").copy(1, "to_host", "host write");
  run.add({"held", 2, 20, 21, 19, "kernel", R"("site":1,"call":"f","thread":1,"hc_us":1,"held_us":2)"});
  const json leaves = json::parse(run.str()).flatten();
  const json values = json::parse(
      R"([0, 1, 2, -1, 1e14, -1e14, 1e308, 18446744073709551615, 0.5, "", "range", null, [], [[1]], {}])");
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    json changed = json::parse(run.str());
    const std::string place = std::next(leaves.begin(), static_cast<long>(random() % leaves.size())).key();
    changed[json::json_pointer(place)] = values[random() % values.size()];
    write("t.json", changed.dump());
    const result ran = shell("hc-prof --json t.json");
    ASSERT_TRUE(ran.status == 0 ? json::accept(ran.out)
                                : ran.status == 1 && ran.err.starts_with("hc-prof: t.json:1: "))
        << changed << ran.err;
  }
}

TEST_F(reading, names_cannot_command_the_terminal) {
  const std::string name = std::string("\x1B[2J\a\n\xC2\x9B") + '\0' + "end";
  trace run;
  run.add({name, 2, 0, 1, 0, "kernel", R"("outcome":"failed")"})
      .add({name, 2, 2, 3, 2})
      .copy(1, "to_host", name);
  EXPECT_EQ(report_on(run.str())["work"][0]["name"], name);
  const std::string text = shell("hc-prof t.json && hc-prof --compare t.json t.json").out;
  EXPECT_TRUE(holds(text, R"(\x1b[2J\x07\x0a\xc2\x9b\x00end)"));
  EXPECT_EQ(text.find_first_of(std::string("\x1B\a\x9B") + '\0'), std::string::npos);
  EXPECT_EQ(report_on(replaced(two_kernels().str(), R"("b")", "\"\xFF\""))["work"][0]["name"], "\uFFFD");
}

TEST_F(reading, no_input_is_overwritten) {
  const std::string content = two_kernels().str();
  write("t.json", content);
  write("other.json", content);
  write("data.txt", "precious");
  for (const char* command :
       {"hc-prof -o ./t.json t.json", "ln t.json hard && hc-prof --json=hard t.json",
        "hc-prof -o other.json t.json", "hc-prof --json=t.json --compare other.json t.json",
        "hc-prof -o data.txt cat data.txt", "hc-prof -o data.txt cat <data.txt",
        "hc-prof -o data.txt true --input=data.txt", "ln -s t.json hc-prof.html && hc-prof t.json"}) {
    const result ran = shell(command);
    EXPECT_NE(ran.status, 0) << command;
    EXPECT_TRUE(holds(ran.err, "will not overwrite"));
  }
  EXPECT_EQ(read("t.json") + read("other.json") + read("data.txt"), content + content + "precious");
  EXPECT_TRUE(holds(shell("hc-prof -o x --json=./x t.json").err, "cannot both go to x"));
}

}  // namespace
}  // namespace hc::test
