// Work that ends when the test says so.
#pragma once

#include "support/test.hpp"

#include <future>

namespace test {

/// Holds kernels. It opens when it dies, so a failed test does not hang.
class gate {
 public:
  explicit gate(const hc::accelerator& owner = {}) : flags_(2, owner) {}
  gate(const gate&) = delete;
  gate& operator=(const gate&) = delete;
  ~gate() { open(); }

  /// Launches a kernel whose items run until the gate opens.
  hc::completion_future block(const hc::accelerator_view& queue, int items = 1) const;

  /// Returns once that many items have reached the gate.
  void await_arrivals(int items = 1) const;

  void open() const;

 private:
  buffer<int> flags_;
};

/// A future that is no event of any back end.
class host_gate {
 public:
  host_gate();
  host_gate(const host_gate&) = delete;
  host_gate& operator=(const host_gate&) = delete;
  ~host_gate();

  const hc::completion_future& future() const { return future_; }
  void open();

  /// The future fails with `std::logic_error(message)`.
  void fail(const char* message);

 private:
  bool is_settled_ = false;
  std::promise<void> promise_;
  hc::completion_future future_;
};

}  // namespace test
