#include "timeline.hpp"

#include <hc/when.hpp>

#include <algorithm>
#include <iomanip>

void print_timeline(std::ostream& out, const std::vector<step>& steps) {
  constexpr std::size_t columns = 50;
  hc::completion_future whole;
  for (const step& each : steps) whole = hc::when_all(whole, each.work);
  const auto span = static_cast<std::uint64_t>(whole.duration().count()) + 1;
  const auto milliseconds = [](auto nanoseconds) { return static_cast<double>(nanoseconds) / 1e6; };

  out << "step          place      start ms   took ms\n" << std::fixed << std::setprecision(3);
  for (const step& each : steps) {
    const std::uint64_t begin = each.work.get_begin_tick() - whole.get_begin_tick();
    const std::uint64_t end = each.work.get_end_tick() - whole.get_begin_tick();
    const std::size_t first = begin * columns / span;
    const std::size_t length = std::max<std::size_t>(end * columns / span - first, 1);
    out << std::left << std::setw(14) << each.name << std::setw(9) << each.place << std::right
        << std::setw(10) << milliseconds(begin) << std::setw(10) << milliseconds(end - begin) << "  |"
        << std::string(columns, ' ').replace(first, length, length, '#') << "|\n";
  }
}
