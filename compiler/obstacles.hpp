// Decides whether a kernel can become loops, and whether its items can run side by side in a vector.
#pragma once

#include "item_function.hpp"

namespace hc::compiler {

struct obstacle {
  const Instruction* where;
  std::string why;  ///< Completes "This kernel stays on fibers, because".
  bool may_hide_a_wait = false;
};

/// What would make loops differ from fibers, if anything does.
std::optional<obstacle> find_obstacle(toolkit& tools, const flat_kernel& kernel);

/// Calls on the way to a throw or an abort do not count.
bool has_opaque_calls(toolkit& tools, Function& function);

/// Whether the items that one thread runs may share state without atomics, as they can through a
/// `thread_local` variable or a `scatter_view`. Each item must then run its part of a region alone.
bool may_use_thread_state(toolkit& tools, Function& function);

/// Whether an item can throw, other than when hc refuses its call of a group's function. An item that the
/// plugin had stopped in between would then not be unwound.
bool may_throw(Function& function);

/// Whether a loop may wait for another item, as that of a lock does. No item may then be held up between two
/// of its kernel's own sync points.
bool may_spin(Function& function);

}  // namespace hc::compiler
