// The pass `split-inductions`.
#pragma once

#include "toolkit.hpp"

namespace hc::compiler {

/// Rewrites the counter of `for (i = me; i < n; i += size)` as the sum of its start and a uniform counter. It
/// then needs no array across a barrier, and `in[i]` is a contiguous access.
void split_inductions(toolkit& tools, Function& item);

}  // namespace hc::compiler
