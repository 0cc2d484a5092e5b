// Codes, and each thread's message.
#include "call.hpp"

#include <exception>
#include <new>

namespace {

/// With no destructor and no allocation, so it works when memory has run out, and while a thread or the
/// process ends.
thread_local char last_message[2048];

}  // namespace

const char* hc_error_message() { return last_message; }

hc_status hc_fail(hc_status status, const char* message) {
  if (message == nullptr) message = "";
  const std::size_t length = strnlen(message, sizeof(last_message) - 1);
  std::memmove(last_message, message, length);
  last_message[length] = '\0';
  return status;
}

hc_status hc::detail::c::current_status() {
  try {
    throw;
  } catch (const status_error& error) {
    return hc_fail(error.status(), error.what());
  } catch (const invalid_compute_domain& error) {
    return hc_fail(HC_ERROR_INVALID_DOMAIN, error.what());
  } catch (const out_of_memory& error) {
    return hc_fail(HC_ERROR_OUT_OF_MEMORY, error.what());
  } catch (const std::bad_alloc&) {
    return hc_fail(HC_ERROR_OUT_OF_MEMORY, "the host is out of memory");
  } catch (const unsupported_feature& error) {
    return hc_fail(HC_ERROR_UNSUPPORTED, error.what());
  } catch (const accelerator_view_removed& error) {
    return hc_fail(HC_ERROR_DEVICE_FAULT, error.what());
  } catch (const std::exception& error) {
    return hc_fail(HC_ERROR_RUNTIME, error.what());
  } catch (...) {
    // It is no exception of C++ if the thread is being cancelled, which must not be stopped.
    if (!std::current_exception()) throw;
    return hc_fail(HC_ERROR_RUNTIME, "an exception that is no std::exception");
  }
}
