// The Python classes. All extensions of a process share them, and the first one defines them.
#pragma once

#include <hc/detail/python/call_arrays.hpp>

namespace hc::detail::python {

nanobind::handle array_class(nanobind::module_& extension);
nanobind::handle future_class(nanobind::module_& extension);
nanobind::handle queue_class(nanobind::module_& extension);

/// Null if the object is no instance of the class of `T`, or that class does not exist.
template <class T>
const T* instance_in(nanobind::handle object) noexcept {
  return nanobind::isinstance<T>(object) && nanobind::inst_ready(object) ? nanobind::inst_ptr<T>(object)
                                                                         : nullptr;
}

/// Raising a `python_error` empties it, but hc may deliver one failure many times. So this throws a copy.
template <std::invocable Function>
decltype(auto) keeping_failure(const Function& function) try {
  return function();
} catch (const nanobind::python_error& error) {
  if (!error.value().is_valid())
    throw runtime_exception("the work failed with an exception that was raised earlier");
  throw nanobind::python_error(error);
}

}  // namespace hc::detail::python
