// The pass `place-variables`, which gives a kernel's entry the memory of a group.
#pragma once

#include "toolkit.hpp"

namespace hc::compiler {

bool is_tile_static(const GlobalValue& variable);

/// Whether the function uses `tile_static` variables or dynamic group memory.
bool uses_group_memory(Function& function);

/// Makes the `tile_static` variables locals of the function, as far as they fit its stack. LLVM then knows
/// that no pointer of the kernel points to them. Nothing that the function calls may use them.
void make_tile_static_local(Function& function);

/// Makes the toolkit's variables locals of the entry. Arrays that do not fit the stack go into memory that
/// the runtime lends, which is asked for at `start`.
void place_variables(toolkit& tools, Instruction& start);

}  // namespace hc::compiler
