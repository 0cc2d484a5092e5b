// Takes the place of the back end in a build with no GPU.
#include "device/device.hpp"

namespace hc::detail {

gpu_search find_gpus() { return {.found = {}, .why_none = "hc was built without HC_GPU"}; }

}  // namespace hc::detail
