#include "hip/status.hpp"

#include "core/text.hpp"

#include <hc/exception.hpp>

namespace hc::detail::hip {

std::string explain(hipError_t status) {
  const std::string name = hipGetErrorName(status);
  const std::string meaning = hipGetErrorString(status);
  return name == meaning ? name : name + " (" + meaning + ")";
}

std::exception_ptr driver_error::in(const std::string& operation) const {
  const std::string message = text(operation, ": ", call, " failed with ", explain(status));
  const auto code = static_cast<int>(status);
  if (status == hipErrorOutOfMemory) return std::make_exception_ptr(out_of_memory(message, code));
  return std::make_exception_ptr(runtime_exception(message, code));
}

}  // namespace hc::detail::hip
