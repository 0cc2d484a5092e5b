// An OpenCL queue on PoCL's CPU device.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdexcept>
#include <string>
#include <string_view>

namespace bench {

/// In order and with profiling on, like a default hc queue. Errors throw `std::runtime_error`.
class pocl_queue {
 public:
  pocl_queue() {
    cl_device_id device = find_device();
    cl_int status = CL_SUCCESS;
    context_ = clCreateContext(nullptr, 1, &device, nullptr, nullptr, &status);
    check(status, "clCreateContext");
    queue_ = clCreateCommandQueue(context_, device, CL_QUEUE_PROFILING_ENABLE, &status);
    check(status, "clCreateCommandQueue");
    const char* source = "kernel void nothing() {}";
    program_ = clCreateProgramWithSource(context_, 1, &source, nullptr, &status);
    check(status, "clCreateProgramWithSource");
    check(clBuildProgram(program_, 1, &device, "", nullptr, nullptr), "clBuildProgram");
    kernel_ = clCreateKernel(program_, "nothing", &status);
    check(status, "clCreateKernel");
  }
  pocl_queue(const pocl_queue&) = delete;
  pocl_queue& operator=(const pocl_queue&) = delete;
  ~pocl_queue() {
    clReleaseKernel(kernel_);
    clReleaseProgram(program_);
    clReleaseCommandQueue(queue_);
    clReleaseContext(context_);
  }

  void launch_empty(std::size_t items) const {
    check(clEnqueueNDRangeKernel(queue_, kernel_, 1, nullptr, &items, nullptr, 0, nullptr, nullptr),
          "clEnqueueNDRangeKernel");
  }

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
};

}  // namespace bench
