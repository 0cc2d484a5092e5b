#include "support/views.hpp"

namespace test {
namespace {

HC_GRID_LAUNCH(add_up, const hc::grid_launch_parm& /*lp*/, const hc::array_view<const int>& cells, int* sum) {
  for (int i = 0; i < cells.extent[0]; ++i) *sum += cells[i];
}

}  // namespace

hc::completion_future update(const hc::accelerator_view& queue, const hc::array_view<int>& cells, int factor,
                             int term) {
  return hc::parallel_for_each(queue, cells.extent,
                               [=] HC_FN(hc::index<1> i) { cells[i] = cells[i] * factor + term; });
}

hc::completion_future update(const hc::accelerator_view& queue, const matrix& cells, int factor, int term) {
  return hc::parallel_for_each(queue, cells.extent,
                               [=] HC_FN(hc::index<2> i) { cells[i] = (cells[i] * factor + term) % 100003; });
}

hc::completion_future assign(const hc::accelerator_view& queue, const matrix& cells, int value) {
  return hc::parallel_for_each(queue, cells.extent, [=] HC_FN(hc::index<2> i) { cells[i] = value; });
}

hc::completion_future transcribe(const hc::accelerator_view& queue, const const_matrix& from,
                                 const matrix& to) {
  return hc::parallel_for_each(queue, to.extent, [=] HC_FN(hc::index<2> i) { to[i] = from[i]; });
}

int sum_on(const hc::accelerator_view& queue, const hc::array_view<const int>& cells) {
  const buffer<int> sum(1, queue.get_accelerator());
  add_up(grid_on(queue), cells, sum.get()).get();
  return sum[0];
}

}  // namespace test
