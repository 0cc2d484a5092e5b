#include "support/gate.hpp"

#include <sched.h>

#include <stdexcept>

namespace test {
namespace {

constexpr int is_open = 0;
constexpr int arrivals = 1;

HC_GRID_LAUNCH(wait_at_gate, const hc::grid_launch_parm& /*lp*/, int* flags) {
#if HC_DETAIL_DEVICE_PASS
  atomicAdd(&flags[arrivals], 1);
  __threadfence_system();
  while (static_cast<volatile int*>(flags)[is_open] == 0) {
  }
  __threadfence_system();
#else
  __atomic_fetch_add(&flags[arrivals], 1, __ATOMIC_RELEASE);
  while (__atomic_load_n(&flags[is_open], __ATOMIC_ACQUIRE) == 0) sched_yield();
#endif
}

}  // namespace

hc::completion_future gate::block(const hc::accelerator_view& queue, int items) const {
  return wait_at_gate(grid_on(queue, items), flags_.get());
}

void gate::await_arrivals(int items) const {
  EXPECT_TRUE(eventually([&] { return __atomic_load_n(&flags_[arrivals], __ATOMIC_ACQUIRE) >= items; }));
}

void gate::open() const { __atomic_store_n(&flags_[is_open], 1, __ATOMIC_RELEASE); }

host_gate::host_gate()
    : future_(hc::completion_future().then([opened = promise_.get_future()]() mutable { opened.get(); })) {}

host_gate::~host_gate() {
  if (!is_settled_) open();
}

void host_gate::open() {
  is_settled_ = true;
  promise_.set_value();
}

void host_gate::fail(const char* message) {
  is_settled_ = true;
  promise_.set_exception(std::make_exception_ptr(std::logic_error(message)));
}

}  // namespace test
