// The first release of hc wrote version_1.json for this program, on `checked`. Never write that file again.
#include <hc/hc.hpp>
#include <hc/profile.hpp>

int main() {
  const hc::array_view<int> cells(1000);
  hc::set_profile_name(cells, "cells");
  const hc::profile_range range("steps");
  hc::completion_future last;
  for (int step = 0; step < 3; ++step) {
    cells[0] = step;
    last = hc::parallel_for_each(cells.extent, [=] HC_FN(hc::index<1> i) { cells[i] = i[0]; }, "number");
  }
  hc::when_all(last, last.then([] {}, "report")).get();
}
