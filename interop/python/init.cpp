#include "classes.hpp"
#include "interpreter.hpp"

#include <hc/python.hpp>

namespace hc::python {
namespace {

/// nanobind makes a `RuntimeError` of the others.
void translate_error(const std::exception_ptr& error, void* /*payload*/) {
  try {
    std::rethrow_exception(error);
  } catch (const out_of_memory& cause) {
    PyErr_SetString(PyExc_MemoryError, cause.what());
  }
}

}  // namespace

void init(nanobind::module_& extension) {
  detail::python::join_interpreter();
  nanobind::register_exception_translator(translate_error);
  extension.attr("Array") = detail::python::array_class(extension);
  extension.attr("Future") = detail::python::future_class(extension);
  extension.attr("Queue") = detail::python::queue_class(extension);
}

}  // namespace hc::python
