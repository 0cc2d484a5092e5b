// Lets old kernels capture arrays by reference, on the back ends that run on the host.
#pragma once

#include <hc/detail/abi/view_link.hpp>

namespace hc::detail {

/// From now on, launches look for references to the arrays that are made. The compatibility headers call it.
HC_API bool allow_array_references() noexcept;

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
