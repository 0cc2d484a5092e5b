// Finds waits among host continuations that could never end.
#pragma once

#include "future/node.hpp"

namespace hc::detail {

/// Sleeps until a continuation has ended, but only for a while: what it returns may yet close a cycle. Inside
/// another continuation it throws if `awaited` cannot end before that one does, or if the pool is starved.
void sleep_for_continuation(node& awaited);

/// Waits for each piece of work, unless the calling continuation would thereby wait for its own end. Returns
/// those that it has left out. They are best given oldest first.
std::vector<ref<node>> wait_unless_behind_caller(std::span<const ref<node>> awaited);

/// Whether `later` is `earlier`, or a few continuations behind it. It looks no further, so that returning the
/// end of a long chain stays cheap.
bool follows_closely(node* later, const node& earlier) noexcept;

/// For a member of a cycle: calls `break_cycle` of it, and of the run of continuations that it stands behind.
void break_cycle_behind(node& member) noexcept;

}  // namespace hc::detail
