// The Python class Queue.
#include "classes.hpp"
#include "interpreter.hpp"

#include <hc/accelerator.hpp>
#include <hc/detail/abi/interpreter.hpp>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>

namespace hc::detail::python {
namespace {

void create_queue(accelerator_view* self, const std::optional<std::string>& name) {
  new (self) accelerator_view((name ? accelerator(*name) : accelerator()).create_view());
}

void wait_for_queue(const accelerator_view& queue) {
  wait_unless(queue, has_signal_raised);
  if (PyErr_Occurred() != nullptr) throw nanobind::python_error();
  keeping_failure([&] { queue.wait(); });
}

}  // namespace

nanobind::handle queue_class(nanobind::module_& extension) {
  if (const nanobind::handle known = nanobind::type<accelerator_view>()) return known;
  return nanobind::class_<accelerator_view>(extension, "Queue", "An in-order queue of commands.")
      .def("__init__", create_queue, nanobind::arg("accelerator") = nanobind::none())
      .def_prop_ro("accelerator",
                   [](const accelerator_view& queue) { return queue.get_accelerator().name(); })
      .def("wait", wait_for_queue,
           "Waits for the earlier commands, and raises a failure that no Future can.");
}

}  // namespace hc::detail::python
