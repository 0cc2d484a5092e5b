// Holds a kernel against a device's limits, without launching it.
#pragma once

#include "device/device.hpp"

#include <hc/detail/abi/grid.hpp>

#include <string>

namespace hc::detail {

/// Throws, in the name of `operation`, what a launch with that group and group memory would.
kernel_needs check_fit(const std::string& operation, device& target, const kernel_code& code,
                       const launch_shape& shape);

}  // namespace hc::detail
