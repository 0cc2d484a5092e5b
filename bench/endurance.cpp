// Memory over a long run, and CPU time afterwards, on the default accelerator.
#include "setup.hpp"

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <chrono>
#include <ctime>
#include <fstream>
#include <thread>
#include <vector>

namespace {

HC_GRID_LAUNCH(nothing_at_all, const hc::grid_launch_parm& /*lp*/) {}

double resident_kib() {
  double total_pages = 0;
  double resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;
  return resident_pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1024;
}

void a_million_launches_then_idle(benchmark::State& state) {
  const hc::grid_launch_parm lp = bench::grid_on(hc::accelerator().create_view(), 2);
  std::vector<hc::completion_future> outstanding(1024);
  const auto launch = [&](std::size_t count) {
    for (std::size_t number = 0; number < count; ++number) {
      hc::completion_future& oldest = outstanding[number % outstanding.size()];
      oldest.wait();
      oldest = nothing_at_all(lp);
    }
  };
  launch(100'000);
  const double before = resident_kib();
  for ([[maybe_unused]] const auto round : state) launch(1'000'000);
  lp.view.wait();
  state.counters["growth_KiB"] = resident_kib() - before;

  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  const std::clock_t used = std::clock();
  std::this_thread::sleep_for(std::chrono::seconds(1));
  state.counters["idle_cpu_us_per_s"] = static_cast<double>(std::clock() - used) * 1e6 / CLOCKS_PER_SEC;
}

BENCHMARK(a_million_launches_then_idle)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
