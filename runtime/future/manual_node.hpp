// Work that no stream runs and that its maker ends by hand, such as a promise or a message.
#pragma once

#include "future/node.hpp"

namespace hc::detail {

/// Create a subclass with `new`. It starts with one handle, for `access::adopt`, and with one reference,
/// which `complete` drops. Commands behind its future are held back on the host.
///
/// A subclass may override `advance` to help while a thread waits, `description` to name the work in
/// messages, and `value`. One that waits for other futures should name them in `advance` and
/// `append_prerequisites`, so that a waiter helps with those first, and `exit` can see that they stand behind
/// an unset promise.
class manual_node : public node {
 public:
  /// From now on its owner's `wait`, deferred frees and `exit` wait for it. Call it at most once, before
  /// `complete`.
  void list_as_pending() noexcept;

  /// Makes it ready, and releases the work behind it. Call it once, with no lock held. A `record` goes to the
  /// profiler, if that is on, with these times and with the outcome `failed` if there is a failure.
  void complete(time_span times, const failure_ptr& failed = nullptr,
                const profile::record* record = nullptr) noexcept;

 protected:
  /// The first half of `complete`. The caller notifies the listeners, and drops the reference.
  [[nodiscard]] listener* publish(time_span times, const failure_ptr& failed,
                                  const profile::record* record = nullptr) noexcept;

  explicit manual_node(work_owner& owner, kind type = kind::manual) noexcept : node(type, owner, true) {}
};

}  // namespace hc::detail
