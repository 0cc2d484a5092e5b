#include "support/kernels.hpp"
#include "support/test.hpp"

#include <unistd.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>

namespace test {
namespace {

using nlohmann::json;

/// The same in the test's process and in the new one.
std::string trace_path() {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const char* const run = std::getenv("HC_TEST_RUN");
  return testing::TempDir() + "hc-" + (run != nullptr ? run : "") + test.name() + ".json";
}

json trace_of(const std::function<void()>& program) {
  setenv("HC_TEST_RUN", std::to_string(getpid()).c_str(), 0);
  EXPECT_EQ(in_new_process({{"HC_TRACE", trace_path()}}, program), "");
  const json trace = json::parse(std::ifstream(trace_path()));
  std::filesystem::remove(trace_path());
  return trace;
}

std::vector<json> events_of(const json& trace, const char* phase) {
  std::vector<json> found;
  for (const json& event : trace.at("traceEvents")) {
    if (event.at("ph") == phase) found.push_back(event);
  }
  return found;
}

/// The name of the slice that a viewer ties one end of an arrow to.
std::string slice_around(const json& trace, const json& end) {
  for (const json& slice : events_of(trace, "X")) {
    const double offset = end.at("ts").get<double>() - slice.at("ts").get<double>();
    if (slice.at("tid") == end.at("tid") && offset >= 0 && offset <= slice.at("dur")) return slice.at("name");
  }
  return "nothing";
}

TEST(trace, has_a_track_per_queue_and_an_arrow_per_dependency) {
  const json trace = trace_of([] {
    const buffer<int> counter;
    const hc::accelerator_view untimed = new_queue({.timestamps = false});
    const hc::completion_future first = count_items(grid_on(new_queue(), 1000), counter.get());
    const hc::completion_future second = first.then(append_digit, grid_on(untimed), counter.get(), 1);
    hc::when_all(first, second)
        .then([] { throw std::logic_error("failed"); }, "on the host")
        .then_fill(untimed, counter.get(), 0, 1);
    EXPECT_THROW(second.duration(), hc::runtime_exception);
  });
  EXPECT_EQ(trace.at("otherData").at("hc_trace_version"), 1);

  std::map<std::string, json> slices;
  for (const json& slice : events_of(trace, "X")) slices[slice.at("name")] = slice;
  ASSERT_EQ(slices.size(), 5U);
  EXPECT_NE(slices["count_items"].at("tid"), slices["append_digit"].at("tid"));
  EXPECT_EQ(slices["fill"].at("tid"), slices["append_digit"].at("tid"));
  EXPECT_GT(slices["count_items"].at("dur"), 0);
  EXPECT_GT(slices["append_digit"].at("ts"), slices["count_items"].at("ts"));
  EXPECT_EQ(slices["on the host"].at("args").at("outcome"), "failed");
  EXPECT_EQ(slices["fill"].at("args").at("outcome"), "skipped");
  EXPECT_EQ(events_of(trace, "M").size(), 5U);

  std::map<int, std::string> arrows;
  for (const json& start : events_of(trace, "s")) arrows[start.at("id")] = slice_around(trace, start);
  for (const json& end : events_of(trace, "f")) arrows[end.at("id")] += " > " + slice_around(trace, end);
  std::string all;
  for (const auto& [id, arrow] : arrows) all += arrow + "; ";
  EXPECT_EQ(all,
            "count_items > append_digit; count_items > when_all; append_digit > when_all; when_all > on the "
            "host; on the host > fill; ");
}

constexpr const char* awkward_name = "a\"b\\c\n\x1b[31m</script>%s \xc3\xa9 \xff\xc0\xaf\xed\xa0\x80";

TEST(trace, keeps_any_name_as_text) {
  const json trace = trace_of([] { nothing({.name = std::string(awkward_name).c_str()}); });
  std::string expected = "a\"b\\c\n\x1b[31m</script>%s \xc3\xa9 ";
  for (int bad_byte = 0; bad_byte < 6; ++bad_byte) expected += "\xef\xbf\xbd";
  EXPECT_EQ(events_of(trace, "X").at(0).at("name"), expected);
}

TEST(trace, holds_every_command_of_a_long_run) {
  const json trace = trace_of([] {
    for (int launch = 0; launch < 3000; ++launch) nothing({});
  });
  EXPECT_EQ(events_of(trace, "X").size(), 3000U);
}

TEST(trace, a_file_that_cannot_be_created_throws) {
  in_new_process({{"HC_TRACE", "/no/such/folder/trace.json"}}, [] {
    EXPECT_ERROR(hc::runtime_exception, hc::accelerator(), "HC_TRACE", "/no/such/folder/trace.json",
                 "No such file");
  });
}

TEST(trace, a_full_disk_is_reported_and_the_program_goes_on) {
  const std::string errors = in_new_process({{"HC_TRACE", "/dev/full"}}, [] { nothing({}).get(); });
  EXPECT_TRUE(mentions(errors, {"'/dev/full' is incomplete: No space left"}));
}

TEST(summary, has_a_row_per_kernel_and_copy) {
  const std::string table = in_new_process({{"HC_PROFILE", "1"}}, [] {
    const buffer<char> source(1 << 20);
    char* const destination = hc::allocate<char>(1 << 20, hc::memory::device);
    for (int round = 0; round < 3; ++round) nothing({});
    hc::accelerator().get_default_view().copy_async(source.get(), destination, 1 << 20);
    nothing({.name = awkward_name});
    hc::deallocate(destination);
  });
  EXPECT_TRUE(mentions(table, {"count", "total", "mean", "min", "max", "delay", "GB/s"}));
  EXPECT_TRUE(
      mentions(table, {"a\"b\\c\\x0a\\x1b[31m</script>%s \xc3\xa9 \\xff\\xc0\\xaf\\xed\\xa0\\x80\n"}));

  struct row {
    int count = 0;
    double total = 0, mean = 0, least = 0, most = 0, delay = 0;
    std::string rate;
  };
  const auto row_of = [&](const std::string& name) {
    const std::size_t end = table.find("  " + name + "\n");
    std::istringstream line(table.substr(table.rfind('\n', end) + 1));
    std::string skipped;
    row read;
    line >> skipped >> skipped >> read.count >> read.total >> read.mean >> read.least >> read.most >>
        read.delay >> read.rate;
    return read;
  };
  const row kernel = row_of("nothing");
  EXPECT_EQ(kernel.count, 3);
  EXPECT_NEAR(kernel.total, 3 * kernel.mean, 0.03);
  EXPECT_TRUE(kernel.least <= kernel.mean && kernel.mean <= kernel.most);
  EXPECT_EQ(kernel.rate, "-");
  const row copy = row_of("copy pinned to device");
  ASSERT_EQ(copy.count, 1);
  EXPECT_NEAR(std::stod(copy.rate), 1048.576 / copy.total, 0.01 + 0.01 * std::stod(copy.rate));
}

TEST(summary, is_silent_unless_asked_for) {
  EXPECT_EQ(in_new_process({{"HC_PROFILE", "0"}}, [] { nothing({}).get(); }), "");
}

}  // namespace
}  // namespace test
