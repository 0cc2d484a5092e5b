// What the Python class Future holds.
#pragma once

#include <hc/completion_future.hpp>
#include <hc/detail/python/call_arrays.hpp>

#include <typeinfo>

namespace hc::detail::python {

struct untyped_future {
  completion_future work;
  const std::type_info* type;                            ///< Of the future that C++ has returned.
  nanobind::object (*result)(const completion_future&);  ///< Its `get`.
};

/// It takes over the arrays of the call that owns the list, which may be null.
nanobind::handle future_to_python(untyped_future future, nanobind::detail::cleanup_list* call) noexcept;

/// Raises the TypeError for a value that nanobind cannot convert.
[[noreturn]] void refuse_result(const std::type_info& type);

/// Null if the object is no `Future`.
const untyped_future* future_in(nanobind::handle object) noexcept;

}  // namespace hc::detail::python
