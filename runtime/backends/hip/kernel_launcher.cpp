#include "backends/hip/kernel_launcher.hpp"

#include "backends/hip/grid_split.hpp"
#include "backends/hip/hip_device.hpp"
#include "backends/hip/status.hpp"
#include "device/routine_steps.hpp"

#include <algorithm>

namespace hc::detail::hip {

void kernel_launcher::launch(const void* kernel, void* body, const launch_shape& shape,
                             const grid_part& share) {
  const grid_split split(shape, device_.most_blocks(), share);
  const auto side = [&](int d) { return static_cast<unsigned>(shape.group[d]); };
  const dim3 threads(side(0), side(1), side(2));
  auto* const native = static_cast<hipStream_t>(stream);
  for (std::int64_t number = 0; number < split.size(); ++number) {
    hardware_launch part = split[number];
    const dim3 blocks(part.blocks[0], part.blocks[1], part.blocks[2]);
    void* arguments[] = {body, &part.slice};
    hip::check(hipLaunchKernel(kernel, blocks, threads, arguments, shape.group_memory_bytes, native),
               "hipLaunchKernel");
  }
}

void kernel_launcher::check(int status, const char* call) {
  hip::check(static_cast<hipError_t>(status), call);
}

void kernel_launcher::add_steps(const routine_work& task, step_list& steps) const {
  const std::vector<staging_plan::range>& ranges = task.state->staging().ranges();
  if (std::ranges::any_of(ranges, &staging_plan::range::uploads))
    steps.add_ordered_host_step(step_list::unknown_bytes, [task] { task.state->gather(task.body); });
  steps.add_driver_calls([&owner = device_, native = static_cast<hipStream_t>(stream), task] {
    kernel_launcher(owner, native).enqueue(task);
  });
  if (std::ranges::any_of(ranges, &staging_plan::range::downloads))
    steps.add_ordered_host_step(step_list::unknown_bytes, [task] { task.state->scatter(task.body); });
}

void kernel_launcher::enqueue(const routine_work& task) {
  copy_staged(task, true);
  call_library(device_.ordinal(), [&] { task.state->enqueue(task.body, *this); });
  copy_staged(task, false);
}

void kernel_launcher::copy_staged(const routine_work& task, bool is_upload) {
  auto* const native = static_cast<hipStream_t>(stream);
  for (const staging_plan::range& each : task.state->staging().ranges()) {
    if (!(is_upload ? each.uploads : each.downloads)) continue;
    std::byte* const on_host = task.state->pinned() + each.offset;
    std::byte* const on_device = task.state->staged_on_device() + each.offset;
    hip::check(hipMemcpyAsync(is_upload ? on_device : on_host, is_upload ? on_host : on_device, each.bytes,
                              hipMemcpyDefault, native),
               "hipMemcpyAsync");
  }
}

}  // namespace hc::detail::hip
