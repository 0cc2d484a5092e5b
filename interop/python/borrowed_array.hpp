// Gets at the memory of another library's array.
#pragma once

#include <hc/detail/python/call_arrays.hpp>

namespace hc::detail::python {

/// Keeps an array's memory alive. It must die with the GIL held.
class borrowed_array {
 public:
  borrowed_array() = default;
  borrowed_array(const borrowed_array&) = delete;
  borrowed_array& operator=(const borrowed_array&) = delete;
  ~borrowed_array() { PyBuffer_Release(&buffer_); }

  /// Tries the buffer protocol, which is the faster one, and then DLPack. Call it once.
  std::optional<refusal> borrow(nanobind::handle array);

  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): `borrow` sets the device.
  DLTensor tensor = {};
  std::uint64_t flags = 0;  ///< DLPack's.

 private:
  std::optional<refusal> describe_buffer();
  std::optional<refusal> borrow_tensor(nanobind::handle array);
  std::optional<refusal> consume(nanobind::handle capsule);

  Py_buffer buffer_ = {};
  std::vector<std::int64_t> sizes_then_strides_;
  tensor_owner<DLManagedTensorVersioned> versioned_;
  tensor_owner<DLManagedTensor> legacy_;
};

}  // namespace hc::detail::python
