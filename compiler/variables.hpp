// The pass `place-variables`, which gives a kernel's entry the memory of a group.
#pragma once

#include "toolkit.hpp"

namespace hc::compiler {

bool is_tile_static(const GlobalValue& variable);

/// Whether a pointer of an item function is known to be into `tile_static` or dynamic group memory.
bool is_group_memory(const Value* pointer);

/// Whether the function uses `tile_static` variables or dynamic group memory.
bool uses_group_memory(Function& function);

/// Makes the `tile_static` variables locals of the function, as far as they fit its stack. LLVM then knows
/// that no pointer of the kernel points to them. Nothing that the function calls may use them.
void make_tile_static_local(Function& function);

/// Whether the toolkit's arrays need no memory from the runtime, which lends it only to a kernel with groups.
bool arrays_fit_the_stack(const toolkit& tools);

/// Makes the toolkit's variables locals of the entry. Arrays that do not fit the stack go into memory that
/// the runtime lends, which is asked for at `start`.
void place_variables(toolkit& tools, Instruction& start);

}  // namespace hc::compiler
