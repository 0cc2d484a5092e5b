#include "interpreter.hpp"

#include <hc/detail/python/named_call.hpp>

namespace hc::detail::python {

void argument_state::note(bool is_converted, nanobind::handle source,
                          const nanobind::detail::cleanup_list* call) {
  arrays = call_arrays::find(call);
  if (is_converted) return;
  if (arrays) refused = std::exchange(arrays->last_refusal, std::nullopt);
  if (refused) return;
  refused = refusal{true, std::string("is of type ") + Py_TYPE(source.ptr())->tp_name +
                              ", and cannot be converted to the parameter's type"};
}

function_names::function_names(nanobind::handle scope, const char* function) : function_(function) {
  const std::string operation = "hc::python::def of '" + function_ + "': ";
  if (!has_joined_interpreter()) throw runtime_exception(operation + "call hc::python::init first");
  if (PyMapping_HasKeyString(scope.attr("__dict__").ptr(), function) != 0)
    throw runtime_exception(operation + "the name is taken. Bind overloads with nanobind's own def");
}

call_arrays* function_names::check(std::initializer_list<const argument_state*> arguments) const {
  call_arrays* arrays = nullptr;
  std::size_t position = 0;
  for (const argument_state* const each : arguments) {
    if (each->arrays) arrays = each->arrays.get();
    ++position;
    if (!each->refused) continue;
    const std::size_t unnamed = arguments.size() - parameters_.size();
    const std::string name = position > unnamed ? parameters_[position - unnamed - 1] : "";
    const std::string message = function_ + "(): argument " +
                                (name.empty() ? std::to_string(position) : "'" + name + "'") + " " +
                                each->refused->problem;
    throw each->refused->is_of_type ? nanobind::type_error(message.c_str())
                                    : nanobind::value_error(message.c_str());
  }
  return arrays;
}

}  // namespace hc::detail::python
