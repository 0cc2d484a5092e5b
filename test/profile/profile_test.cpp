#include "support/gate.hpp"
#include "support/hidden_wait.hpp"
#include "support/kernels.hpp"
#include "support/views.hpp"

#include <hc/profile.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#include <nlohmann/json.hpp>

#include <csignal>
#include <filesystem>
#include <fstream>
#include <latch>
#include <map>
#include <set>
#include <sstream>
#include <stdexcept>
#include <thread>

namespace test {
namespace {

using nlohmann::json;

/// The same in the test's process and in the new one.
std::string trace_path() {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  setenv("HC_TEST_RUN", std::to_string(getpid()).c_str(), 0);
  return testing::TempDir() + "hc-" + std::getenv("HC_TEST_RUN") + test.name() + ".json";
}

json take_trace(const std::string& path = trace_path()) {
  const json trace = json::parse(std::ifstream(path));
  std::filesystem::remove(path);
  return trace;
}

json trace_of(const std::function<void()>& program) {
  EXPECT_EQ(in_new_process({{"HC_TRACE", trace_path()}}, program), "");
  return take_trace();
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
    const hc::completion_future last = hc::when_all(first, second)
                                           .then([] { throw std::logic_error("failed"); }, "on the host")
                                           .then_fill(untimed, counter.get(), 0, 1);
    EXPECT_THROW(last.get(), std::logic_error);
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
  EXPECT_EQ(slices["when_all"].at("args").at("after"),
            json({slices["count_items"].at("args").at("id"), slices["append_digit"].at("args").at("id")}));
  EXPECT_EQ(std::ranges::count_if(events_of(trace, "M"),
                                  [](const json& each) { return each.at("name") != "hc_site"; }),
            6);
  EXPECT_EQ(trace.at("traceEvents").back().at("name"), "hc_end");

  std::map<int, std::string> arrows;
  for (const json& start : events_of(trace, "s")) arrows[start.at("id")] = slice_around(trace, start);
  for (const json& end : events_of(trace, "f")) arrows[end.at("id")] += " > " + slice_around(trace, end);
  std::string all;
  for (const auto& [id, arrow] : arrows) all += arrow + "; ";
  EXPECT_EQ(all,
            "count_items > append_digit; count_items > when_all; append_digit > when_all; when_all > on the "
            "host; on the host > fill; ");
}

TEST(trace, says_whether_a_launch_on_cpu_started_fibers) {
  const json trace = trace_of([] {
    const auto launch = [](const char* accelerator, int waiting_tile, const char* name) {
      const auto kernel = [=](const hc::tiled_index<1>& t) {
        if (t.tile[0] == waiting_tile) hidden_wait(t.barrier);
      };
      hc::parallel_for_each(queue_on(accelerator), hc::extent<1>(1024).tile(8), kernel, name).get();
    };
    launch("cpu", 100, "one group waits");
    launch("cpu", -1, "no group waits");
    launch("checked", 100, "on checked");
    hc::parallel_for_each(queue_on("cpu"), 8, [](int /*i*/) {}, "untiled").get();
    const auto failing = [](int /*i*/) { throw std::logic_error("failed"); };
    EXPECT_THROW(hc::parallel_for_each(queue_on("cpu"), 8, failing, "failing").get(), std::logic_error);
  });
  std::map<std::string, json> arguments;
  for (const json& slice : events_of(trace, "X")) arguments[slice.at("name")] = slice.at("args");
  EXPECT_EQ(arguments.at("one group waits").at("ran_as"), "fibers");
  EXPECT_EQ(arguments.at("one group waits").contains("plugin"), HC_DETAIL_HAS_PLUGIN != 0);
  EXPECT_EQ(arguments.at("no group waits").at("ran_as"), "loops");
  EXPECT_EQ(arguments.at("untiled").at("ran_as"), "loops");
  EXPECT_FALSE(arguments.at("on checked").contains("ran_as"));
  EXPECT_FALSE(arguments.at("failing").contains("ran_as"));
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

TEST(trace, is_whole_after_the_process_is_killed) {
  const auto program = [] {
    setenv("HC_TRACE", trace_path().c_str(), 1);
    for (int launch = 0; launch < 3000; ++launch) nothing({});
    nothing({.name = std::string(600'000, 'x').c_str()}).get();
    raise(SIGKILL);
  };
  const std::string path = trace_path();
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_EXIT(program(), testing::KilledBySignal(SIGKILL), "");
  const json trace = take_trace(path);
  EXPECT_EQ(events_of(trace, "X").size(), 3001U);
  EXPECT_EQ(trace.at("traceEvents").back().at("name"), std::string(600'000, 'x'));
}

constexpr int many_threads = 24;
constexpr int ranges_per_thread = 100;

/// Half of the threads have ended when it returns, and the others never do.
void record_ranges_on_many_threads() {
  static std::latch started(many_threads);
  static std::latch recorded(many_threads);
  std::vector<std::jthread> ending;
  for (int thread = 0; thread < many_threads; ++thread) {
    std::jthread created([thread] {
      started.arrive_and_wait();
      for (int step = 0; step < ranges_per_thread; ++step) const hc::profile_range range("step");
      recorded.count_down();
      if (thread % 2 == 1) pause();
    });
    if (thread % 2 == 1) created.detach();
    ending.push_back(std::move(created));
  }
  recorded.wait();
}

TEST(trace, holds_the_work_of_many_threads_in_order_after_the_process_is_killed) {
  const auto program = [] {
    setenv("HC_TRACE", trace_path().c_str(), 1);
    record_ranges_on_many_threads();
    nothing({.name = "last"}).get();
    raise(SIGKILL);
  };
  const std::string path = trace_path();
  testing::GTEST_FLAG(death_test_style) = "threadsafe";
  EXPECT_EXIT(program(), testing::KilledBySignal(SIGKILL), "");
  const json trace = take_trace(path);
  std::set<int> ids;
  std::map<int, double> latest_by_track;
  for (const json& event : trace.at("traceEvents")) {
    if (event.at("name") == "thread_name") latest_by_track[event.at("tid")] = 0;
    if (event.at("ph") != "X") continue;
    ids.insert(event.at("args").at("id").get<int>());
    const double begin = event.at("ts");
    EXPECT_LE(std::exchange(latest_by_track.at(event.at("tid")), begin), begin);
  }
  EXPECT_EQ(ids.size(), many_threads * ranges_per_thread + 1U);
  EXPECT_EQ(latest_by_track.size(), many_threads + 1U);
  EXPECT_EQ(trace.at("traceEvents").back().at("name"), "last");
}

TEST(trace, is_left_alone_by_a_forked_child) {
  const json trace = trace_of([] {
    const hc::profile_range parent("parent");
    const pid_t child = fork();
    if (child == 0) {
      for (int step = 0; step < 10; ++step) const hc::profile_range range("child");
      _exit(0);
    }
    waitpid(child, nullptr, 0);
  });
  ASSERT_EQ(events_of(trace, "X").size(), 1U);
  EXPECT_EQ(events_of(trace, "X").at(0).at("name"), "parent");
}

TEST(trace, is_a_file_for_each_process_that_asks_or_finds_its_path_taken) {
  const std::string stem = std::filesystem::path(trace_path()).replace_extension();
  const auto own_trace = [&](const std::string& path) {
    const std::string id = in_new_process({{"HC_TRACE", path}, {"OMPI_COMM_WORLD_RANK", "3"}}, [] {
      nothing({}).get();
      std::cerr << getpid();
    });
    // A later new process passes through here, and has no id.
    return id.empty() ? json() : take_trace(stem + "." + id + ".json");
  };
  const json asked = own_trace(stem + ".%p.json");

  const int held = open(trace_path().c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  flock(held, LOCK_EX | LOCK_NB);
  const json displaced = own_trace(trace_path());
  close(held);
  EXPECT_EQ(asked.at("otherData").at("rank"), 3);
  EXPECT_EQ(events_of(displaced, "X").size(), 1U);
  EXPECT_EQ(std::filesystem::file_size(trace_path()), 0U);
  std::filesystem::remove(trace_path());
}

TEST(trace, says_where_a_view_was_made_and_where_the_host_took_it_back) {
  const json trace = trace_of([] {
    std::vector<int> numbers = counting(100);
    const hc::array_view<int> cells(100, numbers);
    hc::set_profile_name(cells, "cells");
    for (int round = 0; round < 2; ++round) {
      update(with_own_memory().get_default_view(), cells, 2, 0);
      cells[0] = 1;
    }
  });
  std::map<int, json> sites;
  json view;
  for (const json& each : events_of(trace, "M")) {
    if (each.at("name") == "hc_site") sites[each.at("args").at("site")] = each.at("args").at("frames");
    if (each.at("name") == "hc_view") view = each.at("args");
  }
  EXPECT_EQ(view.at("name"), "cells");
  EXPECT_EQ(view.at("bytes"), 400);
  const std::string program = std::filesystem::canonical("/proc/self/exe");
  EXPECT_TRUE(mentions(sites.at(view.at("site")).dump(), {program + R"(","0x)"}));

  std::string directions;
  for (const json& slice : events_of(trace, "X")) {
    const json& facts = slice.at("args");
    if (slice.at("cat") != "copy") continue;
    EXPECT_EQ(facts.at("view"), view.at("view"));
    directions += facts.at("direction").get<std::string>() + " ";
    if (facts.at("cause") != "host write") continue;
    EXPECT_NE(sites.at(facts.at("site")), sites.at(view.at("site")));
  }
  EXPECT_EQ(directions, "to_device to_host to_device to_host ");
}

/// The same frame under every caller, so that only return addresses tell the calls apart.
[[gnu::noinline]] void launch_named(const char* name) { nothing({.name = name}).wait(); }

TEST(trace, gives_each_call_its_own_site_however_often_it_is_made) {
  const json trace = trace_of([] {
    const auto calls = [] {
      // Volatile, so that the compiler does not unroll the loop.
      const volatile int rounds = 3;
      for (int round = 0; round < rounds; ++round) {
        launch_named("first");
        launch_named("second");
      }
    };
    // The second thread gets the buffers of the first.
    for (int thread = 0; thread < 2; ++thread) std::jthread(calls).join();
  });
  std::map<std::string, std::set<int>> sites;
  std::set<int> threads;
  for (const json& slice : events_of(trace, "X")) {
    sites[slice.at("name")].insert(slice.at("args").at("site").get<int>());
    threads.insert(slice.at("args").at("thread").get<int>());
    EXPECT_GE(slice.at("args").at("hc_us"), 0);
  }
  EXPECT_EQ(sites.at("first").size(), 1U);
  EXPECT_EQ(sites.at("second").size(), 1U);
  EXPECT_NE(sites.at("first"), sites.at("second"));
  EXPECT_EQ(threads.size(), 2U);
}

TEST(trace, links_each_kernel_to_its_own_uploads_even_if_they_ended_first) {
  constexpr int views = 50;
  const json trace = trace_of([] {
    setenv("HC_CHECK_DELAY", "0", 1);
    std::vector<int> numbers = counting(views);
    for (int& each : numbers)
      update(with_own_memory().get_default_view(), hc::array_view<int>(1, &each), 2, 0);
  });
  json upload;
  int kernels = 0;
  for (const json& slice : events_of(trace, "X")) {
    const json& facts = slice.at("args");
    if (facts.value("direction", "") == "to_device") upload = facts;
    if (slice.at("cat") != "kernel") continue;
    ++kernels;
    EXPECT_EQ(facts.at("after"), json::array({upload.at("id")}));
    EXPECT_EQ(facts.at("site"), upload.at("site"));
  }
  EXPECT_EQ(kernels, views);
}

TEST(trace, links_what_follows_a_continuation_to_the_work_that_it_returned) {
  const json trace = trace_of([] {
    host_gate held;
    const hc::completion_future inner = held.future().then(nothing, {.name = "inner"});
    // A continuation drops its function after it has ended.
    std::latch has_returned(1);
    std::shared_ptr<std::latch> signal(&has_returned, [](std::latch* latch) { latch->count_down(); });
    const hc::completion_future last =
        nothing({})
            .then([inner, signal = std::move(signal)] { return hc::completion_future(inner); })
            .then([] {}, "last");
    has_returned.wait();
    held.open();
    last.get();
  });
  std::map<std::string, json> arguments;
  for (const json& slice : events_of(trace, "X")) arguments[slice.at("name")] = slice.at("args");
  EXPECT_EQ(arguments.at("last").at("after"), json::array({arguments.at("inner").at("id")}));
  EXPECT_GT(arguments.at("inner").at("held_us"), 0);
}

TEST(trace, that_outgrows_its_room_keeps_what_fitted) {
  const std::string errors = in_new_process({{"HC_TRACE", trace_path()}}, [] {
    const rlimit room = {400'000, 400'000};
    setrlimit(RLIMIT_FSIZE, &room);
    std::signal(SIGXFSZ, SIG_DFL);
    for (int step = 0; step < 10'000; ++step) const hc::profile_range range("step");
  });
  EXPECT_TRUE(mentions(errors, {"is incomplete: File too large"}));
  const json trace = take_trace();
  EXPECT_GT(events_of(trace, "X").size(), 1000U);
  EXPECT_EQ(trace.at("traceEvents").back().at("name"), "step");
}

TEST(trace, a_pipe_whose_reader_has_gone_is_reported_and_the_program_goes_on) {
  const std::string errors = in_new_process({}, [] {
    std::signal(SIGPIPE, SIG_DFL);
    int ends[2] = {};
    ASSERT_EQ(pipe(ends), 0);
    setenv("HC_TRACE", ("/dev/fd/" + std::to_string(ends[1])).c_str(), 1);
    nothing({}).get();
    close(ends[0]);
    for (int step = 0; step < 5000; ++step) const hc::profile_range range("step");
  });
  EXPECT_TRUE(mentions(errors, {"is incomplete: Broken pipe"}));
}

TEST(trace, follows_what_the_program_has_printed_to_the_same_file) {
  // GoogleTest keeps the standard error in a regular file.
  const std::string errors = in_new_process({{"HC_TRACE", "/dev/stderr"}}, [] {
    std::cerr << "before\n";
    nothing({}).get();
    std::cerr << "after\n";
  });
  constexpr std::string_view printed = "before\nafter\n";
  ASSERT_TRUE(errors.starts_with(printed)) << errors.substr(0, 200);
  EXPECT_EQ(events_of(json::parse(errors.substr(printed.size())), "X").size(), 1U);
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

TEST(summary, does_not_grow_with_the_number_of_names) {
  const std::string table = in_new_process({{"HC_PROFILE", "1"}}, [] {
    for (int step = 0; step < 10'500; ++step) const hc::profile_range range(std::to_string(step));
  });
  EXPECT_EQ(std::ranges::count(table, '\n'), 2 + 10'000 + 1);
  EXPECT_TRUE(mentions(table, {"  500 ", "(other names)"}));
}

TEST(summary, counts_the_work_of_threads_that_have_ended_and_of_those_that_have_not) {
  const std::string table = in_new_process({{"HC_PROFILE", "1"}}, record_ranges_on_many_threads);
  EXPECT_EQ(std::ranges::count(table, '\n'), 2 + 1);
  EXPECT_TRUE(mentions(table, {" " + std::to_string(many_threads * ranges_per_thread) + " ", "step"}));
}

TEST(summary, keeps_the_row_of_an_early_name_when_another_thread_fills_the_table) {
  const std::string table = in_new_process({{"HC_PROFILE", "1"}}, [] {
    for (int step = 0; step < 700; ++step) const hc::profile_range range("early");
    std::jthread([] {
      for (int step = 0; step < 10'500; ++step) const hc::profile_range range(std::to_string(step));
      for (int step = 0; step < 77; ++step) const hc::profile_range range("early");
    }).join();
  });
  const auto count_of = [&](const std::string& name) {
    std::istringstream line(table.substr(table.rfind('\n', table.find("  " + name + "\n")) + 1));
    std::string skipped;
    int count = 0;
    line >> skipped >> skipped >> count;
    return count;
  };
  EXPECT_EQ(count_of("early"), 777);
  EXPECT_EQ(count_of("(other names)"), 501);
}

TEST(summary, is_silent_unless_asked_for) {
  EXPECT_EQ(in_new_process({{"HC_PROFILE", "0"}}, [] { nothing({}).get(); }), "");
}

}  // namespace
}  // namespace test
