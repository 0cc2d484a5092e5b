// The border between C and C++: arguments are checked, handles converted and exceptions stopped.
#pragma once

#include "base/text.hpp"
#include "future/access.hpp"

#include <hc/hc.h>
#include <hc/exception.hpp>

#include <algorithm>
#include <cstring>

namespace hc::detail::c {

/// An error that has its code already.
class HC_API status_error : public runtime_exception {
 public:
  status_error(hc_status status, const std::string& message) : runtime_exception(message), status_(status) {}

  hc_status status() const noexcept { return status_; }

 private:
  hc_status status_;
};

/// In a handler: sets the thread's message from the exception, and returns its code.
HC_API hc_status current_status();

/// One call from C. A handle there is the pointer that the C++ handle holds, so crossing allocates nothing.
class call {
 public:
  explicit call(const char* operation) : operation_(operation) {}

  const char* operation() const noexcept { return operation_; }

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    throw status_error(HC_ERROR_INVALID_ARGUMENT, text(operation_, ": ", parts...));
  }

  template <class T>
  T* given(T* pointer, const char* role) const {
    if (pointer == nullptr) refuse(role, " is null");
    return pointer;
  }

  accelerator accelerator_of(hc_accelerator* handle) const {
    return access::accelerator_of(*reinterpret_cast<device*>(given(handle, "the accelerator")));
  }

  accelerator_view queue_of(hc_queue* handle) const {
    hc_queue_retain(given(handle, "the queue"));
    return access::adopt(*reinterpret_cast<queue*>(handle));
  }

  completion_future future_of(hc_future* handle) const { return future_or_none(given(handle, "the future")); }

  static completion_future future_or_none(hc_future* handle) {
    if (handle == nullptr) return {};
    hc_future_retain(handle);
    return access::adopt(*reinterpret_cast<node*>(handle));
  }

  // A structure's first version is its least size. When one grows, that size must stay the limit here.

  /// A later version is accepted as long as it uses none of its new fields.
  template <class Struct>
  const Struct& read(const Struct* from, const char* role) const {
    const std::size_t size = size_of(from, role);
    const auto* const bytes = reinterpret_cast<const unsigned char*>(from);
    if (std::any_of(bytes + sizeof(Struct), bytes + size, [](unsigned char each) { return each != 0; })) {
      throw status_error(HC_ERROR_UNSUPPORTED, text(operation_, ": ", role, " sets fields beyond the ",
                                                    sizeof(Struct), " bytes that this version of hc knows"));
    }
    return *from;
  }

  /// The fields of a later version keep their values.
  template <class Struct>
  void write(Struct* to, const char* role, Struct value) const {
    value.struct_size = size_of(to, role);
    *to = value;
  }

 private:
  template <class Struct>
  std::size_t size_of(const Struct* sized, const char* role) const {
    constexpr std::size_t most = 4096;
    const std::size_t size = given(sized, role)->struct_size;
    if (size < sizeof(Struct) || size > most) {
      refuse("the struct_size of ", role, " is ", size, ", and not from ", sizeof(Struct), " to ", most,
             ": begin from its _INIT macro");
    }
    return size;
  }

  const char* operation_;
};

/// Runs `body(call)`, and returns its code.
template <class Body>
hc_status guarded(const char* operation, const Body& body) {
  try {
    body(call(operation));
    return HC_SUCCESS;
  } catch (...) {
    return current_status();
  }
}

/// For a `void**` result, which callers cast from the address of a pointer of any type.
inline void store_pointer(void* result, const void* value) { std::memcpy(result, &value, sizeof(value)); }

// These add no count.

inline hc_accelerator* handle_of(const accelerator& owner) {
  return reinterpret_cast<hc_accelerator*>(&access::device_of(owner));
}
inline hc_queue* handle_of(const accelerator_view& view) {
  return reinterpret_cast<hc_queue*>(access::queue_of(view));
}
inline hc_future* handle_of(const completion_future& future) {
  return reinterpret_cast<hc_future*>(access::node_of(future));
}

inline void hand_over(const completion_future& future, hc_future** done) {
  if (done == nullptr) return;
  *done = handle_of(future);
  hc_future_retain(*done);
}

}  // namespace hc::detail::c
