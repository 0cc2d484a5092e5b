// The pass `unlock-group-atomics`.
#pragma once

#include "toolkit.hpp"

namespace hc::compiler {

/// One thread runs a whole group, so an atomic on group memory needs no locked instruction, whatever scope it
/// names. It becomes what an atomic at the scope of the group is: a volatile load and a volatile store.
void unlock_group_atomics(toolkit& tools, Function& item);

}  // namespace hc::compiler
