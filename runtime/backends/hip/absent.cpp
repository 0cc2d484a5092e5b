// Takes the place of the back end in a build with no GPU.
#include "backends/backends.hpp"

namespace hc::detail {

gpu_search find_gpus(void (* /*after_start*/)()) {
  return {.found = {}, .why_none = "hc was built without HC_GPU"};
}

}  // namespace hc::detail
