// The Python class Array, which other libraries take through DLPack or `__array__`.
#include "classes.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>

namespace hc::detail::python {
namespace {

using number_pair = std::pair<int, int>;
constexpr number_pair host_device = {kDLCPU, 0};

number_pair device_of(const untyped_view& view) {
  if (!view.link.get().is_tracked()) return host_device;
  const DLDevice where = dlpack_device_of(place_of_view(view.link.get()));
  return {where.device_type, where.device_id};
}

/// In row-major order, on the host or else beside the original.
untyped_view copy_of(const untyped_view& view, bool is_on_host) {
  untyped_view copy = {view.type, true, view.extents, view.strides};
  std::size_t count = 1;
  for (std::size_t d = copy.extents.size(); d-- != 0; count *= static_cast<std::size_t>(copy.extents[d]))
    copy.strides[d] = static_cast<std::int64_t>(count);
  const std::size_t element_bytes = view.shape().element_bytes;
  copy.link = counted_link(
      is_on_host ? view_without_source(count, element_bytes)
                 : view_of_new_array(count, element_bytes, home_of_view(view.link.get()), nullptr, nullptr));
  if (count == 0) return copy;
  if (is_exchanged(view.link.get())) take_from_other_library(view.link.get(), view.shape(), nullptr);
  view_shape source = view.shape();
  source.writes = false;
  copy_views(view.link.get(), source, copy.link.get(), copy.shape()).get();
  return copy;
}

template <managed_tensor Managed>
nanobind::object capsule_of(Managed* tensor) {
  static constexpr const char* name =
      std::same_as<Managed, DLManagedTensor> ? "dltensor" : "dltensor_versioned";
  tensor_owner<Managed> unless_made;
  unless_made.tensor = tensor;
  // A consumer renames the capsule, and calls the deleter itself.
  PyObject* const capsule = PyCapsule_New(tensor, name, [](PyObject* self) {
    tensor_owner<Managed> unused;
    if (PyCapsule_IsValid(self, name) != 0)
      unused.tensor = static_cast<Managed*>(PyCapsule_GetPointer(self, name));
  });
  if (capsule == nullptr) throw nanobind::python_error();
  unless_made.tensor = nullptr;
  return nanobind::steal(capsule);
}

DLManagedTensor* as_legacy(DLManagedTensorVersioned* tensor) {
  return new DLManagedTensor{tensor->dl_tensor, tensor, [](DLManagedTensor* self) {
                               auto* const inner = static_cast<DLManagedTensorVersioned*>(self->manager_ctx);
                               inner->deleter(inner);
                               delete self;
                             }};
}

/// It waits on the host until the elements are current, which serves whatever stream the consumer names.
nanobind::object to_capsule(const untyped_view& view, nanobind::handle /*stream*/,
                            std::optional<number_pair> max_version, std::optional<number_pair> dl_device,
                            std::optional<bool> copy) {
  const number_pair target = dl_device.value_or(device_of(view));
  const bool moves = target != device_of(view);
  if (moves && (target != host_device || copy == false))
    throw nanobind::buffer_error("__dlpack__: an Array can leave its device only as a copy on the host");
  const bool copies = moves || copy == true;
  const bool is_versioned = max_version && max_version->first >= 1;
  if (!is_versioned && !view.writes && !copies)
    throw nanobind::buffer_error("__dlpack__: the Array is read-only, which needs a consumer of DLPack 1.0");
  DLManagedTensorVersioned* const tensor = keeping_failure(
      [&] { return export_tensor(copies ? copy_of(view, target == host_device) : view, nullptr); });
  if (copies) tensor->flags |= DLPACK_FLAG_BITMASK_IS_COPIED;
  return is_versioned ? capsule_of(tensor) : capsule_of(as_legacy(tensor));
}

/// NumPy 1 would make every array from DLPack read-only.
template <class... Access>
nanobind::object numpy_array_over(const DLTensor& tensor, nanobind::handle owner) {
  const std::vector<std::size_t> sizes(tensor.shape, tensor.shape + tensor.ndim);
  return nanobind::ndarray<nanobind::numpy, Access...>(tensor.data, sizes.size(), sizes.data(), owner,
                                                       tensor.strides,
                                                       {tensor.dtype.code, tensor.dtype.bits, 1})
      .cast(nanobind::rv_policy::reference);
}

nanobind::object to_numpy(const untyped_view& view, nanobind::handle dtype, std::optional<bool> copy) {
  const bool moves = device_of(view) != host_device;
  if (moves && copy == false)
    throw nanobind::value_error("__array__: the Array is on a device, so NumPy needs a copy");
  DLManagedTensorVersioned* const tensor = keeping_failure(
      [&] { return export_tensor(moves || copy == true ? copy_of(view, true) : view, nullptr); });
  const nanobind::object owner = capsule_of(tensor);
  const nanobind::object array = (tensor->flags & DLPACK_FLAG_BITMASK_READ_ONLY) != 0
                                     ? numpy_array_over<nanobind::ro>(tensor->dl_tensor, owner)
                                     : numpy_array_over<>(tensor->dl_tensor, owner);
  return dtype.is_none() ? array : array.attr("astype")(dtype, nanobind::arg("copy") = false);
}

nanobind::tuple shape_in_python(const untyped_view& view) {
  nanobind::list sizes;
  for (const int each : view.extents) sizes.append(each);
  return nanobind::tuple(sizes);
}

}  // namespace

nanobind::handle array_class(nanobind::module_& extension) {
  if (const nanobind::handle known = nanobind::type<untyped_view>()) return known;
  const auto optional = [](const char* name) { return nanobind::arg(name) = nanobind::none(); };
  return nanobind::class_<untyped_view>(extension, "Array", "A view or an array that C++ has returned.")
      .def_prop_ro("shape", shape_in_python)
      .def("__dlpack_device__", device_of)
      .def("__dlpack__", to_capsule, nanobind::kw_only(), optional("stream"), optional("max_version"),
           optional("dl_device"), optional("copy"))
      .def("__array__", to_numpy, optional("dtype"), optional("copy"));
}

nanobind::handle array_to_python(untyped_view view) noexcept {
  return nanobind::detail::make_caster<untyped_view>::from_cpp(std::move(view), nanobind::rv_policy::move,
                                                               nullptr);
}

}  // namespace hc::detail::python
