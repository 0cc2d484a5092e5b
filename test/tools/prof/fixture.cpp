#include "fixture.hpp"

#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace hc::test {

trace::trace(const std::string& other_data)
    : text_(R"({"otherData":{"hc_trace_version":1,)" + other_data + R"(},"traceEvents":[)" + "\n" +
            R"({"ph":"M","pid":7,"name":"process_name","args":{"name":"app"}})") {}

trace& trace::line(const std::string& event) {
  text_ += ",\n" + event;
  return *this;
}

trace& trace::add(const slice& work) {
  const bool is_on_host = work.kind == "range" || work.kind == "continuation" || work.kind == "join";
  std::ostringstream out;
  out.precision(3);
  out << std::fixed << R"({"ph":"X","pid":7,"tid":)" << work.track << R"(,"ts":)" << work.begin
      << R"(,"dur":)" << work.end - work.begin << R"(,"cat":")" << work.kind << R"(","name":)"
      << json(work.name) << R"(,"args":{"id":)" << ++last_id_ << R"(,"accelerator":")"
      << (is_on_host ? "host" : "gpu") << R"(","delay_us":)" << work.begin - work.submitted
      << (work.more.empty() ? "" : ",") << work.more << "}}";
  last_end_ = work.end;
  return line(out.str());
}

trace& trace::copy(int view, const std::string& direction, const std::string& cause) {
  const json more = {{"bytes", 1000}, {"view", view}, {"direction", direction}, {"cause", cause}};
  const std::string object = more.dump();
  return add({"copy", 9, last_end_, last_end_ + 1, last_end_, "copy", object.substr(1, object.size() - 2)});
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr) throw std::runtime_error(std::string(name) + " is not set; run this through ctest");
  return value;
}

testing::AssertionResult holds(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos)
    return testing::AssertionSuccess() << "'" << part << "' is in:\n" << text;
  return testing::AssertionFailure() << "'" << part << "' is not in:\n" << text;
}

std::filesystem::path make_temporary_folder() {
  std::string name = std::filesystem::temp_directory_path() / "hc-prof-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  return name;
}

tool_test::tool_test() : folder(make_temporary_folder()) {
  std::filesystem::create_directory(folder / "temporary");
  std::filesystem::create_symlink(environment("HC_PROF"), folder / "hc-prof");
  std::filesystem::create_symlink(environment("HC_PROF_SAMPLE"), folder / "sample");
}

tool_test::~tool_test() { std::filesystem::remove_all(folder); }

void tool_test::write(const std::string& name, const std::string& content) const {
  std::ofstream(folder / name) << content;
}

std::string tool_test::read(const std::string& name) const {
  std::ostringstream content;
  content << std::ifstream(folder / name).rdbuf();
  return content.str();
}

std::string tool_test::in_folder(const std::string& command) const {
  return "cd '" + folder.string() + R"(' && export PATH="$PWD:$PATH" TMPDIR="$PWD/temporary" && )" + command;
}

result tool_test::shell(const std::string& command) const {
  // NOLINTNEXTLINE(bugprone-command-processor): the tests type what a user types.
  const int status = std::system(in_folder("(" + command + ") </dev/null >stdout 2>stderr").c_str());
  return {WEXITSTATUS(status), read("stdout"), read("stderr")};
}

json tool_test::report(const std::string& arguments) const {
  const result ran = shell("hc-prof --json " + arguments);
  EXPECT_EQ(ran.status, 0) << ran.err;
  return json::parse(ran.out);
}

json tool_test::report_on(const std::string& content) const {
  write("t.json", content);
  return report("t.json");
}

}  // namespace hc::test
