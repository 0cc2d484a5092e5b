#include "backends/hip/kernel_launcher.hpp"

#include "backends/hip/grid_split.hpp"
#include "backends/hip/hip_device.hpp"
#include "backends/hip/status.hpp"
#include "device/routine_steps.hpp"

#include <algorithm>
#include <memory>

namespace hc::detail::hip {
namespace {

struct host_step {
  hip_device& device;
  routine_work task;
  bool is_upload;
};

/// Runs on the driver's thread, so it makes no driver call.
void run_host_step(hipStream_t /*stream*/, hipError_t status, void* argument) {
  const std::unique_ptr<host_step> step(static_cast<host_step*>(argument));
  const auto memory_is_alive = step->device.delay_fault();
  if (status != hipSuccess || step->device.fault()) return;
  step->is_upload ? step->task.state->gather(step->task.body) : step->task.state->scatter(step->task.body);
}

void add_host_step(hipStream_t stream, const host_step& step) {
  auto owned = std::make_unique<host_step>(step);
  hip::check(hipStreamAddCallback(stream, run_host_step, owned.get(), 0), "hipStreamAddCallback");
  [[maybe_unused]] const host_step* const now_the_callbacks = owned.release();
}

}  // namespace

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

void kernel_launcher::enqueue(const routine_work& task) {
  copy_staged(task, true);
  call_library(device_.ordinal(), [&] { task.state->enqueue(task.body, *this); });
  copy_staged(task, false);
}

void kernel_launcher::copy_staged(const routine_work& task, bool is_upload) {
  const auto moves = [&](const staging_plan::range& each) {
    return is_upload ? each.uploads : each.downloads;
  };
  const std::vector<staging_plan::range>& ranges = task.state->staging().ranges();
  if (std::ranges::none_of(ranges, moves)) return;
  auto* const native = static_cast<hipStream_t>(stream);
  if (is_upload) add_host_step(native, {device_, task, true});
  for (const staging_plan::range& each : ranges) {
    if (!moves(each)) continue;
    std::byte* const on_host = task.state->pinned() + each.offset;
    std::byte* const on_device = task.state->staged_on_device() + each.offset;
    hip::check(hipMemcpyAsync(is_upload ? on_device : on_host, is_upload ? on_host : on_device, each.bytes,
                              hipMemcpyDefault, native),
               "hipMemcpyAsync");
  }
  if (!is_upload) add_host_step(native, {device_, task, false});
}

}  // namespace hc::detail::hip
