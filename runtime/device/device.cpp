#include "device/device.hpp"

#include <hc/exception.hpp>

namespace hc::detail {

ref<stream> device::adopt_stream(void* /*native_stream*/) {
  throw unsupported_feature("adopt_view on " + info().name + ": only a GPU has native streams");
}

}  // namespace hc::detail
