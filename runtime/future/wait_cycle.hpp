// Finds waits for host work that could never end.
#pragma once

#include "future/node.hpp"

namespace hc::detail {

/// The sleep of `node::wait` for work that it cannot help with. It returns within a second, because a future
/// that a continuation returns may yet close a cycle. Inside a continuation it throws if `awaited` cannot end
/// before that continuation does, or if the pool is starved.
void sleep_unless_in_cycle(node& awaited, ticks deadline);

/// The unset promises that this work stands behind or sleeps on. Empty if any of it can go on without them.
std::vector<ref<node>> promises_that_block_all(std::vector<ref<node>> pending);

/// Waits for each piece of work, unless the calling continuation would thereby wait for its own end. Returns
/// those that it has left out. They are best given oldest first.
std::vector<ref<node>> wait_unless_behind_caller(std::span<const ref<node>> awaited);

/// Whether `later` is `earlier`, or a few continuations behind it. It looks no further, so that returning the
/// end of a long chain stays cheap.
bool follows_closely(node* later, const node& earlier) noexcept;

/// For a member of a cycle: calls `break_cycle` of it, and of the run of continuations that it stands behind.
void break_cycle_behind(node& member) noexcept;

}  // namespace hc::detail
