// Looks at and changes present data, as a kernel would.
#pragma once

#include "support/test.hpp"
#include "support/views.hpp"

#include <hc/deep_copy.hpp>

#include <sstream>

namespace test {

/// An environment on an accelerator with memory of its own.
inline hc::data_environment separate_environment() {
  return hc::data_environment(with_own_memory().create_view());
}

/// The accelerator's copy of `object`.
template <class T>
T on_device(const hc::data_environment& env, const T& object) {
  T value{};
  env.get_accelerator_view().copy(env.device_ptr(&object), &value, sizeof(T));
  return value;
}

template <class T>
void set_on_device(const hc::data_environment& env, T& object, const std::type_identity_t<T>& value) {
  env.get_accelerator_view().copy(&value, env.device_ptr(&object), sizeof(T));
}

/// As messages give a range.
inline std::string range_text(const void* begin, const void* end) {
  std::ostringstream out;
  out << '[' << begin << ", " << end << ')';
  return out.str();
}

}  // namespace test
