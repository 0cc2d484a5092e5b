// Turns views and arrays into DLPack tensors and back, with no copy. It needs DLPack's header, version 1.
#pragma once

#include <hc/array.hpp>
#include <hc/array_view.hpp>
#include <hc/detail/view/dlpack_import.hpp>

#include <utility>

namespace hc {
namespace detail {

/// A view, or an array that is const or not.
template <class Source>
concept dlpack_source = requires(Source& source) {
  { source.section(source.extent) } -> dlpack_view;
};

}  // namespace detail

/// A tensor over the elements of a view or an array, in its source: an array's accelerator, or else the host.
/// It waits until they are current there. The tensor counts as a view until its `deleter` is called, and is
/// read-only if the elements are const.
template <detail::dlpack_source Source>
[[nodiscard]] DLManagedTensorVersioned* to_dlpack(Source&& source) {
  return detail::export_tensor(detail::untyped_view::of(source.section(source.extent)), nullptr);
}

/// The same with no wait. Later work on `consumer`, or on its native stream, finds the elements current.
/// The queue's accelerator must work in the source's memory.
template <detail::dlpack_source Source>
[[nodiscard]] DLManagedTensorVersioned* to_dlpack(Source&& source, const accelerator_view& consumer) {
  return detail::export_tensor(detail::untyped_view::of(source.section(source.extent)), &consumer);
}

/// An `array_view` whose source is the memory of a `DLManagedTensorVersioned` or a `DLManagedTensor`. hc
/// calls the tensor's `deleter`, on any thread, once it no longer needs the tensor to keep that memory alive.
/// A tensor that does not fit `View` throws `runtime_exception`, and stays the caller's.
template <detail::dlpack_view View, detail::managed_tensor Managed>
View from_dlpack(Managed* tensor) {
  return detail::import_tensor(tensor, detail::request_for_view<View>, nullptr).template as<View>();
}

/// The same for a tensor that is still being written. Every use of the view comes behind the work so far on
/// `producer`, or on its native stream.
template <detail::dlpack_view View, detail::managed_tensor Managed>
View from_dlpack(Managed* tensor, const accelerator_view& producer) {
  return detail::import_tensor(tensor, detail::request_for_view<View>, &producer).template as<View>();
}

}  // namespace hc
