// The accelerators of this process, and its start and end.
#pragma once

#include "device/device.hpp"
#include "queue/queue.hpp"

#include <string_view>
#include <vector>

namespace hc::detail {

// The first call of any of these reads the settings and starts the runtime. GPUs are looked for only when
// the answer depends on them.

/// Throws, listing those present, if there is none of that name.
device& find_device(std::string_view name);
device& default_device();

/// What the default is unless `choose_default_device` says otherwise. That fails once there is a default.
device& preferred_device();
bool choose_default_device(device& chosen);

std::vector<device*> all_devices();

/// Empty if all were found. Unlike the others, it neither reads the settings nor starts the runtime.
std::string why_a_gpu_is_missing();

queue& default_queue(device& owner);
queue& default_queue();

/// Owns work that belongs to no other queue.
queue& host_queue();

/// Throws if the view is empty.
queue& queue_of(const accelerator_view& view);

}  // namespace hc::detail
