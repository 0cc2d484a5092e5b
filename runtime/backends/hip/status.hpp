// Driver errors, and the calling thread's current device.
#pragma once

#include "backends/hip/api.hpp"

#include <exception>
#include <functional>
#include <string>

namespace hc::detail::hip {

/// Takes a failure out of the thread's last error, or the user's next check would report it. An error that
/// the user left there stays, unless the driver has overwritten it: "not ready" does not on CUDA or HIP 7.
inline hipError_t handled(hipError_t status) noexcept {
  if (status != hipSuccess && hipPeekAtLastError() == status) static_cast<void>(hipGetLastError());
  return status;
}

inline bool succeeds(hipError_t status) noexcept { return handled(status) == hipSuccess; }

/// For a call whose failure leaves nothing to do.
inline void ignore(hipError_t status) noexcept { static_cast<void>(handled(status)); }

/// "hipErrorOutOfMemory (out of memory)"
std::string explain(hipError_t status);

/// A failed call, on its way to the place that knows which operation it served.
struct driver_error : std::exception {
  driver_error(const char* failed_call, hipError_t result, std::string what_to_do = {}) noexcept
      : call(failed_call), status(result), advice(std::move(what_to_do)) {}

  /// The error for the user.
  std::exception_ptr in(const std::string& operation, bool loses_data = false) const;

  const char* call;
  hipError_t status;
  std::string advice;  ///< Ends the message.
};

[[noreturn]] void throw_driver_error(hipError_t status, const char* call);

inline void check(hipError_t status, const char* call) {
  if (!succeeds(status)) throw_driver_error(status, call);
}

inline bool has_completed(hipEvent_t event) {
  const hipError_t status = handled(hipEventQuery(event));
  if (status != hipErrorNotReady) check(status, "hipEventQuery");
  return status == hipSuccess;
}

/// Makes a device current, and exempts the thread from the user's graph captures, which would forbid even an
/// event query. Puts both settings back.
class device_scope {
 public:
  explicit device_scope(int ordinal) {
    int current = 0;
    check(hipGetDevice(&current), "hipGetDevice");
    if (current != ordinal) {
      check(hipSetDevice(ordinal), "hipSetDevice");
      previous_ = current;
    }
    is_relaxed_ = succeeds(hipThreadExchangeStreamCaptureMode(&capture_mode_));
  }
  device_scope(const device_scope&) = delete;
  device_scope& operator=(const device_scope&) = delete;
  ~device_scope() {
    if (is_relaxed_) ignore(hipThreadExchangeStreamCaptureMode(&capture_mode_));
    if (previous_ >= 0) ignore(hipSetDevice(previous_));
  }

 private:
  int previous_ = -1;
  hipStreamCaptureMode capture_mode_ = hipStreamCaptureModeRelaxed;
  bool is_relaxed_ = false;
};

/// rocPRIM and CUB read and clear the thread's last error, and would take one of the user's for their own. So
/// while the user has one pending, another thread makes the calls. The device must be current.
void call_library(int ordinal, const std::function<void()>& calls);

}  // namespace hc::detail::hip
