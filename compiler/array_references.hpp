// The pass `lend-arrays`, which gives a kernel that refers to arrays the speed of one that captures views.
//
// An array passes each of its views through a marker before it uses that view. Where the array is at a fixed
// distance from a pointer in the stored kernel, the pass replaces the marker by a bare view, which the entry
// appends to a copy of the stored kernel. include/hc/detail/abi/array_loan.hpp is the other side.
#pragma once

#include "kernel_request.hpp"
#include "toolkit.hpp"

namespace hc::compiler {

class lent_arrays {
 public:
  lent_arrays(toolkit& tools, const kernel_request& request);

  bool is_empty() const { return slots_.empty(); }

  /// The same kernel, which expects the bare views behind its captures.
  const kernel_request& request() const { return with_views_; }

  /// An entry that appends those views and calls `compiled`. If the runtime has not lent one of the arrays,
  /// it calls the original fallback, which checks each subscript.
  Function& build_entry(Function& compiled) const;

 private:
  /// A view at `view` bytes from the pointer that is `word` bytes into the stored kernel.
  struct slot {
    std::int64_t word;
    std::int64_t array;
    std::int64_t view;
    std::uint64_t bytes;
    std::uint64_t position;  ///< That of its bare copy, from the start of the stored kernel.
  };

  Function& copy_with_views(Function& original);
  const slot* slot_for(const CallBase& marker);

  toolkit& tools_;
  const kernel_request& original_;
  kernel_request with_views_;
  SmallVector<slot> slots_;
  std::uint64_t end_;  ///< Of the last slot.
};

/// Makes the markers that are left say that the array is not lent.
void drop_array_markers(Module& module);

}  // namespace hc::compiler
