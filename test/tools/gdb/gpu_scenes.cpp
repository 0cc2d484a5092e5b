// The stand-in's memory is the host's, so only the printers' own rule keeps them from reading it.
#include "look.hpp"

#include <hc/array.hpp>

int main() {
  const hc::accelerator_view gpu = hc::accelerator("hip:0").get_default_view();
  const int numbers[] = {1, 2, 3, 4};
  const hc::array<int> on_gpu(4, numbers, numbers + 4, gpu);
  hc::array<int> copied(4, gpu);
  hc::copy(on_gpu, copied);
  look();
  // `print copied` hc::array<int, 1> of extent (4), current on hip:0 (GPU memory, not read)

  const hc::array_view<const int> front = copied.section(0, 2);
  const int first = front[0];
  look();
  // `print front` hc::array_view<*const*, 1> of extent (2), current on host and hip:0 = {1, 2}
  // `print copied` hc::array<int, 1> of extent (4), 2 current on hip:0 (GPU memory, not read), 2 current on
  // host and hip:0 = {1, 2, <on hip:0>, <on hip:0>}
  return first - 1;
}
