// A host pointer that can travel through kernels.
#pragma once

#include <hc/detail/abi/view_state.hpp>
#include <hc/detail/platform.hpp>

#include <type_traits>

namespace hc {
namespace detail {
/// Throws, unless the caller is a host task.
HC_API void refuse_pointer_holder_in_kernel();
}  // namespace detail

/// A member for records that go to an accelerator. Kernels can only create, copy and assign it: anything else
/// is a compile error for a GPU, and fails the future on `checked`.
template <class T>
  requires(!std::is_reference_v<T>)
class pointer_holder {
 public:
  /// @{ As in a smart pointer.
  using element_type = T;
  using pointer = T*;
  /// @}

  /// @{ It starts as null, and never owns what it points to.
  pointer_holder() = default;
  pointer_holder(pointer held) { reset(held); }
  pointer_holder& operator=(pointer held) {
    reset(held);
    return *this;
  }

  void reset(pointer held = nullptr) {
    require_host();
    held_ = held;
  }
  /// @}

  /// @{ On the host only.
  operator pointer() const {
    require_host();
    return held_;
  }
  std::add_lvalue_reference_t<T> operator*() const { return *static_cast<pointer>(*this); }
  pointer operator->() const { return *this; }
  /// @}

 private:
  static void require_host() {
    if (detail::this_thread_views.in_checked_kernel) detail::refuse_pointer_holder_in_kernel();
  }

  pointer held_ = nullptr;
};

}  // namespace hc
