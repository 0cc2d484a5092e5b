// Wraps a function so that it converts its own arguments, and can say which one is wrong.
#pragma once

#include <hc/detail/python/casters.hpp>

#include <functional>
#include <utility>

namespace hc::detail::python {

/// What became of the conversion of one argument.
struct argument_state {
  std::shared_ptr<call_arrays> arrays;  ///< Of the call, if it had any by then.
  std::optional<refusal> refused;

  void note(bool is_converted, nanobind::handle source, const nanobind::detail::cleanup_list* call);
};

template <class Parameter>
struct named_argument : argument_state {
  nanobind::detail::make_caster<Parameter> caster;
};

class function_names {
 public:
  /// Throws if the scope has that name already, or `init` has not been called.
  function_names(nanobind::handle scope, const char* function);

  void add(const nanobind::arg& parameter) {
    parameters_.emplace_back(parameter.name_ != nullptr ? parameter.name_ : "");
  }

  template <class Extra>
    requires(!std::derived_from<Extra, nanobind::arg>)
  void add(const Extra& /*other*/) {}

  /// Throws for the first argument that was refused. Returns the call's arrays, or null.
  call_arrays* check(std::initializer_list<const argument_state*> arguments) const;

 private:
  std::string function_;
  std::vector<std::string> parameters_;  ///< They lack a method's `self`.
};

/// Whether it is a future, or a tuple or a container with one.
template <class Result>
inline constexpr bool holds_future = std::derived_from<Result, completion_future>;
template <template <class...> class Holder, class... Parts>
inline constexpr bool holds_future<Holder<Parts...>> =
    std::derived_from<Holder<Parts...>, completion_future> || (holds_future<Parts> || ...);

template <class Function>
concept has_one_signature = requires(Function function) { std::function(function); };

template <class Function, class Result, class... Parameters>
auto name_arguments(Function function, function_names names, std::function<Result(Parameters...)>* /*type*/) {
  return [function = std::move(function),
          names = std::move(names)](named_argument<Parameters>&... arguments) -> Result {
    call_arrays* const arrays = names.check({&arguments...});
    const auto call = [&]() -> Result {
      return function(arguments.caster.operator nanobind::detail::cast_t<Parameters>()...);
    };
    if (arrays == nullptr || holds_future<std::remove_cvref_t<Result>>) return call();
    if constexpr (std::is_void_v<Result>) {
      call();
      arrays->give_back(true);
    } else {
      Result result = call();
      arrays->give_back(true);
      return std::forward<Result>(result);
    }
  };
}

}  // namespace hc::detail::python

namespace nanobind::detail {

template <class Parameter>
struct type_caster<hc::detail::python::named_argument<Parameter>> {
  static_assert(
      !std::same_as<intrinsic_t<Parameter>, args> && !std::same_as<intrinsic_t<Parameter>, kwargs>,
      "hc::python::def names each argument, so bind a function with *args or **kwargs by nanobind's def");

  using Value = hc::detail::python::named_argument<Parameter>;
  template <class>
  using Cast = Value&;
  static constexpr auto Name = make_caster<Parameter>::Name;

  bool from_python(handle source, std::uint8_t flags, cleanup_list* call) noexcept {
    value.note(value.caster.from_python(source, flags, call), source, call);
    return true;
  }
  explicit operator Value&() { return value; }

  Value value;
};

}  // namespace nanobind::detail
