// Lets old kernels capture arrays by reference, on the back ends that run on the host.
#pragma once

#include <hc/detail/abi/view_link.hpp>

namespace hc::detail {

/// From now on, launches look for references to the arrays that are made. The compatibility headers call it.
HC_API bool allow_array_references() noexcept;

/// Has no definition. The plugin replaces each call by the address of a bare copy of the view, or by null.
extern "C" void* hc_needs_compiler_plugin_for_arrays_1(const void* array, const void* view,
                                                       std::size_t bytes) noexcept __attribute__((const));

/// The plugin's entry calls this to make that copy. Returns zero, and reads nothing, unless `array` is the
/// address of an array that has been lent to a kernel on `cpu`.
extern "C" HC_API int hc_lend_view_1(const void* array, const void* view, std::size_t bytes,
                                     void* copy) noexcept;

/// Null except in a kernel that the plugin has compiled, and that holds a reference to the array.
template <class View>
__attribute__((always_inline)) inline View* lent_view([[maybe_unused]] const void* array,
                                                      [[maybe_unused]] View& member) noexcept {
#if HC_DETAIL_HAS_PLUGIN
  return static_cast<View*>(detail::hc_needs_compiler_plugin_for_arrays_1(array, &member, sizeof(View)));
#else
  return nullptr;
#endif
}

/// A member of an array, by which a launch recognises the array's address among a kernel's captures.
class HC_API array_loan {
 public:
  array_loan(const void* array, const view_link& link) : array_(array) { offer(link); }
  array_loan(const array_loan&) = delete;
  array_loan& operator=(const array_loan&) = delete;
  ~array_loan() { recall(); }

  /// Lets launches find the array, if references are allowed. It must hold that view until `recall`.
  void offer(const view_link& link) noexcept;

  /// Before the array changes: hides it, and waits for the kernels that hold a reference to it.
  void recall() noexcept;

 private:
  const void* array_;
  std::uintptr_t record_ = view_link::bare;  ///< Of the storage, while it is on offer.
};

}  // namespace hc::detail
