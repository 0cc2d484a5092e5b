// All the code that exists only for modules that were built with the headers of module ABI 1.
#include "base/refuse.hpp"
#include "launch/division.hpp"

#include <hc/detail/abi/division.hpp>

#include <cstdint>
#include <utility>

// NOLINTBEGIN(misc-use-internal-linkage): modules link to these names, which no header declares any more.
namespace hc::detail {

/// While it lives, this thread's next launch is divided. The module keeps it on its stack, in 24 bytes.
class HC_API launch_division {
 public:
  launch_division(const queue_set& queues, int grid_dimension, std::int64_t items_per_row);
  launch_division(const launch_division&) = delete;
  launch_division& operator=(const launch_division&) = delete;
  ~launch_division();

 private:
  completion_future division_;
};

namespace {

constinit thread_local completion_future* pending = nullptr;

completion_future take_pending() {
  return pending != nullptr ? std::move(*std::exchange(pending, nullptr)) : completion_future();
}

}  // namespace

launch_division::launch_division(const queue_set& queues, int grid_dimension, std::int64_t items_per_row)
    : division_(divide_launch(queues, grid_dimension, items_per_row)) {
  pending = &division_;
  take_abi_1_division.store(&take_pending, std::memory_order_relaxed);
}

launch_division::~launch_division() { pending = nullptr; }

[[noreturn]] HC_API void throw_pointer_holder_in_kernel();
void throw_pointer_holder_in_kernel() { refuse("a kernel may only copy and assign a pointer_holder"); }

}  // namespace hc::detail
// NOLINTEND(misc-use-internal-linkage)
