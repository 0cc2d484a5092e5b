// A program to profile. Its data bounces, and its argument says how it ends. With "waits" it is another
// program.
#include <hc/graph.hpp>
#include <hc/hc.hpp>
#include <hc/profile.hpp>

#include <unistd.h>

#include <csignal>
#include <iostream>
#include <latch>
#include <string>
#include <vector>

namespace hc {

/// Stands for the frames that an unoptimised container puts between a program and its view.
template <int Depth>
[[gnu::noinline]] array_view<int> view_made_deep(std::vector<int>& data) {
  if constexpr (Depth == 0) {
    return {1000, data};
  } else {
    return view_made_deep<Depth - 1>(data);
  }
}

}  // namespace hc

namespace {

[[gnu::noinline]] void relax(const hc::array_view<int>& cells, const hc::array_view<const int>& steps) {
  const hc::profile_range range("relax");
  hc::parallel_for_each(cells.extent, [=] HC_FN(hc::index<1> at) { cells[at] += steps[at]; }, "add");
  cells[0] = __LINE__;
}

HC_GRID_LAUNCH(idle, const hc::grid_launch_parm& /*lp*/) {}

/// Prints the name and the line of the call that it is part of.
const char* noted(const char* name, int line = __builtin_LINE()) {
  std::cout << name << ' ' << line << '\n';
  return name;
}

/// Commands that wait for their queue, a promise, a continuation, and nothing.
void wait_in_each_way() {
  const hc::accelerator_view queue = hc::accelerator().create_view();
  const auto named = [&](const char* name) {
    return hc::grid_launch_parm{.gridDim = {1, 1, 1}, .view = queue, .name = name};
  };
  idle(named(noted("alone"))).wait();

  std::latch gate(1);
  queue.host_task([&] { gate.wait(); }, "gate");
  const hc::completion_future queued = idle(named(noted("queued")));
  gate.count_down();
  queued.wait();

  hc::promise<int> promise;
  const hc::completion_future promised = promise.get_future().then(idle, named(noted("promised")));
  const hc::completion_future follower = promised.then([] {}, "relay").then(idle, named("follower"));
  promise.set_value(0);
  follower.wait();

  hc::record(queue, [&] { idle(named(noted("recorded"))); }, "steps").launch().wait();
}

void move_data() {
  hc::buffer<int> numbers(10);
  *numbers.overwrite(hc::side::host) = 1;
  noted("buffer::read"), numbers.read(hc::side::device);

  const hc::array_view<int> cells(10);
  hc::parallel_for_each(cells.extent, [=] HC_FN(hc::index<1> at) { cells[at] = 1; }, "set");
  noted("synchronize_async"), cells.synchronize_async().wait();
}

}  // namespace

int main(int argc, char** argv) {
  const std::string ending = argc > 1 ? argv[1] : "0";
  if (ending == "waits") {
    wait_in_each_way();
    move_data();
    return 0;
  }
  std::vector<int> cell_data(1000);
  const std::vector<int> step_data(1000, 1);
  const hc::array_view<int> cells = hc::view_made_deep<20>(cell_data);
  const int line_of_cells = __LINE__ - 1;
  const hc::array_view<const int> steps(1000, step_data);
  if (ending != "unnamed") hc::set_profile_name(steps, "steps");
  for (int round = 0; round < 4; ++round) relax(cells, steps);

  std::signal(SIGINT, SIG_DFL);
  std::cout << "lines " << line_of_cells << ' ' << cells[0] << '\n' << std::flush;
  if (ending == "again") execl(argv[0], argv[0], nullptr);
  if (ending == "kill") std::raise(SIGKILL);
  if (ending == "terminate-parent") kill(getppid(), SIGTERM);
  if (ending == "hang" || ending == "terminate-parent") pause();
  return ending == "unnamed" ? 0 : std::stoi(ending);
}
