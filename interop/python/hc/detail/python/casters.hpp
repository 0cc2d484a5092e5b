// nanobind's casters for views, arrays and futures.
#pragma once

#include <hc/detail/python/call_arrays.hpp>
#include <hc/detail/python/future_object.hpp>
#include <hc/future.hpp>

#include <cstdint>

namespace hc::detail::python {

template <class T>
constexpr auto dtype_name() {
  constexpr DLDataType type = dlpack_type_of<T>;
  constexpr auto bits = nanobind::detail::const_name<std::size_t{type.bits}>();
  if constexpr (type.code == kDLBool)
    return nanobind::detail::const_name("bool");
  else if constexpr (type.code == kDLComplex)
    return nanobind::detail::const_name("complex") + bits;
  else if constexpr (type.code == kDLFloat)
    return nanobind::detail::const_name("float") + bits;
  else if constexpr (type.code == kDLInt)
    return nanobind::detail::const_name("int") + bits;
  else
    return nanobind::detail::const_name("uint") + bits;
}

template <class Future>
nanobind::object result_of(const completion_future& work) {
  if constexpr (std::same_as<Future, completion_future>) {
    work.get();
    return nanobind::none();
  } else {
    const Future typed = future_cast<Future>::from(work);
    const auto& value = typed.get();
    try {
      return nanobind::cast(value, nanobind::rv_policy::copy);
    } catch (const nanobind::cast_error&) {
      refuse_result(typeid(value));
    }
  }
}

}  // namespace hc::detail::python

namespace nanobind::detail {

template <hc::detail::dlpack_view View>
struct type_caster<View> {
  using Value = View;
  template <class>
  using Cast = View&;
  template <class>
  static constexpr bool can_cast() {
    return true;
  }

  /// A signature shows the first form for a parameter, and the second for a result.
  static constexpr auto Name =
      detail::const_name("@ndarray[dtype=") + hc::detail::python::dtype_name<typename View::value_type>() +
      detail::const_name(", ndim=") + detail::const_name<std::size_t{View::rank}>() +
      detail::const_name<std::is_const_v<typename View::value_type>>("", ", writable=True") +
      detail::const_name("]@Array@");

  bool from_python(handle source, std::uint8_t flags, cleanup_list* call) noexcept try {
    arrays_ = hc::detail::python::call_arrays::of((flags & cast_flags::manual) != 0 ? nullptr : call);
    const std::optional<std::size_t> added = arrays_->add(source, hc::detail::request_for_view<View>);
    position_ = added.value_or(0);
    return added.has_value();
  } catch (const std::bad_alloc&) {
    return false;
  }

  /// nanobind calls it when it has seen all the arguments.
  explicit operator View&() { return view_ = arrays_->view_at(position_).template as<View>(); }

  static handle from_cpp(const View& view, rv_policy /*policy*/, cleanup_list* /*call*/) noexcept {
    return hc::detail::python::array_to_python(hc::detail::untyped_view::of(view));
  }

 private:
  std::shared_ptr<hc::detail::python::call_arrays> arrays_;
  std::size_t position_ = 0;
  View view_;
};

/// Only for results.
template <hc::detail::dlpack_element T, int N>
struct type_caster<hc::array<T, N>> {
  static constexpr auto Name = detail::const_name("Array");

  template <class Array>
  static handle from_cpp(Array&& owner, rv_policy /*policy*/, cleanup_list* /*call*/) noexcept {
    return hc::detail::python::array_to_python(hc::detail::untyped_view::of(owner.section(owner.extent)));
  }
};

template <std::derived_from<hc::completion_future> Future>
struct type_caster<Future> {
  NB_TYPE_CASTER(Future, detail::const_name("Future"))

  bool from_python(handle source, std::uint8_t /*flags*/, cleanup_list* /*call*/) noexcept {
    const hc::detail::python::untyped_future* const given = hc::detail::python::future_in(source);
    if constexpr (std::same_as<Future, hc::completion_future>) {
      if (given != nullptr) value = given->work;
      return given != nullptr || source.is_none();
    } else {
      if (given == nullptr || *given->type != typeid(Future)) return false;
      value = hc::detail::future_cast<Future>::from(given->work);
      return true;
    }
  }

  static handle from_cpp(const Future& future, rv_policy /*policy*/, cleanup_list* call) noexcept {
    return hc::detail::python::future_to_python(
        {future, &typeid(Future), &hc::detail::python::result_of<Future>}, call);
  }
};

}  // namespace nanobind::detail
