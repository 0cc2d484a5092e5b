// An OpenCL queue on PoCL's CPU device.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// Runs the kernel `run` of a source. In order and with profiling on, like a default hc queue. Errors throw
/// `std::runtime_error`.
class pocl_queue {
 public:
  explicit pocl_queue(const char* source = "kernel void run() {}") {
    cl_device_id device = find_device();
    cl_int status = CL_SUCCESS;
    context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    check(status, "clCreateContext");
    queue_ = clCreateCommandQueue(context_, device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status, "clCreateCommandQueue");
    program_ = clCreateProgramWithSource(context_, 1, &source, nullptr, &status);
    check(status, "clCreateProgramWithSource");
    check(clBuildProgram(program_, 1, &device, "", nullptr, nullptr), "clBuildProgram");
    kernel_ = clCreateKernel(program_, "run", &status);
    check(status, "clCreateKernel");
  }
  pocl_queue(const pocl_queue&) = delete;
  pocl_queue& operator=(const pocl_queue&) = delete;
  ~pocl_queue() {
    for (cl_mem buffer : buffers_) clReleaseMemObject(buffer);
    clReleaseKernel(kernel_);
    clReleaseProgram(program_);
    clReleaseCommandQueue(queue_);
    clReleaseContext(context_);
  }

  /// These set the next argument. PoCL works in the host's array itself.
  void add_array(const void* data, std::size_t bytes) {
    cl_int status = CL_SUCCESS;
    buffers_.push_back(
        clCreateBuffer(context_, CL_MEM_USE_HOST_PTR, bytes, const_cast<void*>(data), &status));
    check(status, "clCreateBuffer");
    check(clSetKernelArg(kernel_, arguments_++, sizeof(cl_mem), static_cast<const void*>(&buffers_.back())),
          "clSetKernelArg");
  }
  void add_integer(int value) {
    check(clSetKernelArg(kernel_, arguments_++, sizeof value, &value), "clSetKernelArg");
  }

  /// Dimension 0 is fastest. A null `group` leaves it to PoCL.
  void launch(cl_uint rank, const std::size_t* items, const std::size_t* group) const {
    check(clEnqueueNDRangeKernel(queue_, kernel_, rank, nullptr, items, group, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
  }

  void launch_empty(std::size_t items) const { launch(1, &items, nullptr); }

  void finish() const { check(clFinish(queue_), "clFinish"); }

 private:
  static void check(cl_int status, const char* call) {
    if (status != CL_SUCCESS) throw std::runtime_error(std::string(call) + " gave " + std::to_string(status));
  }

  static cl_device_id find_device() {
    constexpr cl_uint most = 16;
    cl_platform_id platforms[most] = {};
    cl_uint count = 0;
    clGetPlatformIDs(most, platforms, &count);
    for (cl_uint each = 0; each < count && each < most; ++each) {
      char name[256] = {};
      clGetPlatformInfo(platforms[each], CL_PLATFORM_NAME, sizeof name - 1, name, nullptr);
      cl_device_id device = nullptr;
      if (std::string_view(name) != "Portable Computing Language") continue;
      if (clGetDeviceIDs(platforms[each], CL_DEVICE_TYPE_CPU, 1, &device, nullptr) == CL_SUCCESS)
        return device;
    }
    throw std::runtime_error("PoCL is not installed (Debian: pocl-opencl-icd)");
  }

  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_program program_ = nullptr;
  cl_kernel kernel_ = nullptr;
  cl_uint arguments_ = 0;
  std::vector<cl_mem> buffers_;
};

}  // namespace bench
