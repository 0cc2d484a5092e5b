#include "browser.hpp"

#include <map>
#include <optional>
#include <sstream>

namespace hc::test {
namespace {

class page : public tool_test {
 protected:
  browser& open(const std::string& arguments) {
    const result ran = shell("hc-prof " + arguments);
    EXPECT_EQ(ran.status, 0) << ran.err;
    printed = ran.out;
    if (!tab_) tab_.emplace();
    tab_->open(folder / "hc-prof.html");
    return *tab_;
  }

  void TearDown() override {
    if (tab_) {
      EXPECT_EQ(tab_->complaints(), std::vector<std::string>());
    }
  }

  static void TearDownTestSuite() { tab_.reset(); }

  std::string printed;

 private:
  static inline std::optional<browser> tab_;  ///< For all the tests, because Chromium is slow to start.
};

point point_of(browser& tab, const std::string& expression) {
  const json at = tab.value_of(expression);
  return {at[0], at[1]};
}

/// Events count from 0, in the order of the trace.
point middle_of_event(browser& tab, int event) {
  return point_of(tab,
                  "((box, all) => [all.left + (box.left + box.right) / 2, all.top + box.middle])(boxOf(" +
                      std::to_string(event) + "), canvas.getBoundingClientRect())");
}

void click_on(browser& tab, const std::string& selector) {
  const std::string element = "document.querySelector('" + selector + "')";
  tab.value_of(element + ".scrollIntoView({block: 'nearest'}), 0");
  tab.click(point_of(tab, "((box) => [box.x + 5, box.y + 5])(" + element + ".getBoundingClientRect())"));
}

/// How many pixels of the canvas have exactly a colour of the style sheet.
int pixels_of(browser& tab, const std::string& color) {
  return tab.value_of(R"((() => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const pixels = new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
    const wanted = parseInt('ff' + colors.)" +
                      color + R"(.match(/\w\w/g).reverse().join(''), 16);
    return pixels.filter((pixel) => pixel === wanted).length;
  })())");
}

/// How strongly the canvas shows an event's colour at its middle: 0 for the background, and 1 for all of it.
double strength_at(browser& tab, int event) {
  return tab.value_of(R"(((event) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d');
    copy.drawImage(canvas, 0, 0);
    const pixel = copy.getImageData(boxOf(event).left, boxOf(event).middle, 1, 1).data;
    const lack = (channels) => 3 * 255 - channels[0] - channels[1] - channels[2];
    return lack(pixel) / lack(colors[colorOf(event)].match(/\w\w/g).map((digits) => parseInt(digits, 16)));
  })()" + std::to_string(event) +
                      ")");
}

/// What the details say under a term. Empty if they lack it.
std::string detail(browser& tab, const std::string& term) {
  return tab.value_of("[...document.querySelectorAll('#details dt')].find((term) => term.textContent === '" +
                      term + "')?.nextSibling.textContent ?? ''");
}

void search_for(browser& tab, const std::string& text) {
  tab.type("/" + text);
  tab.press("Enter");
}

int selection(browser& tab) { return tab.value_of("view.selected"); }

bool is_selection_in_sight(browser& tab) {
  return tab.value_of(
      R"(((box) => box.top >= pinnedHeight && box.top + box.height <= view.height && box.right >= view.gutter &&
      box.left <= view.width && canvas.getBoundingClientRect().top + box.top >= 0)(boxOf(view.selected)))");
}

double window_length(browser& tab) { return tab.value_of("view.to - view.from"); }

TEST_F(page, a_host_task_has_its_own_colour) {
  write("t.json", trace().add({"blur", 2, 0, 10, 0}).add({"solve", 2, 10, 50, 0, "host_task"}).str());
  browser& tab = open("t.json");
  EXPECT_GT(pixels_of(tab, "host_task"), 1000);
  EXPECT_TRUE(holds(tab.text_of("legend"), "host task"));
}

TEST_F(page, the_commands_of_a_graph_are_drawn_under_its_launch) {
  write("t.json", trace()
                      .add({"blur", 2, 0, 10, 0})
                      .add({"sum", 2, 10, 50, 0})
                      .add({"step", 2, 0, 50, 0, "graph"})
                      .str());
  browser& tab = open("t.json");
  EXPECT_GT(pixels_of(tab, "graph"), 1000);
  EXPECT_TRUE(holds(tab.text_of("legend"), "graph"));
  EXPECT_EQ(tab.value_of("[0, 1].map((event) => events.row[event] - events.row[2])"), json({1, 1}));
}

TEST_F(page, says_that_a_kernel_ran_on_fibers) {
  write("t.json", trace().add({"sum", 2, 0, 2000, 0, "kernel", R"("ran_as":"fibers")"}).str());
  browser& tab = open("t.json");
  EXPECT_TRUE(holds(tab.text_of("tables"), "fibers"));
  EXPECT_TRUE(holds(tab.text_of("findings"), "HC_CPU_COMPILER"));
  tab.click(middle_of_event(tab, 0));
  EXPECT_TRUE(holds(tab.text_of("details"), "fibers"));
  EXPECT_TRUE(holds(tab.text_of("findings"), "Show sum"));
}

TEST_F(page, a_hundred_thousand_commands_can_be_zoomed_panned_and_selected) {
  trace run;
  for (int at = 0; at < 100'000; ++at) {
    const double begin = at * 10.0;
    run.add({at == 60'001 ? "needle" : "step", 2 + at % 4, begin, begin + 9, 0,
             at % 4 == 0 ? "copy" : "kernel", at == 0 ? "" : R"("after":[)" + std::to_string(at) + "]"});
  }
  write("t.json", run.str());
  browser& tab = open("t.json");
  EXPECT_TRUE(holds(tab.text_of("subtitle"), "100,000 commands"));
  EXPECT_GT(pixels_of(tab, "path"), 10'000);
  for (const int event : {50'000, 50'001}) EXPECT_NEAR(strength_at(tab, event), 0.3, 0.15);
  EXPECT_LT(tab.value_of("view.slicesDrawn"), 4 * 1280);

  const double whole = window_length(tab);
  for (int turn = 0; turn < 8; ++turn) tab.wheel(middle_of_event(tab, 60'001), -300);
  EXPECT_LT(window_length(tab), whole / 1000);
  EXPECT_LT(tab.value_of("view.slicesDrawn"), 100);

  const point needle = middle_of_event(tab, 60'001);
  tab.move(needle);
  EXPECT_TRUE(holds(tab.text_of("tooltip"), "needle"));
  tab.click(needle);
  for (const char* part : {"needle", "9.00 µs", "on the critical path", "Afterstep", "Needed bystep"}) {
    EXPECT_TRUE(holds(tab.text_of("details"), part));
  }
  EXPECT_GT(pixels_of(tab, "arrow"), 0);

  tab.drag(needle, {needle.x - 100, needle.y});
  EXPECT_NEAR(middle_of_event(tab, 60'001).x, needle.x - 100, 1);
  tab.press("a");
  EXPECT_GT(middle_of_event(tab, 60'001).x, needle.x);
  const double before = window_length(tab);
  tab.press("w");
  EXPECT_LT(window_length(tab), before);
  tab.press("Escape");
  tab.press("0");
  EXPECT_EQ(window_length(tab), whole);

  for (const char* key : {"/", "n", "e", "e", "d"}) tab.press(key);
  EXPECT_TRUE(holds(tab.text_of("matches"), "1 found"));
  tab.press("Enter");
  EXPECT_TRUE(holds(tab.text_of("details"), "needle"));
  EXPECT_LT(window_length(tab), whole / 1000);
}

TEST_F(page, names_are_text_wherever_they_appear) {
  const std::string markup =
      R"(</script><!--<script>alert(1)</script><img src="x" onerror=alert(2)>&amp;@data@`${x}\)";
  const std::string name = markup + "\u2028\x1B" + '\0';
  const std::string shown = markup + R"(\u2028\x1b\x00)";
  trace run(R"("origin_unix_ns":0,"host":)" + json(name).dump());
  run.add({name, 2, 0, 50, 0}).add({name, 2, 60, 90, 0, "kernel", R"("outcome":"failed","after":[1])"});
  for (const char* kind : {"process_name", "thread_name", "hc_view"}) {
    run.line(json{{"ph", "M"}, {"tid", 2}, {"name", kind}, {"args", {{"name", name}, {"view", 1}}}}.dump());
  }
  for (int round = 0; round < 3; ++round) run.copy(1, "to_device", name).copy(1, "to_host", name);
  write("t.json", run.str());
  browser& tab = open("t.json");

  tab.click(middle_of_event(tab, 0));
  for (const char* id : {"program", "tooltip", "details", "findings", "tables"})
    EXPECT_TRUE(holds(tab.text_of(id), shown));
  EXPECT_EQ(tab.value_of("[document.scripts.length, document.images.length]"), json({2, 0}));
  click_on(tab, "#findings .bounce .link");
  EXPECT_TRUE(holds(tab.text_of("matches"), "6 found"));
}

TEST_F(page, ranks_ranges_gaps_and_overlap_are_drawn_in_both_themes) {
  for (const std::string rank : {"0", "1"}) {
    write(rank + ".json", trace(R"("origin_unix_ns":0,"host":"here","rank":)" + rank)
                              .add({"inner", 8, 0, 40, 0, "range"})
                              .add({"outer", 8, 0, 100, 0, "range"})
                              .add({"a", 2, 0, 30, 0})
                              .add({"up", 3, 10, 40, 0, "copy"})
                              .add({"a", 2, 70, 100, 69})
                              .str());
  }
  write("2.json", trace(R"("origin_unix_ns":0,"host":"here","rank":2)").unfinished());
  browser& tab = open("1.json 2.json 0.json");
  EXPECT_EQ(tab.value_of("rows.filter((row) => row.type === 'process').map((row) => row.label.slice(0, 6))"),
            json({"rank 0", "rank 1", "rank 2"}));
  EXPECT_GT(middle_of_event(tab, 0).y, middle_of_event(tab, 1).y);
  EXPECT_TRUE(holds(tab.text_of("notes"), "rank 2 is partial"));

  const json background = tab.value_of("getComputedStyle(document.body).backgroundColor");
  for (int theme = 0; theme < 2; ++theme) {
    for (const char* color : {"range", "idle", "overlap", "host"})
      EXPECT_GT(pixels_of(tab, color), 1000) << color;
    click_on(tab, "#theme");
    EXPECT_EQ(tab.value_of("getComputedStyle(document.body).backgroundColor") == background, theme == 1);
  }
  click_on(tab, "#show-idle");
  EXPECT_EQ(pixels_of(tab, "idle"), 0);
}

TEST_F(page, says_where_a_program_made_each_command_and_what_it_waited_for) {
  browser& tab = open("env HC_DEVICE=checked ./sample waits");
  std::map<std::string, std::string> places;
  std::istringstream lines(printed);
  for (std::string name, line; lines >> name >> line;) places[name] = "sample.cpp:" + line;

  for (const auto& [name, awaited] : std::map<std::string, std::string>{
           {"alone", "Nothing but the host’s submission"},
           {"queued", "gate, before it in its queue"},
           {"promised", "A future that is not in the trace, such as that of a promise"},
           {"recorded", "The launch of its graph, steps"}}) {
    search_for(tab, name);
    EXPECT_EQ(detail(tab, "Waited last for"), awaited);
    EXPECT_EQ(detail(tab, "Called at"), places.at(name));
  }
  search_for(tab, "follower");
  EXPECT_EQ(detail(tab, "Waited last for"), "relay");
  EXPECT_NE(detail(tab, "Held back for"), "");
  tab.press("b");
  EXPECT_EQ(detail(tab, "Waited last for"), "promised");

  for (const std::string call : {"buffer::read", "synchronize_async"}) {
    tab.press("Escape");
    search_for(tab, call);
    EXPECT_EQ(tab.text_of("matches"), "1 of 2");
    EXPECT_EQ(detail(tab, "Caused by"), call + " at " + places.at(call));
    click_on(tab, "#details dl div:last-child .link");
    EXPECT_EQ(detail(tab, "Call"), call + " at " + places.at(call));
  }
}

TEST_F(page, a_join_lists_its_slowest_input_first_and_can_list_all) {
  trace run;
  json inputs;
  for (int part = 1; part <= 24; ++part) {
    run.add({"part" + std::to_string(part), 1 + part, 0, part == 17 ? 90.0 : 10.0 + part, 0});
    inputs.push_back(part);
  }
  run.add({"when_all", 1, 90, 90, 90, "join", R"("after":)" + inputs.dump()});
  run.add({"sum", 2, 91, 100, 1, "kernel", R"("after":[25])"});
  run.add({"inner", 2, 102, 110, 2}).add({"step", 2, 101, 111, 2, "graph"});
  write("t.json", run.str());
  browser& tab = open("t.json");
  search_for(tab, "step");
  EXPECT_EQ(detail(tab, "Waited last for"), "sum, before it in its queue");
  click_on(tab, "#details .link");
  EXPECT_EQ(detail(tab, "Waited last for"), "when_all, whose slowest input was part17");
  click_on(tab, "#details .link");
  EXPECT_EQ(detail(tab, "Waited last for"), "part17, its slowest input");
  EXPECT_EQ(detail(tab, "After, slowest first"), "part17part24part23part22part21part20and 18 more");
  click_on(tab, "#details .links .link:last-child");
  EXPECT_TRUE(detail(tab, "After, slowest first").ends_with("part3part2part1"));
}

TEST_F(page, thousands_of_lanes_fold_and_the_path_and_the_selection_stay_in_sight) {
  trace run;
  for (int lane = 0; lane < 100; ++lane)
    run.add({"task" + std::to_string(lane), 2 + lane, 0, 5000.0 - lane, 0});
  for (int lane = 0; lane < 4400; ++lane)
    run.add({"marker", 200 + lane, 1.0 * lane, 1.0 * lane, 0, "marker"});
  write("t.json", run.add({"broken", 9999, 10, 11, 0, "kernel", R"("outcome":"failed")"}).str());
  browser& tab = open("t.json");
  tab.resize(1024, 600);
  EXPECT_LT(tab.value_of("rows.length"), 30);
  EXPECT_EQ(tab.value_of("rows.map((row) => row.label).filter((label) => label.endsWith('lanes'))"),
            json({"85 other lanes", "4,400 marker lanes"}));

  search_for(tab, "marker");
  EXPECT_GT(tab.value_of("scroller.scrollTop"), 300);
  EXPECT_TRUE(is_selection_in_sight(tab));
  EXPECT_EQ(detail(tab, "Lane"), "track 200");
  EXPECT_GT(pixels_of(tab, "path"), 5000);
  tab.press("Escape");
  tab.click(point_of(tab, "[500, canvas.getBoundingClientRect().top + axisHeight + 14]"));
  EXPECT_EQ(selection(tab), 0);
  EXPECT_TRUE(is_selection_in_sight(tab));

  click_on(tab, "#findings .failure .link");
  EXPECT_EQ(detail(tab, "Outcome"), "failed");
  EXPECT_TRUE(is_selection_in_sight(tab));
  for (const char* part : {"critical path: work", "critical path: waiting", "critical path: host"})
    EXPECT_TRUE(holds(tab.text_of("legend"), part));
}

TEST_F(page, a_lane_is_shaded_by_how_busy_it_is) {
  trace run;
  for (int at = 0; at < 3000; ++at) {
    const double begin = at * 1000.0;
    run.add({"rare", 2, begin, begin + 3, begin}).add({"half", 3, begin, begin + 500, begin});
    run.add({"full", 4, begin, begin + 999, begin});
  }
  write("t.json", run.add({"single", 5, 1e6, 1e6 + 3, 1e6}).str());
  browser& tab = open("t.json");
  EXPECT_NEAR(strength_at(tab, 4200), 0.125, 0.05);
  EXPECT_NEAR(strength_at(tab, 4201), 0.55, 0.15);
  EXPECT_NEAR(strength_at(tab, 4202), 1, 0.05);
  EXPECT_GT(strength_at(tab, 9000), 0.7);
}

TEST_F(page, a_search_keeps_to_the_name_starts_at_the_selection_and_gives_the_keys_back) {
  trace run;
  for (int round = 0; round < 3; ++round) {
    const double begin = round * 100.0;
    run.add({"blur", 2, begin, begin + 40, begin}).add({"blur_edges", 2, begin + 40, begin + 80, begin});
    run.copy(1, "to_device", "launch of blur");
  }
  write("t.json", run.str());
  browser& tab = open("t.json");
  tab.click(middle_of_event(tab, 1));
  search_for(tab, "blur");
  EXPECT_EQ(tab.text_of("matches"), "2 of 3");
  EXPECT_EQ(selection(tab), 3);
  for (const int next : {6, 0}) {
    tab.press("Enter");
    EXPECT_EQ(selection(tab), next);
  }
  tab.press("Enter", true);
  EXPECT_EQ(selection(tab), 6);

  const double whole = window_length(tab);
  tab.press("w");
  EXPECT_LT(window_length(tab), whole);
  EXPECT_EQ(tab.value_of("search.value"), "blur");
  for (const auto& [text, count] : {std::pair("blu", "6 found"), {"launch of blur", "3 found"}}) {
    tab.type(std::string("/") + text);
    EXPECT_TRUE(tab.text_of("matches").starts_with(count)) << text;
    tab.press("Escape");
  }
}

TEST_F(page, fits_a_small_window_and_works_from_the_keyboard) {
  trace run;
  for (int lane = 0; lane < 30; ++lane)
    run.add({"reduce_by_key_into_" + std::to_string(lane), 2 + lane, 0, 100.0 - lane, 0, "kernel",
             R"("ran_as":"loops","bytes":1000)"});
  write("t.json", run.str());
  browser& tab = open("t.json");
  tab.resize(1024, 768);
  EXPECT_EQ(tab.value_of(
                R"([...document.querySelectorAll('#tables .card:first-child td:first-child')].filter((cell) =>
      cell.firstChild.offsetHeight > 25 || cell.firstChild.scrollWidth > cell.firstChild.clientWidth).length)"),
            0);
  EXPECT_EQ(tab.value_of("((card) => card.scrollWidth - card.clientWidth)(byId('tables').firstChild)"), 0);

  const auto tab_to = [&](const std::string& selector) {
    for (int step = 0;
         step < 20 && tab.value_of("document.activeElement.matches('" + selector + "')") != true; ++step)
      tab.press("Tab");
    EXPECT_EQ(tab.value_of("getComputedStyle(document.querySelector('" + selector + "')).outlineStyle"),
              "solid")
        << selector;
  };
  tab_to("canvas");
  for (int lane = 0; lane < 30; ++lane) tab.press("ArrowDown");
  tab.press("ArrowUp");
  EXPECT_EQ(selection(tab), 28);
  EXPECT_TRUE(is_selection_in_sight(tab));
  EXPECT_EQ(tab.value_of("[scrollY, byId('details').getBoundingClientRect().bottom <= innerHeight]"),
            json({0, true}));

  tab_to("th.number button");
  tab.press("Tab");
  for (const char* first : {"reduce_by_key_into_0", "reduce_by_key_into_29"}) {
    tab.press("Enter");
    EXPECT_EQ(tab.value_of("document.querySelector('td').textContent"), first);
  }
}

TEST_F(page, a_trace_without_work_opens) {
  write("t.json", trace().str());
  browser& tab = open("t.json");
  tab.press("w");
  EXPECT_EQ(tab.text_of("subtitle"), "0 commands");
}

}  // namespace
}  // namespace hc::test
