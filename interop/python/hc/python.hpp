// Lets a nanobind extension take and return hc's views, queues and futures.
#pragma once

#include <hc/detail/python/casters.hpp>
#include <hc/detail/python/named_call.hpp>

#include <nanobind/nanobind.h>

#include <concepts>
#include <utility>

/// Bindings for Python, through nanobind.
namespace hc::python {

/// Call it first in `NB_MODULE`. It adds the classes `Array`, `Future` and `Queue` to the module, makes every
/// wait of hc release the GIL, and makes the interpreter wait for pending work before it shuts down.
void init(nanobind::module_& extension);

/// Binds a function or a lambda as `scope.def` does, in a module or a class. An argument that does not fit
/// raises an error that names it and says why. The call also raises the failure of a command that wrote an
/// array argument, unless it returns a future. The name cannot be overloaded.
template <std::derived_from<nanobind::handle> Scope, detail::python::has_one_signature Function,
          class... Extras>
void def(Scope& scope, const char* name, Function function, const Extras&... extras) {
  detail::python::function_names names(scope, name);
  (names.add(extras), ...);
  decltype(std::function(function))* const signature = nullptr;
  scope.def(name, detail::python::name_arguments(std::move(function), std::move(names), signature),
            extras...);
}

}  // namespace hc::python
