#include "backends/hip/status.hpp"

#include "base/text.hpp"
#include "device/data_loss.hpp"

#include <hc/exception.hpp>

#include <future>

namespace hc::detail::hip {
namespace {

template <class Error>
std::exception_ptr make_error(const std::string& message, int code, bool loses_data) {
  return loses_data ? std::make_exception_ptr(with_data_loss<Error>(message, code))
                    : std::make_exception_ptr(Error(message, code));
}

std::string advice_on_missing_code() {
  int ordinal = 0;
  hipDeviceProp_t facts = {};
  if (!succeeds(hipGetDevice(&ordinal)) || !succeeds(hipGetDeviceProperties(&facts, ordinal)))
    return "; the program has no usable code for this GPU: add its architecture to HC_GPU_ARCHITECTURES";
  const std::string target = target_of(facts);
  // CMake takes "gfx90a" for "gfx90a:xnack-", and "80" for "sm_80".
  const std::string value = target.starts_with("sm_") ? target.substr(3) : target.substr(0, target.find(':'));
  return text("; the program has no usable code for this GPU, which is ", target, ": build it with ", value,
              " in HC_GPU_ARCHITECTURES");
}

}  // namespace

std::string explain(hipError_t status) {
  const std::string name = hipGetErrorName(status);
  const std::string meaning = hipGetErrorString(status);
  return name == meaning ? name : name + " (" + meaning + ")";
}

std::exception_ptr driver_error::in(const std::string& operation, bool loses_data) const {
  const std::string message = text(operation, ": ", call, " failed with ", explain(status), advice);
  const auto code = static_cast<int>(status);
  if (status == hipErrorOutOfMemory) return make_error<out_of_memory>(message, code, loses_data);
  return make_error<runtime_exception>(message, code, loses_data);
}

void throw_driver_error(hipError_t status, const char* call) {
  throw driver_error(call, status, lacks_code(status) ? advice_on_missing_code() : "");
}

void call_library(int ordinal, const std::function<void()>& calls) {
  if (hipPeekAtLastError() == hipSuccess) return calls();
  std::async(std::launch::async, [&] {
    const device_scope current(ordinal);
    calls();
  }).get();
}

}  // namespace hc::detail::hip
