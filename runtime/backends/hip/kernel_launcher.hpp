// Routines and launches on a GPU stream. The device must be current. Errors are `driver_error`.
#pragma once

#include "backends/hip/api.hpp"
#include "backends/hip/step_list.hpp"
#include "device/work.hpp"

#include <hc/detail/abi/routine.hpp>

namespace hc::detail::hip {

class hip_device;

class kernel_launcher final : public gpu_lane {
 public:
  kernel_launcher(hip_device& owner, hipStream_t native) noexcept : device_(owner) { stream = native; }

  /// Splits a grid that is beyond the hardware's limits.
  void launch(const void* kernel, void* body, const launch_shape& shape) override {
    launch(kernel, body, shape, {});
  }
  void launch(const void* kernel, void* body, const launch_shape& shape, const grid_part& share);
  void check(int status, const char* call) override;

  /// Adds the steps of a routine. The host gathers and scatters its staged ranges in the stream's order.
  void add_steps(const routine_work& task, step_list& steps) const;

 private:
  void enqueue(const routine_work& task);
  void copy_staged(const routine_work& task, bool is_upload);

  hip_device& device_;
};

}  // namespace hc::detail::hip
