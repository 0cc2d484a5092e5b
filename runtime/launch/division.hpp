// How a launch learns that it is to be divided among several queues.
#pragma once

#include "future/access.hpp"
#include "queue/command.hpp"

#include <atomic>

namespace hc::detail {

/// Passed to a launch in the place of the future that it stands behind, because the code of a kernel, which a
/// stored module may hold, passes nothing else on. It never becomes ready, and only that launch sees it.
class division : public node {
 public:
  /// Null if `after` is an ordinary future.
  static const division* in(const completion_future& after) noexcept {
    const node* const state = access::node_of(after);
    return state != nullptr && state->type() == kind::division ? static_cast<const division*>(state)
                                                               : nullptr;
  }

  /// Submits one command for each part, and returns the future of them all.
  virtual completion_future submit_parts(command_request request) const = 0;

 protected:
  explicit division(work_owner& owner) noexcept : node(kind::division, owner, false) {}

 private:
  ref<node> advance() override { return nullptr; }
};

/// Null unless a module of ABI 1 has divided a launch. See `module/abi_1.cpp`.
inline constinit std::atomic<completion_future (*)()> take_abi_1_division = nullptr;

}  // namespace hc::detail
