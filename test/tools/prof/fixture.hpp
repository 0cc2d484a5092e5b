// Runs hc-prof as a user does, in a folder of its own, on traces that the tests make up.
#pragma once

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <string>

namespace hc::test {

using nlohmann::json;

/// Times are microseconds.
struct slice {
  std::string name;
  int track = 2;
  double begin = 0;
  double end = 0;
  double submitted = 0;
  std::string kind = "kernel";
  std::string more = {};  ///< Further members of `args`, as JSON.
};

/// Writes the format as the runtime does. Ids count from 1.
class trace {
 public:
  explicit trace(const std::string& other_data = R"("origin_ns":0,"origin_unix_ns":0,"host":"here")");

  trace& add(const slice& work);
  trace& line(const std::string& event);

  /// An implicit copy of 1,000 bytes, after all that was added before.
  trace& copy(int view, const std::string& direction, const std::string& cause);

  const std::string& unfinished() const { return text_; }
  std::string str() const {
    return text_ + ",\n" + R"({"ph":"M","pid":7,"name":"hc_end","args":{}})" + "\n]}\n";
  }

 private:
  std::string text_;
  int last_id_ = 0;
  double last_end_ = 0;
};

struct result {
  int status = 0;
  std::string out;
  std::string err;
};

std::string environment(const char* name);

std::filesystem::path make_temporary_folder();

testing::AssertionResult holds(const std::string& text, const std::string& part);

class tool_test : public testing::Test {
 protected:
  tool_test();
  ~tool_test() override;

  void write(const std::string& name, const std::string& content) const;
  std::string read(const std::string& name) const;
  bool exists(const std::string& name) const { return std::filesystem::exists(folder / name); }

  /// The folder has links named hc-prof and sample, and is on the PATH. Its `temporary` is TMPDIR.
  result shell(const std::string& command) const;
  std::string in_folder(const std::string& command) const;

  /// The output of `hc-prof --json arguments`, which must succeed.
  json report(const std::string& arguments) const;
  json report_on(const std::string& content) const;

  std::filesystem::path folder;
};

}  // namespace hc::test
