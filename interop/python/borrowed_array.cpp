#include "borrowed_array.hpp"

#include <bit>
#include <string_view>

namespace hc::detail::python {
namespace {

/// For a format of the module `struct` that is one number in this machine's byte order.
std::optional<DLDataTypeCode> code_of_format(std::string_view format) {
  constexpr char own_order = std::endian::native == std::endian::little ? '<' : '>';
  if (format.starts_with('@') || format.starts_with('=') || format.starts_with(own_order))
    format.remove_prefix(1);
  if (format == "Zf" || format == "Zd") return kDLComplex;
  const auto is_one_of = [&](std::string_view letters) {
    return format.size() == 1 && letters.find(format) != std::string_view::npos;
  };
  if (is_one_of("efd")) return kDLFloat;
  if (is_one_of("bhilqn")) return kDLInt;
  if (is_one_of("BHILQN")) return kDLUInt;
  if (is_one_of("?")) return kDLBool;
  return std::nullopt;
}

/// With a stream, the producer makes that stream wait for its own work on the array.
nanobind::object ask_for_capsule(nanobind::handle array, const accelerator_view& home) {
  const nanobind::object ask = array.attr("__dlpack__");
  const nanobind::dict options;
  if (void* const stream = home ? home.native_handle() : nullptr)
    options["stream"] = reinterpret_cast<std::uintptr_t>(stream);
  options["max_version"] = nanobind::make_tuple(DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION);
  const nanobind::tuple no_arguments;
  PyObject* capsule = PyObject_Call(ask.ptr(), no_arguments.ptr(), options.ptr());
  // A producer from before DLPack 1.0 does not know that keyword.
  if (capsule == nullptr && PyErr_ExceptionMatches(PyExc_TypeError) != 0) {
    PyErr_Clear();
    nanobind::del(options["max_version"]);
    capsule = PyObject_Call(ask.ptr(), no_arguments.ptr(), options.ptr());
  }
  if (capsule == nullptr) throw nanobind::python_error();
  return nanobind::steal(capsule);
}

}  // namespace

std::optional<refusal> borrowed_array::borrow(nanobind::handle array) {
  if (PyObject_CheckBuffer(array.ptr()) != 0) {
    if (PyObject_GetBuffer(array.ptr(), &buffer_, PyBUF_RECORDS_RO) == 0) return describe_buffer();
    PyErr_Clear();
  }
  if (!nanobind::hasattr(array, "__dlpack__")) {
    return refusal{true, std::string("is of type ") + Py_TYPE(array.ptr())->tp_name +
                             ", but the view needs an array with __dlpack__ or the buffer protocol"};
  }
  try {
    return borrow_tensor(array);
  } catch (const nanobind::python_error& error) {
    return refusal{false, std::string("cannot be exported: ") + nanobind::str(error.value()).c_str()};
  } catch (const std::exception& error) {
    return refusal{false, std::string("cannot be imported: ") + error.what()};
  }
}

std::optional<refusal> borrowed_array::describe_buffer() {
  const std::string_view format = buffer_.format != nullptr ? buffer_.format : "B";
  const std::optional<DLDataTypeCode> code = code_of_format(format);
  if (!code) {
    return refusal{true, "has elements of the format '" + std::string(format) +
                             "', but a view needs plain numbers in this machine's byte order"};
  }
  const int rank = buffer_.ndim;
  sizes_then_strides_.resize(2 * static_cast<std::size_t>(rank));
  tensor = {.data = buffer_.buf,
            .device = {kDLCPU, 0},
            .ndim = rank,
            .dtype = {static_cast<std::uint8_t>(*code), static_cast<std::uint8_t>(buffer_.itemsize * 8), 1},
            .shape = sizes_then_strides_.data(),
            .strides = buffer_.strides != nullptr ? sizes_then_strides_.data() + rank : nullptr,
            .byte_offset = 0};
  flags = buffer_.readonly != 0 ? DLPACK_FLAG_BITMASK_READ_ONLY : 0;
  std::copy_n(buffer_.shape, rank, tensor.shape);
  for (int d = 0; tensor.strides != nullptr && d < rank; ++d) {
    tensor.strides[d] = buffer_.strides[d] / buffer_.itemsize;
    if (buffer_.len == 0 || buffer_.shape[d] == 1 || buffer_.strides[d] % buffer_.itemsize == 0) continue;
    return refusal{false, "has a stride of " + std::to_string(buffer_.strides[d]) + " bytes in dimension " +
                              std::to_string(d) + ", which is no multiple of an element's " +
                              std::to_string(buffer_.itemsize)};
  }
  return std::nullopt;
}

std::optional<refusal> borrowed_array::borrow_tensor(nanobind::handle array) {
  const nanobind::object pair = array.attr("__dlpack_device__")();
  const DLDevice where = {static_cast<DLDeviceType>(nanobind::cast<int>(nanobind::int_(pair[0]))),
                          nanobind::cast<int>(pair[1])};
  const std::optional<accelerator_view> home = home_for_dlpack(where);
  if (!home) return refusal{false, foreign_device_problem(where)};
  return consume(ask_for_capsule(array, *home));
}

/// The new name tells the capsule's destructor that the consumer calls the deleter.
std::optional<refusal> borrowed_array::consume(nanobind::handle capsule) {
  if (PyCapsule_IsValid(capsule.ptr(), "dltensor") != 0) {
    legacy_.tensor = static_cast<DLManagedTensor*>(PyCapsule_GetPointer(capsule.ptr(), "dltensor"));
    PyCapsule_SetName(capsule.ptr(), "used_dltensor");
    tensor = legacy_.tensor->dl_tensor;
    return std::nullopt;
  }
  if (PyCapsule_IsValid(capsule.ptr(), "dltensor_versioned") == 0)
    return refusal{true, "has a __dlpack__ that returns no unused DLPack capsule"};
  versioned_.tensor =
      static_cast<DLManagedTensorVersioned*>(PyCapsule_GetPointer(capsule.ptr(), "dltensor_versioned"));
  PyCapsule_SetName(capsule.ptr(), "used_dltensor_versioned");
  if (std::string problem = version_problem(versioned_.tensor->version); !problem.empty())
    return refusal{false, std::move(problem)};
  tensor = versioned_.tensor->dl_tensor;
  flags = versioned_.tensor->flags;
  return std::nullopt;
}

}  // namespace hc::detail::python
