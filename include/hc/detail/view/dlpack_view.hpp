// A view whose element type and rank are known only at run time, as a tensor's are.
#pragma once

#include <hc/array_view.hpp>
#include <hc/detail/view/dlpack_types.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace hc::detail {

template <class View>
concept dlpack_view =
    dlpack_element<typename View::value_type> && strided_layout<typename View::layout_type> &&
    std::same_as<View, array_view<typename View::value_type, View::rank, typename View::layout_type>>;

/// Counts as a view of its storage.
class counted_link {
 public:
  counted_link() = default;
  explicit counted_link(const view_link& counted) noexcept : link_(counted) {}
  counted_link(const counted_link& other) noexcept : link_(other.share()) {}
  counted_link(counted_link&& other) noexcept : link_(std::exchange(other.link_, {})) {}
  counted_link& operator=(counted_link other) noexcept {
    std::swap(link_, other.link_);
    return *this;
  }
  ~counted_link() {
    if (link_.is_tracked()) drop_view(link_.record);
  }

  const view_link& get() const noexcept { return link_; }

  /// Counts one more view.
  view_link share() const noexcept {
    if (link_.is_tracked()) retain_view(link_.record);
    return link_;
  }

 private:
  view_link link_;
};

struct untyped_view {
  DLDataType type = {};
  bool writes = false;
  std::vector<int> extents = {};
  std::vector<std::int64_t> strides = {};
  counted_link link = {};

  template <dlpack_view View>
  static untyped_view of(const View& view) {
    const view_shape shape = view_access::shape_of(view);
    return {dlpack_type_of<typename View::value_type>,
            shape.writes,
            {shape.extents, shape.extents + shape.rank},
            {shape.strides, shape.strides + shape.rank},
            counted_link(view_access::share(view))};
  }

  /// The caller has checked that it fits.
  template <dlpack_view View>
  View as() const {
    extent<View::rank> size;
    stride_list<View::rank> steps;
    std::ranges::copy(extents, &size[0]);
    std::ranges::copy(strides, steps.values);
    return view_access::make<View>(size, steps, link.share());
  }

  view_shape shape() const noexcept {
    return {type.bits / 8U, static_cast<int>(extents.size()), extents.data(), strides.data(), 0, writes};
  }
};

/// A tensor with the view that it describes. Its `data` and `device` are still to be set.
struct tensor_over_view {
  explicit tensor_over_view(untyped_view described)
      : view(std::move(described)), sizes(view.extents.begin(), view.extents.end()) {
    managed.version = {DLPACK_MAJOR_VERSION, DLPACK_MINOR_VERSION};
    managed.manager_ctx = this;
    managed.deleter = [](DLManagedTensorVersioned* self) {
      delete static_cast<tensor_over_view*>(self->manager_ctx);
    };
    managed.flags = view.writes ? 0 : DLPACK_FLAG_BITMASK_READ_ONLY;
    managed.dl_tensor = {
        nullptr, {kDLCPU, 0}, view.shape().rank, view.type, sizes.data(), view.strides.data(), 0};
  }
  tensor_over_view(const tensor_over_view&) = delete;
  tensor_over_view& operator=(const tensor_over_view&) = delete;

  untyped_view view;
  std::vector<std::int64_t> sizes;
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the device is set later.
  DLManagedTensorVersioned managed = {};
};

/// `consumer` is as for `export_view`.
inline DLManagedTensorVersioned* export_tensor(untyped_view view, const accelerator_view* consumer) {
  auto made = std::make_unique<tensor_over_view>(std::move(view));
  const view_link& link = made->view.link.get();
  // A default-constructed view has no storage, and no elements.
  if (link.is_tracked() || this_thread_views.in_kernel) {
    made->managed.dl_tensor.device = dlpack_device_of(place_of_view(link));
    made->managed.dl_tensor.data = export_view(link, made->view.shape(), consumer);
  }
  return &made.release()->managed;
}

}  // namespace hc::detail
