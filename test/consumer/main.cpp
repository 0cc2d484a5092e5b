#include <hc/algorithm.hpp>

#include <cstdio>

HC_DECLARE_GRID_LAUNCH(scale, const hc::grid_launch_parm& lp, int* numbers);
void greet();

int main() {
  int* const numbers = hc::allocate<int>(100);
  const hc::completion_future scaled = hc::accelerator()
                                           .get_default_view()
                                           .fill_async(numbers, 2, 100)
                                           .then(scale, {.gridDim = {100, 1, 1}}, numbers);
  const hc::future<int> last = hc::reduce(hc::seq.after(scaled), numbers + 99, numbers + 100);
  greet();
  std::printf("result %d\n", last.get());
  hc::deallocate(numbers);
}
